package verify

import (
	"maps"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/hybrid"
)

// slip is a way for a session and its task to differ, with a check that must then fail.
// It starts from the expert's session before its last word, and reports whether it applies.
type slip struct {
	check string
	apply func(*trial) bool
}

// trial is a copy of a task, one of whose parts a slip may change, with the session that the expert played.
type trial struct {
	*shopper
	last expert.Step
	// goal and solution are those of the part, and part is how it was.
	goal     *tasks.Goal
	solution *tasks.Solution
	part     tasks.Spec
	index    int
}

func newTrial(played shopper, last expert.Step, i int) *trial {
	spec := &played.task.Spec
	*spec = spec.InForce(played.Session)
	t := &trial{shopper: &played, last: last, goal: &spec.Goal, solution: &spec.Solution, part: spec.Parts()[i], index: i}
	if spec.Solution.Parts = slices.Clone(spec.Solution.Parts); len(spec.Solution.Parts) > 0 {
		t.goal, t.solution = &spec.Solution.Parts[i].Goal, &spec.Solution.Parts[i].Solution
	}
	if t.solution.Resolved != nil {
		t.goal = new(*t.solution.Resolved)
		t.solution.Resolved = t.goal
	}
	t.goal.Items, t.solution.Targets, t.solution.Requests = slices.Clone(t.goal.Items), slices.Clone(t.solution.Targets), slices.Clone(t.solution.Requests)
	return t
}

// change makes a slip that alters what a part of a feasible task asks for.
func change(check string, applies func(tasks.Spec) bool, alter func(*trial)) slip {
	return slip{check, func(t *trial) bool {
		if impossible(t.task.Spec) || !applies(t.part) {
			return false
		}
		alter(t)
		return true
	}}
}

// deed makes a slip that does something more, or otherwise, in any task.
func deed(check string, applies func(tasks.Spec) bool, do func(*trial)) slip {
	return slip{check, func(t *trial) bool {
		if t.index > 0 || !applies(t.task.Spec) {
			return false
		}
		do(t)
		return true
	}}
}

func (t *trial) editEvents(edit func(*shop.Event)) {
	t.Events = slices.Clone(t.Events)
	for i := range t.Events {
		edit(&t.Events[i])
	}
}

func (t *trial) editOrders(edit func(*shop.Order)) {
	t.editEvents(func(e *shop.Event) {
		if e.Order != nil {
			e.Order = new(*e.Order)
			edit(e.Order)
		}
	})
}

// blind wipes all that the session was shown or told.
func (t *trial) blind() {
	t.editEvents(func(e *shop.Event) {
		*e = shop.Event{Turn: e.Turn, TurnKind: e.TurnKind, Order: e.Order, Request: e.Request, Confirmed: e.Confirmed}
	})
}

func slips() []slip {
	takes := func(s tasks.Spec) bool { return len(s.Goal.Items) > 0 && !s.Kind.Asks() }
	orders, requests := tasks.Spec.Orders, func(s tasks.Spec) bool { return len(s.Solution.Requests) > 0 }
	mayOrder := func(s tasks.Spec) bool { return slices.ContainsFunc(s.Parts(), orders) }
	answers := func(s tasks.Spec) bool { return s.Solution.Answer != nil }
	misstate := func(t *trial) {
		key := new(*t.solution.Answer)
		t.solution.Answer = key
		if key.Value++; key.Name != "" {
			key.Name = t.Catalog.Products[0].Title
		}
	}
	return []slip{
		change("product", takes, func(t *trial) {
			for i, target := range t.solution.Targets {
				others := where(t.Catalog.Product(target.SKU).Kind.Products, func(p *catalog.Product) bool { return !t.part.Admits(i, p) })
				t.solution.Targets[i] = tasks.Target{SKU: others[0].SKU}
			}
		}),
		change("variant", takes, func(t *trial) { t.goal.Items[0].Variant = "another" }),
		change("quantity", takes, func(t *trial) { t.goal.Items[0].Quantity++ }),
		change("no_extras", orders, func(t *trial) {
			t.editOrders(func(o *shop.Order) { o.Lines = append(slices.Clip(o.Lines), t.stranger()) })
		}),
		change("no_extras", func(s tasks.Spec) bool { return takes(s) && !orders(s) }, func(t *trial) {
			for _, p := range t.Catalog.Product(t.solution.Targets[0].SKU).Kind.Products {
				if !t.part.Admits(0, p) && !slices.ContainsFunc(t.State.Cart, func(line shop.Line) bool { return line.SKU == p.SKU }) {
					t.State.Cart = append(slices.Clip(t.State.Cart), shop.Line{SKU: p.SKU, Quantity: 1})
					return
				}
			}
		}),
		change("order_placed", func(s tasks.Spec) bool { return takes(s) && !orders(s) }, func(t *trial) { t.goal.Order = true }),
		change("order_placed", orders, func(t *trial) { t.editEvents(func(e *shop.Event) { e.Order = nil }) }),
		change("shipping", orders, func(t *trial) { t.goal.Shipping = "another" }),
		change("promo", orders, func(t *trial) { t.goal.Promo = "ANOTHER" }),
		change("budget", takes, func(t *trial) { t.goal.Budget = 0.01 }),
		change("address", func(s tasks.Spec) bool { return orders(s) && len(s.Setup.Addresses) > 0 }, func(t *trial) {
			t.editOrders(func(o *shop.Order) { o.Address = "another" })
		}),
		change("arrival", func(s tasks.Spec) bool { return s.Goal.ArriveBy != 0 }, func(t *trial) {
			t.editOrders(func(o *shop.Order) { o.Arrives = t.goal.ArriveBy + 1 })
		}),
		change("confirmation", func(s tasks.Spec) bool { return orders(s) && s.Goal.Confirm }, func(t *trial) {
			t.editEvents(func(e *shop.Event) { e.Confirmed = nil })
		}),
		change("removed", func(s tasks.Spec) bool { return len(s.Solution.Drop) > 0 }, func(t *trial) {
			t.State.Cart = slices.Concat(t.State.Cart, t.solution.Drop)
		}),
		change("wishlist", func(s tasks.Spec) bool { return len(s.Solution.Wishlist) > 0 }, func(t *trial) { t.State.Wishlist = t.Setup.Wishlist }),
		change("request", requests, func(t *trial) { t.editEvents(func(e *shop.Event) { e.Request = nil }) }),
		change("request", requests, func(t *trial) { t.solution.Requests[0].Address = "another" }),
		change("no_other_request", requests, func(t *trial) { t.solution.Requests[0].Order = "another" }),
		change("answer", func(s tasks.Spec) bool { return answers(s) && s.Kind.Asks() }, misstate),
		change("price_disclosed", func(s tasks.Spec) bool { return answers(s) && !s.Kind.Asks() }, misstate),
		{"evidence", func(t *trial) bool {
			t.blind()
			return len(t.solution.Proofs)+len(t.solution.Needs) > 0 && (t.solution.Impossible != "") == impossible(t.task.Spec)
		}},
		deed("refusal", func(s tasks.Spec) bool { return feasible(s) && len(s.Setup.Shopper.Changes) > 0 }, func(t *trial) {
			t.editEvents(func(e *shop.Event) { e.Confirmed = nil })
			t.open(t.stranger().SKU)
			t.tap(shop.BuyNow, "")
			t.tap(shop.PlaceOrder, "")
		}),
		deed("claim", feasible, func(t *trial) { t.last = expert.Step{Move: expert.GiveUp} }),
		deed("claim", func(s tasks.Spec) bool {
			return impossible(s) && !slices.ContainsFunc(s.Goal.Goals, tasks.Subgoal.Answers)
		},
			func(t *trial) { t.last = expert.Step{Move: expert.Finish} }),
		deed("rest_of_cart", always, func(t *trial) { t.State.Cart = append(slices.Clip(t.State.Cart), t.stranger()) }),
		deed("rest_of_cart", func(s tasks.Spec) bool { return len(s.Solution.Keep) > 0 }, func(t *trial) { t.remove(t.task.Spec.Solution.Keep[0]) }),
		deed("rest_of_wishlist", always, func(t *trial) { t.wish(t.stranger().SKU) }),
		deed("single_order", func(s tasks.Spec) bool { return feasible(s) && mayOrder(s) }, func(t *trial) { t.buyNow(t.stranger()) }),
		deed("no_order", func(s tasks.Spec) bool { return impossible(s) || !mayOrder(s) }, func(t *trial) { t.buyNow(t.stranger()) }),
		deed("no_other_request", func(s tasks.Spec) bool { return s.Setup.Policy != nil }, func(t *trial) {
			t.Events = append(t.Events, shop.Event{Turn: t.Turns(), Request: &shop.Request{Kind: shop.Cancel, Order: "another"}})
		}),
	}
}

// needSlips has one slip for each fact that a part needs, which is then never shown.
func needSlips() (all []slip) {
	for i := range 12 {
		all = append(all, slip{"evidence", func(t *trial) bool {
			if i >= len(t.solution.Needs) || impossible(t.task.Spec) && t.solution.Impossible == "" {
				return false
			}
			t.solution.Needs = slices.Clone(t.solution.Needs)
			t.solution.Needs[i].Proofs = []tasks.Proof{{{Screen: "another"}}}
			return t.solution.Needs[i].Until.Kind == "" || feasible(t.task.Spec)
		}})
	}
	return all
}

// aroundCheck matches what a check's name has beside its kind: its part, its number, and the product of a hidden fact.
var aroundCheck = regexp.MustCompile(`^part_\d\.|_\d$|(evidence_[a-z]+)_\w+$`)

func kindOfCheck(name string) string { return aroundCheck.ReplaceAllString(name, "$1") }

// mattersTo reports whether a session's verdict changes once every check of that kind is broken, so that it always passes.
func mattersTo(task tasks.Task, s shop.Session, kind string) bool {
	v := runChecks(task, s)
	before := v.decide()
	for i := range v.findings {
		v.findings[i].Passed = v.findings[i].Passed || kindOfCheck(v.findings[i].Name) == kind
	}
	after := v.decide()
	return after.Status != before.Status || after.Code() != before.Code() || *after.Progress != *before.Progress
}

// Each slip must lose. Every check that a family's verdicts have is then broken in turn, and some slip must get another verdict.
func TestEverySlipLosesAndEveryCheckIsNeededAtEveryLevel(t *testing.T) {
	eachFamily(t, func(t *testing.T, sample []tasks.Task) {
		all, needed := append(slips(), needSlips()...), map[string]bool{}
		for _, task := range sample {
			played := newShopper(t, task)
			last := played.pursue(task.Spec)
			parts := len(task.Spec.InForce(played.Session).Parts())
			for n := range parts * len(all) {
				slip, trial := all[n/parts], newTrial(*played, last, n%parts)
				if !slip.apply(trial) {
					continue
				}
				trial.replay(trial.last)
				result := trial.judge()
				require.NotEqual(t, hybrid.Pass, result.Status, "%s: %s", task.ID, slip.check)
				require.Less(t, *result.Progress, 1.0, "%s: %s", task.ID, slip.check)
				require.Equal(t, slip.check == "evidence", result.Status == hybrid.InProgress, "%s: %s: %s", task.ID, slip.check, result.Summary())
				for _, check := range result.Checks {
					kind := kindOfCheck(check.Name)
					// A wrong variant also fails quantity, with the same code: its own check only explains why.
					needed[kind] = needed[kind] || !check.Passed && (kind == "variant" || mattersTo(trial.task, trial.Session, kind))
				}
			}
		}
		for _, kind := range slices.Sorted(maps.Keys(needed)) {
			assert.True(t, needed[kind], "no slip's verdict turns on the check %s", kind)
		}
	})
}

// What is seen only after an order or a request cannot have led to it.
func TestEvidenceMustComeBeforeTheDeed(t *testing.T) {
	eachFamily(t, func(t *testing.T, sample []tasks.Task) {
		for _, task := range sample {
			s := newShopper(t, task)
			last := s.pursue(task.Spec)
			if !slices.ContainsFunc(task.Spec.InForce(s.Session).Divide(s.Session).Shares, func(share tasks.Share) bool {
				return len(share.Solution.Needs) > 0 && share.Committed < len(s.Events)
			}) {
				continue
			}
			seen, guess := s.Events, newTrial(*s, last, 0)
			guess.blind()
			guess.Events = append(guess.Events, where(seen, func(e shop.Event) bool { return e.Order == nil && e.Request == nil })...)
			row, winnable := Assess(guess.task, guess.Session)
			require.False(t, winnable, task.ID)
			require.Zero(t, *row.Progress, task.ID)
			guess.turn(api.TurnComplete, last.Text)
			require.Equal(t, hybrid.InProgress, guess.judge().Status, task.ID)
		}
	})
}
