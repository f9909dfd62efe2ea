package agents

import (
	"flag"
	"slices"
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
		task, err := order.At(selection.Offset + i)
		require.NoError(t, err)
		visit(task)
	}
}

// plainKinds narrows a selection to the kinds without levels.
func plainKinds(selection api.Selection) api.Selection {
	selection.Tiers = []string{"all"}
	for _, kind := range tasks.Families() {
		if !kind.HasLevels() {
			selection.Families = append(selection.Families, string(kind))
		}
	}
	return selection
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
		case a.Type == action.AskUser:
			session = session.Turn(api.TurnAsk, a.Words())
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
		if !situation.Finished && session.Last().Order == nil && session.Last().Request == nil {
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
	eachTask(t, plainKinds(api.Selection{Split: tasks.TrainPool, Seed: 7, N: *planTasks}), func(task tasks.Task) {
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
	add := func(table string, row hybrid.Row) { tables[table] = append(tables[table], row) }
	addLines := func(table, orderID string, lines []shop.Line) {
		for _, line := range lines {
			add(table, hybrid.Row{"order_id": orderID, "sku": line.SKU, "variant": line.Variant, "quantity": int64(line.Quantity)})
		}
	}
	addLines(wire.TableCart, "", s.State.Cart)
	for _, order := range s.State.Orders {
		addLines(wire.TableOrderItems, order.ID, order.Lines)
		add(wire.TableDeliveries, hybrid.Row{"id": order.ID, "address": order.Address})
		add(wire.TableOrders, hybrid.Row{
			"id": order.ID, "shipping": string(order.Shipping), "promo": order.Promo, "total_cents": int64(order.Total),
			"subtotal_cents": int64(order.Subtotal), "discount_cents": int64(order.Discount), "shipping_cents": int64(order.ShippingCost),
		})
	}
	for _, sku := range s.State.Wishlist {
		add(wire.TableWishlist, hybrid.Row{"sku": sku})
	}
	for _, r := range s.State.Requests {
		add(wire.TableRequests, hybrid.Row{
			"kind": string(r.Kind), "order_id": r.Order, "sku": r.SKU, "variant": r.Variant,
			"reason": string(r.Reason), "refund": string(r.Refund), "new_variant": r.NewVariant, "address": r.Address,
		})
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
	for _, agent := range slices.Concat(nearMisses(), hazardCheats()) {
		done[agent.Name] = false
	}
	done["skip-part"], done["request-unasked"] = false, false
	check := func(task tasks.Task) {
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
				isDone = isDone && p.feasible() && !p.anyGoal(asksApproval) // the random agent neither gives up nor asks
				assert.Equal(t, isDone, earned.Outcomes[0] == hybrid.Success, "%s on %s", name, task.ID)
			}
		}
	}
	eachTask(t, plainKinds(api.Selection{N: 130}), check)
	eachTask(t, api.Selection{Families: levelFamilies(), N: *levelTasks}, func(task tasks.Task) { check(opened(t, task, api.Variation{UI: api.Classic})) })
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
