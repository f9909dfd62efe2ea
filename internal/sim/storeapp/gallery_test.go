package storeapp_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"image"
	"image/color"
	"image/png"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/draw"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
	"github.com/cartproof/cartproof/uitree"
)

var galleryFile = flag.String("gallery", "", "write the screens side by side to this `file`")

// shot is the last screen with an element that the oracle sees in a task of some look.
type shot struct {
	tier, theme string
	grid        bool
	id          string
}

func TestEveryTextOfTheStoresScreensIsInkedWithinItsBounds(t *testing.T) {
	r := envtest.Start(t, env.Options{})
	var pictures []image.Image
	for _, s := range []shot{
		{"t1", "harbor", false, screens.IDCategory}, {"t2", "meadow", true, screens.IDResultCount},
		{"t4", "coral", false, screens.IDOption}, {"t6", "midnight", false, screens.IDCheckout}, {"t6", "harbor", false, screens.IDPlaceOrder},
	} {
		shown := s.take(t, r)
		picture, err := png.Decode(bytes.NewReader(shown.Screenshot))
		require.NoError(t, err)
		for _, e := range shown.Elements {
			const leastWhole = 40 // a lower one may be cut above its letters
			if e.Text != "" && e.Bounds.Height() >= leastWhole {
				assert.Greater(t, len(colors(picture, image.Rect(e.Bounds.Left, e.Bounds.Top, e.Bounds.Right, e.Bounds.Bottom))), 4, e.Text)
			}
		}
		pictures = append(pictures, picture)
	}
	if *galleryFile != "" {
		require.NoError(t, os.WriteFile(*galleryFile, gallery(t, pictures), 0o644))
	}
}

func (s shot) take(t *testing.T, r *env.Env) (last action.Observation) {
	library, err := tasks.NewLibrary(tasks.Options{})
	require.NoError(t, err)
	order, err := library.Order(api.Selection{Tiers: []string{s.tier}})
	require.NoError(t, err)
	watched := func(b rollout.Privileged) (rollout.Agent, error) {
		oracle, err := agents.Oracle(b)
		return rollout.AgentFunc(func(ctx context.Context, shown action.Observation) (json.RawMessage, error) {
			if slices.ContainsFunc(shown.Elements, func(e uitree.Element) bool { return e.ID() == s.id }) {
				last = shown
				last.Screenshot, err = b.Worker.Frontend.Screenshot(ctx)
				require.NoError(t, err)
			}
			return oracle.Act(ctx, shown)
		}), err
	}
	for i := 0; i < order.Total && last.Screenshot == nil; i++ {
		task, err := order.At(i)
		require.NoError(t, err)
		if look := task.Spec.Setup.Look; look.Theme == s.theme && look.Grid == s.grid && task.Spec.Solution.Impossible == "" {
			_, err := rollout.Play(t.Context(), r.Workers()[0], rollout.Job{Request: rollout.Request{TaskID: task.ID}, NewAgent: watched})
			require.NoError(t, err)
		}
	}
	return last
}

func colors(picture image.Image, area image.Rectangle) map[color.Color]int {
	counts := map[color.Color]int{}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			counts[picture.At(x, y)]++
		}
	}
	return counts
}

// tiled sets the pictures in rows, so many times smaller.
func tiled(pictures []image.Image, columns, shrink int) *image.RGBA {
	const gap = 12
	size := pictures[0].Bounds().Size().Div(shrink)
	rows := (len(pictures) + columns - 1) / columns
	sheet := image.NewRGBA(image.Rect(0, 0, columns*(size.X+gap)+gap, rows*(size.Y+gap)+gap))
	draw.Draw(sheet, sheet.Rect, image.NewUniform(color.Gray{Y: 0x9A}), image.Point{}, draw.Src)
	for i, picture := range pictures {
		corner := image.Pt(gap+i%columns*(size.X+gap), gap+i/columns*(size.Y+gap))
		draw.CatmullRom.Scale(sheet, image.Rectangle{Min: corner, Max: corner.Add(size)}, picture, picture.Bounds(), draw.Src, nil)
	}
	return sheet
}

// gallery sets the pictures side by side at half size, in 256 colours to keep the file small.
func gallery(t *testing.T, pictures []image.Image) []byte {
	sheet := tiled(pictures, len(pictures), 2)
	counts := colors(sheet, sheet.Rect)
	var palette color.Palette
	for _, c := range slices.SortedFunc(maps.Keys(counts), func(a, b color.Color) int { return cmp.Compare(counts[b], counts[a]) }) {
		// After the flat colours, only those that are far from all others.
		if len(palette) < 48 || len(palette) < 256 && distance(c, palette.Convert(c)) > 12 {
			palette = append(palette, c)
		}
	}
	small := image.NewPaletted(sheet.Rect, palette)
	draw.Draw(small, small.Rect, sheet, image.Point{}, draw.Src)
	var file bytes.Buffer
	require.NoError(t, (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, small))
	return file.Bytes()
}

func distance(a, b color.Color) uint8 {
	x, y := a.(color.RGBA), b.(color.RGBA)
	return max(max(x.R, y.R)-min(x.R, y.R), max(x.G, y.G)-min(x.G, y.G), max(x.B, y.B)-min(x.B, y.B))
}
