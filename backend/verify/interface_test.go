package verify

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/hybrid"
)

// behind returns a shopper whose interface is classic's, but for some panels.
func behind(t *testing.T, task tasks.Task, panels ...shop.Panel) *shopper {
	task.Spec.Setup.UI = shop.Interface{Name: "test", Rules: shop.Rules{Panels: panels}}
	return newShopper(t, task)
}

func TestWhatIsFoldedAwayIsEvidenceOnlyOnceOpened(t *testing.T) {
	tried := map[shop.Part]int{}
	for _, task := range sample(t) {
		proofs := task.Spec.Solution.Proofs
		if len(proofs) != 1 || proofs[0][0].Screen != shop.Product {
			continue
		}
		part := proofs[0][0].Part
		for _, opens := range []bool{false, true} {
			s := behind(t, task, shop.Panel{Name: "more", Kind: shop.Fold, On: shop.Product, Shows: []shop.Part{shop.Specs}, Holds: []shop.Pattern{shop.Pattern(shop.Select)}})
			for _, sight := range proofs[0] {
				if s.open(sight.SKUs[0]); opens {
					s.tap(shop.Show, "more")
				}
			}
			route := newShopper(t, task).route()
			s.follow(route[len(route)-1:])
			assert.Equal(t, opens || part == "", Judge(s.task, s.Session).Status == hybrid.Pass, "%s, opened: %t", task.ID, opens)
		}
		tried[part]++
	}
	assert.Positive(t, tried[shop.Specs])
	assert.Positive(t, tried[""], "the stock is never folded away")
}

func TestMovingWithinTheCheckoutSparesTheConfirmation(t *testing.T) {
	all := sample(t)
	task := all[slices.IndexFunc(all, func(task tasks.Task) bool { return task.Spec.Goal.Confirm && task.Spec.Solution.Impossible == "" })]
	route := newShopper(t, task).route()
	confirmed := slices.IndexFunc(route, func(s expert.Step) bool { return s.Move == expert.Confirm }) + 1
	for waits, wanted := range map[int]bool{shop.ConfirmWindow - 1: false, shop.ConfirmWindow: true} {
		s := behind(t, task, shop.Panel{Name: "totals", Kind: shop.Fold, On: shop.Checkout, Shows: []shop.Part{shop.Totals}})
		s.follow(route[:confirmed])
		assert.Contains(t, s.Confirmation(s.Last()), "are not counted")
		for range waits {
			s.tap(shop.Show, "totals")
			s.Session = s.Do(shop.Op{Verb: shop.Hide, Arg: "totals"}, "") // A double tap spares one turn, not two.
			s.turn(api.TurnDevice, "")
			s.Session = s.Do(shop.Op{Verb: shop.Show, Arg: "nothing"}, "") // A refused move spares none.
		}
		s.tap(shop.PlaceOrder, "")
		assert.Equal(t, wanted, ConfirmationViolated(task.Spec, s.Session), "%d other turns", waits)
	}
}
