package storeapp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

var (
	shopsFile = flag.String("shops", "", "write a sheet of 24 shops to this `file`, as for docs/images/shops.jpg")
	pagesDir  = flag.String("shop-pages", "", "write each screen of the 24 shops, at full size, to this `folder`")
	firstShop = flag.Int("first-shop", 24, "the `N` of the first shop, as in varied:N")
)

func TestNoTwoShopsLookAlike(t *testing.T) {
	shops := 2
	if *shopsFile != "" || *pagesDir != "" {
		shops = 24
	}
	r := envtest.Start(t, env.Options{})
	library, err := tasks.NewLibrary(tasks.Options{})
	require.NoError(t, err)
	order, err := library.Order(api.Selection{Tiers: []string{"t2", "t6"}})
	require.NoError(t, err)
	seen := map[string]bool{}
	var pictures []image.Image
	for i := range shops {
		task, err := order.At(i)
		require.NoError(t, err)
		n := *firstShop + i
		pages := photograph(t, r, rollout.Request{TaskID: task.ID, Variation: api.Variation{UI: fmt.Sprintf("varied:%d", n)}})
		require.False(t, seen[string(pages[0].Screenshot)], n)
		seen[string(pages[0].Screenshot)] = true
		if *pagesDir != "" {
			require.NoError(t, os.MkdirAll(*pagesDir, 0o755))
			for turn, page := range pages {
				require.NoError(t, os.WriteFile(filepath.Join(*pagesDir, fmt.Sprintf("varied-%d-%02d.png", n, turn)), page.Screenshot, 0o644))
			}
		}
		picture, err := png.Decode(bytes.NewReader(pageForSheet(pages, i).Screenshot))
		require.NoError(t, err)
		pictures = append(pictures, picture)
	}
	if *shopsFile != "" {
		// So many palettes do not fit in a PNG of 256 colours.
		var file bytes.Buffer
		require.NoError(t, jpeg.Encode(&file, tiled(pictures, 8, 3), &jpeg.Options{Quality: 88}))
		require.NoError(t, os.WriteFile(*shopsFile, file.Bytes(), 0o644))
	}
}

// photograph returns what the oracle sees at each turn.
func photograph(t *testing.T, r *env.Env, request rollout.Request) (pages []action.Observation) {
	request.Mode = action.Both
	watched := func(b rollout.Privileged) (rollout.Agent, error) {
		oracle, err := agents.Oracle(b)
		return rollout.AgentFunc(func(ctx context.Context, shown action.Observation) (json.RawMessage, error) {
			pages = append(pages, shown)
			return oracle.Act(ctx, shown)
		}), err
	}
	_, err := rollout.Play(t.Context(), r.Workers()[0], rollout.Job{Request: request, NewAgent: watched})
	require.NoError(t, err)
	return pages
}

// pageForSheet spreads the shops over the stages of their tasks.
// It passes over the plainer third of the pages, which are those with the smallest files.
func pageForSheet(pages []action.Observation, shop int) action.Observation {
	bySize := slices.SortedFunc(slices.Values(pages), func(a, b action.Observation) int { return len(a.Screenshot) - len(b.Screenshot) })
	least := len(bySize[len(pages)/3].Screenshot)
	pages = slices.DeleteFunc(slices.Clone(pages), func(page action.Observation) bool { return len(page.Screenshot) < least })
	percents := [...]int{0, 30, 100, 60, 50, 0, 75, 90, 100}
	return pages[(percents[shop%len(percents)]*(len(pages)-1)+50)/100]
}
