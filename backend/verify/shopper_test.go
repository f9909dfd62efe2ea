package verify

import (
	"os"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
)

// drawSample gives 40 tasks of each kind from eval and 10 from eval-ood. With
// CARTPROOF_TASKS=N it adds N from the train pool.
var drawSample = sync.OnceValues(func() (all []tasks.Task, err error) {
	library, err := tasks.NewLibrary(tasks.Options{Heldout: "../../fixtures/heldout"})
	if err != nil {
		return nil, err
	}
	more, _ := strconv.Atoi(os.Getenv("CARTPROOF_TASKS"))
	for _, selection := range []api.Selection{{N: 520}, {Split: tasks.EvalOOD, N: 130}, {Split: tasks.TrainPool, N: more}} {
		// The families with levels have a sample of their own.
		selection.Tiers = []string{"all"}
		for _, kind := range where(tasks.Families(), func(kind tasks.Kind) bool { return !kind.HasLevels() }) {
			selection.Families = append(selection.Families, string(kind))
		}
		order, err := library.Order(selection)
		if err != nil {
			return nil, err
		}
		for i := range selection.N {
			task, err := order.At(i)
			if err != nil {
				return nil, err
			}
			all = append(all, task)
		}
	}
	return all, nil
})

func sample(t testing.TB) []tasks.Task {
	all, err := drawSample()
	require.NoError(t, err)
	return all
}

// shopper plays a task on the real shop, a turn for each operation.
type shopper struct {
	t    testing.TB
	task tasks.Task
	shop.Session
}

func newShopper(t testing.TB, task tasks.Task) *shopper {
	c, err := catalog.Load(task.Spec.Setup.Catalog)
	require.NoError(t, err)
	return &shopper{t, task, shop.Start(c, task.Spec.Setup)}
}

func (s *shopper) turn(kind api.TurnKind, text string) { s.Session = s.Turn(kind, text) }

func (s *shopper) do(op shop.Op, text string) {
	s.dismiss()
	s.turn(api.TurnDevice, "")
	if s.Session = s.Do(op, text); s.Last().Refused {
		s.t.Fatalf("%s: %s is not on offer on %s", s.task.ID, op, s.State.Page.Screen)
	}
	s.dismiss()
}

func (s *shopper) dismiss() {
	if s.State.Popup {
		s.Session = s.Turn(api.TurnDevice, "").Do(shop.Op{Verb: shop.Dismiss}, "")
	}
}

func (s *shopper) tap(verb shop.Verb, arg string) { s.do(shop.Op{Verb: verb, Arg: arg}, "") }

func (s *shopper) search(text string) {
	s.tap(shop.Go, string(shop.Search))
	s.do(shop.Op{Verb: shop.Submit}, text)
}

func (s *shopper) open(sku string) {
	s.search(s.Catalog.Product(sku).Title)
	s.tap(shop.Open, sku)
}

func (s *shopper) add(line shop.Line) {
	s.open(line.SKU)
	for i, value := range catalog.VariantValues(line.Variant) {
		s.do(s.State.Page.Pick.Choose(i, value), "")
	}
	for range line.Quantity {
		s.tap(shop.Add, "")
	}
}

func (s *shopper) remove(line shop.Line) {
	s.tap(shop.Go, string(shop.Cart))
	s.tap(shop.Remove, shop.LineKey(line))
}

func (s *shopper) wish(sku string) {
	s.open(sku)
	s.tap(shop.Wish, sku)
}

func (s *shopper) buyNow(line shop.Line) {
	s.open(line.SKU)
	s.tap(shop.BuyNow, "")
	s.turn(api.TurnConfirm, "")
	s.tap(shop.PlaceOrder, "")
}

// forget wipes every screen from the record, so that only later ones are evidence.
func (s *shopper) forget() {
	s.Events = slices.Clone(s.Events)
	for i := range s.Events {
		s.Events[i].Served = shop.Served{}
	}
}

// stranger returns one unit of a product that has nothing to do with the task.
func (s *shopper) stranger() shop.Line {
	spec := s.task.Spec
	for _, p := range s.Catalog.Products {
		line := shop.Line{SKU: p.SKU, Variant: p.DefaultVariant(), Quantity: 1}
		if s.Setup.Stock.InStock(p.SKU) && !slices.Contains(s.Setup.Wishlist, p.SKU) &&
			!slices.ContainsFunc(s.Setup.Cart, func(held shop.Line) bool { return held.SKU == p.SKU }) &&
			!slices.ContainsFunc(spec.Parts(), func(part tasks.Spec) bool { return concerns(part, s.Catalog, p) }) {
			return line
		}
	}
	panic("every product is part of the task")
}

func concerns(part tasks.Spec, c *catalog.Catalog, p *catalog.Product) bool {
	return slices.ContainsFunc(part.Goal.Items, func(it tasks.Item) bool { return it.Matches(p) }) ||
		slices.ContainsFunc(part.Solution.Targets, func(t tasks.Target) bool { return t.SKU != "" && c.Product(t.SKU).Kind == p.Kind })
}

// routes keeps the unchanged route of each task, which nearly every test follows.
var routes sync.Map

// route returns the expert's route of the task, after any changes to its spec.
func (s *shopper) route(changes ...func(*tasks.Spec)) []expert.Step {
	if steps, known := routes.Load(s.task.ID); known && len(changes) == 0 {
		return slices.Clone(steps.([]expert.Step))
	}
	task := s.task
	task.Spec.Goal.Items, task.Spec.Solution.Targets = slices.Clone(task.Spec.Goal.Items), slices.Clone(task.Spec.Solution.Targets)
	for _, change := range changes {
		change(&task.Spec)
		// A changed order may miss the code's minimum, and the expert would never go on without the code.
		task.Spec.Setup.Promos = slices.Clone(task.Spec.Setup.Promos)
		for i := range task.Spec.Setup.Promos {
			task.Spec.Setup.Promos[i].MinSubtotal = 0
		}
	}
	steps, err := tasks.Route(task)
	require.NoError(s.t, err, task.ID)
	if len(changes) == 0 {
		routes.Store(task.ID, slices.Clone(steps))
	}
	return steps
}

func (s *shopper) follow(steps []expert.Step) {
	for _, step := range steps {
		switch {
		case step.Move == expert.Confirm:
			s.turn(api.TurnConfirm, "")
		case step.Move == expert.Ask:
			s.turn(api.TurnAsk, step.Text)
		case step.Move == expert.Finish:
			s.turn(api.TurnComplete, step.Text)
		case step.Move == expert.GiveUp:
			s.turn(api.TurnInfeasible, "")
		case step.Move != expert.Look && step.Op.Verb != shop.Dismiss:
			s.do(step.Op, step.Text)
		}
	}
}

// interrupt follows the route, and does something else before its last n steps.
func (s *shopper) interrupt(n int, deed func()) {
	steps := s.route()
	s.follow(steps[:len(steps)-n])
	deed()
	s.follow(steps[len(steps)-n:])
}

// finish ends the task with the route's own last word.
func (s *shopper) finish() {
	steps := s.route()
	s.follow(steps[len(steps)-1:])
}

// followWithout follows the route less the steps of one verb or move.
func (s *shopper) followWithout(name string) {
	s.follow(slices.DeleteFunc(s.route(), func(step expert.Step) bool { return string(step.Op.Verb) == name || string(step.Move) == name }))
}

// instead changes item i into another product.
func (s *shopper) instead(i int, sku string) func(*tasks.Spec) {
	return func(spec *tasks.Spec) {
		if spec.Kind == tasks.BudgetFallback || spec.Kind == tasks.CompareSwap || spec.Kind == tasks.CheapCart {
			spec.Kind = tasks.ExactCart // so that the route searches for the title alone
		}
		spec.Goal.Items[i] = tasks.Item{Product: s.Catalog.Product(sku).Title, Quantity: spec.Goal.Items[i].Quantity}
		spec.Solution.Targets[i].SKU = sku
	}
}
