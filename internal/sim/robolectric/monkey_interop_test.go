//go:build interop

package robolectric_test

import (
	cryptorand "crypto/rand"
	"flag"
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/robolectric"
	"github.com/cartproof/cartproof/internal/sim/storeapp"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

var monkeyInputs = flag.Int("inputs", 150, "how many random inputs both apps get at each API level")

// The window is a Pixel's, where a unit is no whole number of pixels, and another
// number across than down.
func TestInteropRandomInputGivesTheSameTrees(t *testing.T) {
	window := image.Rect(0, 136, 1080, 2338)
	looks := []shop.Look{{Theme: "harbor", Popup: shop.Home}, {Theme: "coral", Grid: true}, {Theme: "midnight", Popup: shop.Results}}
	onEachAPI(t, func(t *testing.T, host *robolectric.Host) {
		store := startStore(t, nil)
		java, simulated := newHandset(t, host, store, window), newHandset(t, storeapp.New(nil), store, window)
		random := rand.New(rand.NewPCG(1, 2))
		for i := range *monkeyInputs {
			var input func(*handset)
			if i%50 == 0 {
				input = func(h *handset) { h.launch(sessionWithLook(t, store, looks[i/50%len(looks)]).Token) }
			} else {
				input = randomInput(random, simulated.idle())
			}
			input(java)
			input(simulated)
			require.Equal(t, flatten(simulated.idle()), flatten(java.idle()), "after input %d", i)
		}
	})
}

func TestInteropRandomInputGivesTheSameTreesInEveryInterface(t *testing.T) {
	const inputs = 30
	window := image.Rect(0, 136, 1080, 2338)
	store := startStore(t, nil)
	java, simulated := newHandset(t, hostFor(t, robolectric.NewestAPI), store, window), newHandset(t, storeapp.New(nil), store, window)
	var shots []*image.RGBA
	for n, ui := range screens.Sample(*interfaceCount) {
		random := rand.New(rand.NewPCG(uint64(n), 2))
		input := func(h *handset) { h.launch(sessionIn(t, store, ui, n).Token) }
		for i := range inputs {
			input(java)
			input(simulated)
			require.Equal(t, flatten(simulated.idle()), flatten(java.idle()), "%s, after input %d", ui, i)
			input = randomInput(random, simulated.idle())
		}
		got, want := java.pictureAfter(nil), simulated.pictureAfter(nil)
		assert.Less(t, distance(got, want), 1.5, ui)
		if n < 6 {
			shots = append(shots, got, want)
		}
	}
	savePicture(t, shots)
}

// sessionIn opens the nth task that starts with a cart.
func sessionIn(t *testing.T, store *env.Env, ui string, n int) api.Session {
	task := envtest.Tasks(t, store, api.Selection{Families: []string{string(tasks.QtyAdjust)}, Offset: n, N: 1})[0]
	session, err := store.Targets[0].Backend.Open(t.Context(), api.OpenRequest{SID: cryptorand.Text(), TaskID: task.ID, Variation: api.Variation{UI: ui}})
	require.NoError(t, err)
	return session
}

func randomInput(random *rand.Rand, root *app.View) func(*handset) {
	within := func(r image.Rectangle) image.Point {
		return r.Min.Add(image.Pt(random.IntN(r.Dx()), random.IntN(r.Dy())))
	}
	targets := slices.DeleteFunc(slices.Collect(root.All()), func(v *app.View) bool { return !v.Clickable })
	from := within(root.Bounds)
	to := from
	switch random.IntN(8) {
	case 0:
		keys := []app.KeyEvent{
			{Code: app.KeyBack}, {Code: app.KeyEnter}, {Code: app.KeyDel}, {Code: app.KeyLeft}, {Code: app.KeyMoveHome},
			{Code: app.KeyTab, Rune: '\t'}, {Code: app.KeySpace, Rune: ' '}, {Code: app.KeyA, Rune: 'a'}, {Code: app.Key0 + 5, Rune: '5'},
		}
		random.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
		return func(h *handset) {
			for _, key := range keys[:3] {
				h.press(key)
			}
		}
	case 1, 2:
		to = within(root.Bounds)
	case 3: // about as far as the touch slop
		to = from.Add(within(image.Rect(-30, -30, 30, 30)))
	default:
		from = within(targets[random.IntN(len(targets))].Bounds)
		to = from
	}
	return func(h *handset) { h.drag(from, to) }
}

// flatten makes a difference readable.
func flatten(root *app.View) (views []app.View) {
	for view := range root.All() {
		flat := *view
		flat.Children = make([]*app.View, len(view.Children))
		views = append(views, flat)
	}
	return views
}
