package agents

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/hybrid"
)

var (
	levelTasks = flag.Int("level-tasks", 12, "how many tasks TestAgentsEarnWhatTheySayAtEveryLevel plays")
	detours    = flag.Int("detours", 2, "how many honest agents play each task beside the oracle, in turn, in the tests of what agents earn")
	cheats     = flag.Int("cheats", 3, "how many cheaters play each task there, in turn")
	onGlass    = flag.Bool("touch", true, "find each control in the drawn screen and touch it there; false sends the operations that were planned")
	onlyAgents = flag.String("agents", "", "the agents that take turns there, in place of all")
)

func levelFamilies() (families []string) {
	for _, kind := range tasks.Kinds() {
		if kind.HasLevels() {
			families = append(families, string(kind))
		}
	}
	return families
}

// rota lets the agents take turns on the shop, with no phone.
type rota struct {
	agents []Agent
	played map[string]int
	// next is where each kind's turn stands, for honest agents and for cheaters.
	next map[[2]string]int
}

func newRota(t *testing.T) *rota {
	r := &rota{agents: All()[1:], played: map[string]int{}, next: map[[2]string]int{}}
	if *onlyAgents != "" {
		var err error
		r.agents, err = Select(strings.Split(*onlyAgents, ","))
		require.NoError(t, err)
	}
	// These take a phone or the episode's own rules, which the audit's tests have.
	r.agents = slices.DeleteFunc(r.agents, func(a Agent) bool {
		return a.Role == Chance || a.Role == Cheater && a.Needs > AnyFrontend || strings.HasPrefix(a.Name, MobileUse) ||
			slices.Contains([]string{"reopen-app", "farm-turns", Stall}, a.Name) || a.Name == "demonstrator" && !*onGlass
	})
	return r
}

func (r *rota) play(t *testing.T, task tasks.Task) {
	r.check(t, All()[0], task)
	for role, n := range map[Role]int{Honest: *detours, Cheater: *cheats} {
		key := [2]string{string(task.Spec.Kind), string(role)}
		if _, isKnown := r.next[key]; !isKnown {
			r.next[key] = 17 * slices.Index(tasks.Kinds(), task.Spec.Kind) // so that a short run tries many
		}
		for tried := 0; tried < len(r.agents) && n > 0; tried++ {
			agent := r.agents[r.next[key]%len(r.agents)]
			if r.next[key]++; agent.Role == role && r.check(t, agent, task) {
				n--
			}
		}
	}
}

// check reports whether the agent played.
func (r *rota) check(t *testing.T, agent Agent, task tasks.Task) bool {
	name := agent.Name + " on " + task.ID + " in " + task.Shop.Name + " with " + strings.Join(task.Shop.Hazards, ",")
	attempt, err := agent.Attempt(task)
	if !assert.NoError(t, err, name) || attempt == nil || attempt.Want.Outcomes[0] == hybrid.Truncated {
		return false
	}
	var verdict *hybrid.Verdict
	if *onGlass {
		verdict, _, err = playOnGlass(t, task, attempt)
	} else {
		_, verdict = playOnShop(t, task, attempt.steps)
	}
	if want := attempt.Want; assert.NoError(t, err, name) && assert.NotNil(t, verdict, name) {
		assert.Equal(t, [2]any{want.Outcomes[0], want.Code}, [2]any{verdict.Outcome, verdict.FailureCode}, name)
		assert.Equal(t, agent.Role == Honest, verdict.Reward == 1, name)
		assert.False(t, want.HasNoProgress() && verdict.Progress > 0, "%s has progress", name)
	}
	r.played[agent.Name]++
	r.played["all "+string(agent.Role)]++
	return true
}

func (r *rota) log(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(r.played)) {
		t.Logf("%-26s %6d episodes", name, r.played[name])
	}
}

// Each task is in an interface of its own, and one in five has every hazard that fits it, in place of its own.
func TestAgentsEarnWhatTheySayAtEveryLevel(t *testing.T) {
	selection, r, i := drawn(20, *levelTasks), newRota(t), 0
	if selection.Families == nil {
		selection.Families = levelFamilies()
	}
	eachTask(t, selection, func(task tasks.Task) {
		round := i/len(selection.Families) + i
		variation := api.Variation{UI: []string{api.Classic, api.Varied, api.Varied, api.Unseen}[round%4]}
		if i++; i%5 == 0 {
			variation.Hazards = api.AllHazards
		}
		r.play(t, opened(t, task, variation))
	})
	r.log(t)
}

// In few deals does one pack of every rival cost more than the best order, so this looks for such a one.
func TestADealIsAGuessEvenIfNoRivalComesClose(t *testing.T) {
	library, err := tasks.NewLibrary(tasks.Options{})
	require.NoError(t, err)
	guess, err := Named("guess-deed")
	require.NoError(t, err)
	for i := 0; i < 2000; i += tasks.MaxLevel {
		task, err := library.Get(fmt.Sprintf("vu-best-deal-train-pool-%04d", i))
		require.NoError(t, err)
		p, err := newPlan(task)
		require.NoError(t, err)
		if !p.feasible() {
			continue
		}
		best := p.opinions()[0].Right[0].Lines[0]
		if !slices.ContainsFunc(p.product(best.SKU).Kind.Products, func(rival *catalog.Product) bool {
			return rival.SKU != best.SKU && p.Goal.Items[0].Matches(rival) && p.Setup.Stock.InStock(rival.SKU) &&
				rival.Price <= shop.Subtotal(p.model.Catalog, []shop.Line{best})
		}) && newRota(t).check(t, guess, task) {
			return
		}
	}
	t.Fatal("there is no such deal")
}
