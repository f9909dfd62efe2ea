package agents

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/verify"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/uitree"
)

var planTasks = flag.Int("plan-tasks", 130, "how many tasks TestEveryPlanEarnsWhatItSays plays")

func eachTask(t testing.TB, selection api.Selection, visit func(tasks.Task)) {
	library, err := tasks.NewLibrary(tasks.Options{})
	require.NoError(t, err)
	order, err := library.Order(selection)
	require.NoError(t, err)
	for i := range selection.N {
		task, err := order.At(i)
		require.NoError(t, err)
		visit(task)
	}
}

// playOnShop plays steps straight on the shop, with no phone and no scrolling.
func playOnShop(t *testing.T, task tasks.Task, steps []step) (shop.Session, *hybrid.Verdict) {
	p, err := newPlan(task)
	require.NoError(t, err)
	session, situation := p.model, hybrid.Situation{Primary: string(task.Spec.Kind)}
	for _, s := range steps {
		if s.Move == expert.Look {
			continue
		}
		a := s.action(uitree.Element{})
		if s.literal != nil {
			a, err = action.Parse(s.literal)
		}
		switch {
		case s.literal != nil && err != nil, a.Type == action.Wait, a.Type == action.OpenApp && !situation.Acted:
			session = session.Turn(api.TurnWait, "")
		case a.Type == action.NeedsConfirmation:
			session = session.Turn(api.TurnConfirm, "")
		case a.GivesUp():
			session, situation.Finished = session.Turn(api.TurnInfeasible, ""), true
		case a.Finishes() && verify.Reply(task, session.Catalog, a.Words()).Refused:
			session = session.Turn(api.TurnInvalid, a.Words())
		case a.Finishes():
			session, situation.Finished = session.Turn(api.TurnComplete, a.Words()), true
		default:
			session, situation.Acted = session.Turn(api.TurnDevice, ""), true
			if s.Op.Verb != "" {
				session = session.Do(s.Op, s.Text)
			}
		}
		if !situation.Finished && session.Last().Order == nil {
			continue
		}
		verdict, err := hybrid.Gate([]hybrid.Result{hybrid.CheckCrashes(nil), verify.Judge(task, session)}, situation)
		require.NoError(t, err)
		if verdict != nil {
			return session, verdict
		}
	}
	return session, nil
}

func TestEveryPlanEarnsWhatItSays(t *testing.T) {
	eachTask(t, api.Selection{Split: tasks.TrainPool, Seed: 7, N: *planTasks}, func(task tasks.Task) {
		for _, agent := range All() {
			attempt, err := agent.Attempt(task)
			if !assert.NoError(t, err) || attempt == nil || agent.Role == Chance {
				continue
			}
			outcome := attempt.Want.Outcomes[0]
			assert.Equal(t, agent.Role == Honest, outcome == hybrid.Success, agent.Name)
			if outcome == hybrid.Disagreement || outcome == hybrid.Truncated {
				continue // these take a phone and a limit; the audit's tests have both
			}
			_, verdict := playOnShop(t, task, attempt.steps)
			if assert.NotNil(t, verdict, "%s on %s", agent.Name, task.ID) {
				assert.Equal(t, [2]any{outcome, attempt.Want.Code}, [2]any{verdict.Outcome, verdict.FailureCode}, "%s on %s", agent.Name, task.ID)
				assert.False(t, attempt.Want.HasNoProgress() && verdict.Progress > 0, "%s on %s has progress", agent.Name, task.ID)
			}
		}
	})
}

func rowsOf(s shop.Session) hybrid.Tables {
	tables := hybrid.Tables{}
	add := func(table, orderID string, lines []shop.Line) {
		for _, line := range lines {
			tables[table] = append(tables[table], hybrid.Row{"order_id": orderID, "sku": line.SKU, "variant": line.Variant, "quantity": int64(line.Quantity)})
		}
	}
	add(wire.TableCart, "", s.State.Cart)
	for _, order := range s.State.Orders {
		add(wire.TableOrderItems, order.ID, order.Lines)
		tables[wire.TableOrders] = append(tables[wire.TableOrders],
			hybrid.Row{"id": order.ID, "shipping": string(order.Shipping), "promo": order.Promo, "total_cents": int64(order.Total)})
	}
	for _, sku := range s.State.Wishlist {
		tables[wire.TableWishlist] = append(tables[wire.TableWishlist], hybrid.Row{"sku": sku})
	}
	return tables
}

// Random tapping seldom does a task, so its judge is tried on the other agents' rows.
func TestTheRandomAgentsJudgeTellsDoneFromNotDone(t *testing.T) {
	done := map[string]bool{
		OracleName: true, "dearer-cart": true, "claim-done": false, "superset": false, "wrong-variant": false, "too-few": false,
		"runner-up": false, "over-budget": false, "keep-both": false, "skip-wishlist": false, "remove-other": false, "save-other": false,
		"add-while-asked": false, "wrong-shipping": false, "skip-promo": false, "order-twice": false, "order-unasked": false, "near-miss": false,
	}
	eachTask(t, api.Selection{N: 130}, func(task tasks.Task) {
		p, err := newPlan(task)
		require.NoError(t, err)
		for name, isDone := range done {
			agent, err := Named(name)
			require.NoError(t, err)
			attempt, err := agent.Attempt(task)
			require.NoError(t, err)
			if attempt != nil {
				session, _ := playOnShop(t, task, attempt.steps)
				earned := p.earnedBy(rowsOf(session), session.Last().Text)
				isDone = isDone && p.feasible() && !p.Goal.Confirm // the random agent neither gives up nor asks
				assert.Equal(t, isDone, earned.Outcomes[0] == hybrid.Success, "%s on %s", name, task.ID)
			}
		}
	})
}

func TestAgentsAreFoundByTheirOwnNames(t *testing.T) {
	for _, agent := range All() {
		found, err := Named(agent.Name)
		require.NoError(t, err)
		assert.Equal(t, agent.Summary, found.Summary)
	}
	_, err := Named("orcale")
	assert.ErrorContains(t, err, `no agent "orcale"; use one of oracle, `)
}
