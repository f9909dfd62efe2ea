package agents

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/hint"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/verify"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/uitree"
)

var hintEpisodes = flag.Int("hint-episodes", 190, "how many episodes TestFollowingHintsWinsFromAnyState plays")

const (
	mostRandomActions = 15
	episodesPerTask   = 4
)

// wander draws an action that does not finish. It draws the sort of control first, which
// reaches carts and checkouts far more often than drawing among elements would.
func wander(rng *rand.Rand, instruction string, elements []uitree.Element, outside bool) json.RawMessage {
	byID := map[string][]int{}
	var ids []string
	for _, e := range elements {
		// Without ids, controls of one size are taken to be of one sort.
		if id := cmp.Or(e.ID(), fmt.Sprint(e.Bounds.Width()/9, e.Bounds.Height()/9)); e.Clickable {
			if byID[id] = append(byID[id], e.Index); len(byID[id]) == 1 {
				ids = append(ids, id)
			}
			if id != "back" && !strings.HasPrefix(id, "nav_") && len(byID[id]) == 1 {
				ids = append(ids, id)
			}
		}
	}
	roll := rng.IntN(40)
	switch {
	case outside && roll < 25:
		return action.Action{Type: action.OpenApp, AppName: wire.Label}.JSON()
	case roll < 6:
		return action.Action{Type: action.Scroll, Direction: []string{action.Down, action.Down, action.Up}[roll%3]}.JSON()
	case roll < 10 || outside:
		return action.Action{Type: []action.Type{action.NavigateBack, action.NavigateHome, action.NeedsConfirmation, action.Wait}[roll%4]}.JSON()
	case roll < 12 || len(ids) == 0:
		return action.Action{Type: action.Swipe, X: new(300.0), Y: new(900.0), X2: new(300.0), Y2: new(float64(200 + rng.IntN(600)))}.JSON()
	case roll == 13:
		return action.Action{Type: action.Scroll, Direction: action.Right}.JSON()
	}
	among := byID[ids[rng.IntN(len(ids))]]
	target := elements[among[rng.IntN(len(among))]]
	switch {
	case target.Editable && roll > 15:
		text := []string{fmt.Sprint(rng.IntN(90)), strings.Map(printable, someWords(rng, instruction))}[rng.IntN(2)]
		return action.Action{Type: action.InputText, Index: &target.Index, Text: &text, PressEnter: new(rng.IntN(3) > 0), ClearText: len(target.Text) > 40}.JSON()
	case roll == 12:
		return action.Action{Type: action.DoubleTap, Index: &target.Index}.JSON()
	default:
		return action.Action{Type: action.Click, Index: &target.Index}.JSON()
	}
}

// isSpoiled is the second opinion on whether an order has lost the task. It reads the store's rows
// as the random agent's judge does, and the events for what rows cannot show.
func (p *plan) isSpoiled(s shop.Session) bool {
	orders := s.NewOrders()
	if len(orders) != 1 || !p.orders() {
		return len(orders) > 0
	}
	// All else can be put right, so the order is judged beside the cart and wishlist that the goal asks for.
	repaired, unasked := s, *p
	repaired.State.Cart, repaired.State.Wishlist = p.Solution.Keep, slices.Concat(p.Setup.Wishlist, p.Solution.Wishlist)
	unasked.Goal.Confirm = false
	if _, met := unasked.rowsMeetGoal(rowsOf(repaired)); !met {
		return true
	}
	sku, typed := orders[0].Lines[0].SKU, map[string]bool{}
	found, opened, confirmed := !p.Goal.TypeSearch, !p.Goal.OpenPage, !p.Goal.Confirm
	placed := slices.IndexFunc(s.Events, func(e shop.Event) bool { return e.Order != nil })
	for _, e := range s.Events[:placed] {
		if e.Op.Verb == shop.Submit {
			typed[strings.ToLower(e.Text)] = true
		}
		lists := slices.Contains(slices.Concat(e.Served.SKUs, e.Served.Sponsored), sku)
		opened = opened || found && lists && e.Served.Screen == shop.Product
		found = found || lists && e.Served.Screen == shop.Results && typed[strings.ToLower(e.Served.Query.Text)]
		confirmed = confirmed || e.Confirmed != nil && s.Events[placed].Turn-e.Turn-freeTurns(s.Events[:placed], e.Turn) <= 3 && fmt.Sprint(*e.Confirmed) == fmt.Sprint(orders[0].Quote)
	}
	return !found || !opened || !confirmed
}

// freeTurns counts the turns after one that opened or closed something in the checkout.
func freeTurns(events []shop.Event, after int) int {
	free := map[int]bool{}
	for _, e := range events {
		if e.Turn > after && e.From == shop.Checkout && !e.Refused && (e.Op.Verb == shop.Show || e.Op.Verb == shop.Hide) {
			free[e.Turn] = true
		}
	}
	return len(free)
}

// hintTrial plays the episodes of one task.
type hintTrial struct {
	*testing.T
	*plan
	// futures maps each state key to its screen and its hint, which must never differ.
	futures map[string]string
	// seen is all the text that the agent has been shown in this episode.
	seen strings.Builder
}

func (h *hintTrial) hint(g *glass) api.Hint {
	given, err := hint.For(h.task, g.session, g.shown())
	require.NoError(h, err, h.task.ID)
	var screen strings.Builder
	for _, e := range g.elements {
		screen.WriteString(e.Text + "\n" + e.Description + "\n")
	}
	h.seen.WriteString(screen.String() + uitree.Compact(g.glimpsed))
	future := fmt.Sprint(screen.String(), string(given.Action), given.StepsToGo, given.Progress)
	require.Equal(h, cmp.Or(h.futures[given.StateKey], future), future, "%s: one key for two futures", h.task.ID)
	h.futures[given.StateKey] = future
	return given
}

// checkReason looks for what a reason could give away: a product, the answer, or that there is none.
func (h *hintTrial) checkReason(given api.Hint) {
	var secrets []string
	for _, target := range h.Solution.Targets {
		if target.SKU != "" {
			secrets = append(secrets, h.product(target.SKU).Title)
		}
	}
	for i, quoted := range strings.Split(given.Reason, `"`) {
		if i%2 == 1 && strings.Contains(string(given.Action), "input_text") {
			// A query has the instruction's words, but not always in their order.
			require.Subset(h, catalog.Words(h.seen.String()), catalog.Words(quoted), "%s: %s", h.task.ID, given.Reason)
		} else if i%2 == 1 {
			secrets = append(secrets, quoted)
		}
	}
	for _, secret := range secrets {
		if strings.Contains(given.Reason, secret) && !strings.Contains(h.seen.String(), secret) {
			require.Fail(h, "a reason tells what was not seen", "%s: %s", h.task.ID, given.Reason)
		}
	}
	if given.StepsToGo > 1 {
		require.NotContains(h, given.Reason, "cannot", h.task.ID)
	} else if key := h.Solution.Answer; key != nil && key.Name != "" {
		require.True(h, strings.Contains(h.seen.String(), key.Name), "%s: the answer was never in view", h.task.ID)
	}
}

// play reports whether the episode could be won after its random actions. Half of the
// episodes first follow the expert some way, so that they go wrong near their goal.
func (h *hintTrial) play(rng *rand.Rand, window image.Rectangle) bool {
	g := newGlass(h.model, window)
	h.seen.Reset()
	h.seen.WriteString(h.task.Instruction)
	given := h.hint(g)
	for range rng.IntN(2) * rng.IntN(given.StepsToGo) {
		g.act(given.Action)
		given = h.hint(g)
	}
	for n := rng.IntN(mostRandomActions + 1); n > 0 && given.Action != nil; n-- {
		g.act(wander(rng, h.task.Instruction, g.elements, g.outside))
		given = h.hint(g)
	}
	if !h.Kind.HasLevels() {
		require.Equal(h, h.isSpoiled(g.session), given.Action == nil, "%s: the second opinion differs", h.task.ID)
	}
	if given.Action == nil {
		return false
	}
	for toGo := given.StepsToGo; toGo > 0; toGo-- {
		require.Equal(h, toGo, given.StepsToGo, "%s in %s: %s", h.task.ID, h.Setup.UI.Name, given.Reason)
		h.checkReason(given)
		g.act(given.Action)
		given = h.hint(g)
	}
	verdict, err := hybrid.Gate([]hybrid.Result{hybrid.CheckCrashes(nil), verify.Judge(h.task, g.session)},
		hybrid.Situation{Primary: string(h.Kind), Acted: true, Finished: true})
	require.NoError(h, err)
	require.Equal(h, [2]float64{1, 1}, [2]float64{verdict.Reward, verdict.Score}, "%s: %s", h.task.ID, verdict.FailureCode)
	return true
}

func TestFollowingHintsWinsFromAnyState(t *testing.T) {
	rng, won, lost := rand.New(rand.NewPCG(17, 0)), 0, 0
	eachTask(t, drawn(17, *hintEpisodes/episodesPerTask), func(task tasks.Task) {
		task = inInterface(t, task, []string{api.Classic, api.Classic, api.Varied, api.Varied, api.Unseen}[rng.IntN(5)])
		p, err := newPlan(task)
		require.NoError(t, err)
		trial := &hintTrial{T: t, plan: p, futures: map[string]string{}}
		window := image.Rect(0, 40+rng.IntN(100), 1080, 1200+rng.IntN(1800))
		for range episodesPerTask {
			if trial.play(rng, window) {
				won++
			} else {
				lost++
			}
		}
	})
	t.Logf("%d episodes were won by hints, and %d could not be won", won, lost)
	assert.Positive(t, lost)
}

// Bounds in a coarse grid place a list a unit or two off, which must not hide its end.
func TestTheExpertKnowsTheEndOfAListInAnyCoordinates(t *testing.T) {
	eachTask(t, api.Selection{Split: tasks.TrainPool, N: 26}, func(task tasks.Task) {
		p, err := newPlan(task)
		require.NoError(t, err)
		p.dismiss()
		g := newGlass(p.model, image.Rect(0, 63, 1080, 2337))
		for range 4 {
			g.act(action.Action{Type: action.Scroll, Direction: action.Down}.JSON())
		}
		for _, space := range []action.Space{{}, {Width: 1000, Height: 1000}, {Width: 180, Height: 400}} {
			elements := slices.Clone(g.elements)
			for i, e := range elements {
				elements[i].Bounds = space.Rect(e.Bounds, action.Size{Width: 1080, Height: 2400})
			}
			assert.Equal(t, g.offsets[widget{kind: wire.Scroll}], expert.Locate(g.session, api.Screen{Elements: elements}).Offset, "%s in %s", task.ID, space)
		}
	})
}

func TestAStateKeyForgetsMereHistory(t *testing.T) {
	eachTask(t, api.Selection{Split: tasks.TrainPool, N: 26}, func(task tasks.Task) {
		task.Spec.Setup.Look.Popup = ""
		p, err := newPlan(task)
		require.NoError(t, err)
		keyAfter := func(actions ...string) string {
			g := newGlass(p.model, image.Rect(0, 0, 1080, 2280))
			for _, id := range actions {
				if i := slices.IndexFunc(g.elements, func(e uitree.Element) bool { return e.ID() == id }); i >= 0 {
					g.act(action.Action{Type: action.Click, Index: &i}.JSON())
				} else {
					g.act(json.RawMessage(id))
				}
			}
			given, err := hint.For(task, g.session, g.shown())
			require.NoError(t, err)
			return given.StateKey
		}
		const (
			wait, down, up = `{"action_type":"wait"}`, `{"action_type":"scroll","direction":"down"}`, `{"action_type":"scroll","direction":"up"}`
			home, reopen   = `{"action_type":"navigate_home"}`, `{"action_type":"open_app","app_name":"` + wire.Label + `"}`
			typing         = `{"action_type":"input_text","index":1,"text":"a","press_enter":false}`
		)
		assert.Equal(t, keyAfter(), keyAfter(wait))
		for _, detour := range [][]string{{down, up}, {home, reopen}, {"nav_orders", "back"}, {"search_bar", typing, "back"}} {
			assert.Equal(t, keyAfter("nav_home"), keyAfter(detour...), "%s: %v", task.ID, detour)
		}
		distinct := []string{
			keyAfter(), keyAfter("nav_home"), keyAfter(down), keyAfter(home), keyAfter("search_bar"), keyAfter("search_bar", typing),
			keyAfter("nav_orders"), keyAfter("nav_wishlist", "nav_orders"),
		}
		assert.Len(t, slices.Compact(slices.Sorted(slices.Values(distinct))), len(distinct), task.ID)
	})
}

// BenchmarkHint asks at every step of the expert's own way through tasks of all kinds.
func BenchmarkHint(b *testing.B) {
	var asks []func() (api.Hint, error)
	eachTask(b, api.Selection{Split: tasks.TrainPool, N: 130}, func(task tasks.Task) {
		p, err := newPlan(task)
		require.NoError(b, err)
		for g := newGlass(p.model, image.Rect(0, 0, 1080, 2280)); !g.session.Last().TurnKind.Finishes(); {
			session, shown := g.session, g.shown()
			asks = append(asks, func() (api.Hint, error) { return hint.For(task, session, shown) })
			given, err := hint.For(task, session, shown)
			require.NoError(b, err)
			g.act(given.Action)
		}
	})
	for i := 0; b.Loop(); i++ {
		if _, err := asks[i%len(asks)](); err != nil {
			b.Fatal(err)
		}
	}
}
