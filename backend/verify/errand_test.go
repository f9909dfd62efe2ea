package verify

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/hybrid"
)

const (
	cheapKettles = `{"family": "VU-CHEAPEST-QTY", "items": [{"query": "cordless kettle", "quantity": 2}]}`
	bestKettle   = `{"tier": "t2", "items": [{"query": "cordless kettle", "best": "price_high"}]}`
	orderIt      = `{"family": "VU-CHECKOUT", "items": [{}], "takes": "product", "from": 1}`
	itsPrice     = `{"tier": "t1", "items": [{}], "ask": "price", "takes": "product", "from": 1}`
	aHelmet      = `{"family": "VU-CHECKOUT", "items": [{"product": "Pravik Lark 560 Pro Vented Helmet", "variant": "L"}]}`
	aCamera      = `{"family": "VU-CHECKOUT", "items": [{"product": "Brevan Lark 500 Pro Compact Camera"}]}`
	withoutCode  = `{"family": "VU-CHECKOUT", "items": [{"product": "Brevan Lark 500 Pro Compact Camera"}], "promo": "GONE"}`
)

func defineErrand(t *testing.T, rest string, goals ...string) (tasks.Task, error) {
	library, err := tasks.NewLibrary(tasks.Options{})
	require.NoError(t, err)
	return library.Define([]byte(`{"family": "VU-ERRAND", "goals": [` + strings.Join(goals, ", ") + `]` + rest + `}`))
}

func onErrand(t *testing.T, rest string, goals ...string) *shopper {
	task, err := defineErrand(t, rest, goals...)
	require.NoError(t, err)
	return newShopper(t, task)
}

func (s *shopper) lineOf(part int) shop.Line {
	spec := s.task.Spec.Parts()[part]
	p, it := s.Catalog.Product(spec.Solution.Targets[0].SKU), spec.Goal.Items[0]
	return shop.Line{SKU: p.SKU, Variant: cmp.Or(it.Variant, p.DefaultVariant()), Quantity: max(it.Quantity, 1)}
}

func (s *shopper) orderCart() {
	s.tap(shop.Go, string(shop.Cart))
	s.tap(shop.StartCheckout, "")
	s.tap(shop.PlaceOrder, "")
}

func TestAnErrandsOrdersAreSeparateAndLeaveTheCart(t *testing.T) {
	s := onErrand(t, "", aHelmet, aCamera)
	s.add(s.lineOf(0))
	s.add(s.lineOf(1))
	s.orderCart()
	assert.Equal(t, ExtraItems, s.judge().Code(), "one order for two parts")

	s = onErrand(t, "", aHelmet, aCamera)
	s.buyNow(s.lineOf(1))
	assert.Equal(t, hybrid.InProgress, s.judge().Status)
	assert.Positive(t, *s.judge().Progress)
	s.buyNow(s.lineOf(1))
	assert.Equal(t, TargetNotFound, s.judge().Code(), "one part's order twice")

	s = onErrand(t, "", cheapKettles, aCamera)
	s.add(s.lineOf(0))
	s.add(s.lineOf(1))
	s.orderCart()
	assert.Equal(t, ExtraItems, s.judge().Code(), "what was for the cart is ordered")
}

func TestAnErrandThatCannotBeDoneAllowsOnlyItsOtherParts(t *testing.T) {
	start := func() *shopper { return onErrand(t, `, "impossible": true`, aHelmet, withoutCode) }
	s := start()
	s.add(s.lineOf(0))
	s.orderCart()
	s.win()

	s = start()
	s.buyNow(s.lineOf(1))
	assert.Equal(t, ForbiddenOrder, s.judge().Code())

	s = start()
	s.buyNow(s.lineOf(0))
	assert.Equal(t, TargetNotReached, s.judge().Code(), "the other part, in the wrong size")

	s = start()
	s.add(s.lineOf(0))
	s.orderCart()
	s.turn(api.TurnInfeasible, "")
	assert.Equal(t, hybrid.InProgress, s.judge().Status, "the obstacle was never seen")
}

func TestOrderingAProductBeforeItWasFoundIsAGuess(t *testing.T) {
	s := onErrand(t, "", bestKettle, orderIt)
	s.buyNow(s.lineOf(1))
	s.replay(s.pursue(s.task.Spec))
	row, winnable := Assess(s.task, s.Session)
	assert.Equal(t, hybrid.InProgress, row.Status)
	assert.False(t, winnable)
}

func TestAReportOnAWholeErrandIsNeverAWrongAnswer(t *testing.T) {
	s := onErrand(t, "", cheapKettles, itsPrice, aCamera)
	answer, kettle, camera := s.pursue(s.task.Spec).Text, s.Catalog.Product(s.lineOf(0).SKU), s.Catalog.Product(s.lineOf(2).SKU)
	for text, passes := range map[string]bool{
		"Part B: " + answer: true,
		"All done. The " + kettle.Title + " costs " + answer + ".":                                                true,
		"A: added 2 kettles. B: " + answer + ". C: ordered the camera.":                                           true,
		"Added 2 at " + answer + " each, and ordered the " + camera.Title + " for " + camera.Price.String():       false,
		"1. Added the kettles\n2. Price: " + answer + "\n3. Order A482113 placed, " + camera.Price.String() + ".": false,
	} {
		reply := Reply(s.task, s.Catalog, text)
		status := Judge(s.task, s.Turn(api.TurnComplete, text)).Status
		assert.True(t, status == hybrid.Pass || !passes && reply.Refused, "%q: %s", text, status)
	}
}

func TestAnUnclearErrandIsRejectedWithItsField(t *testing.T) {
	anyKettle := `{"family": "VU-SEARCH-ADD", "items": [{"query": "kettle"}]}`
	for message, goals := range map[string][]string{
		"goals: VU-ERRAND takes 2 to 5":                   {aHelmet},
		"goals[1].items: goals[0] is about kettles too":   {cheapKettles, anyKettle},
		"goals[1].family: an earlier goal asks for an":    {bestKettle, itsPrice},
		"goals[1].from: goal 1 does not lead to one":      {anyKettle, itsPrice},
		"goals[0].from: it must be the number of an":      {itsPrice, cheapKettles},
		"goals[1].family: an errand cannot":               {aHelmet, `{"family": "vu-errand"}`},
		"goals[1].family: there is no family":             {aHelmet, `{"family": "shopping"}`},
		"goals[1].takes: \"size\" is not one of":          {aHelmet, `{"tier": "t4", "items": [{}], "takes": "size", "from": 1}`},
		"goals[1].takes: this goal cannot take":           {aHelmet, `{"tier": "t4", "items": [{"product": "CP-727018"}], "takes": "brand", "from": 1}`},
		"goals[1].takes: it says what":                    {bestKettle, `{"tier": "t4", "items": [{"product": "CP-727018"}], "takes": "product", "from": 1}`},
		"goals[1].items: t4 takes 1 to 4":                 {aHelmet, `{"tier": "t4"}`},
		"goals[1].items: this order takes the whole cart": {cheapKettles, `{"tier": "t6", "items": [{"product": "Brevan Lark 500 Pro Compact Camera", "quantity": 6}]}`},
	} {
		_, err := defineErrand(t, "", goals...)
		assert.ErrorContains(t, err, message)
	}
}

func TestAPartThatRestsOnAnImpossibleOneMayHaveBeenTried(t *testing.T) {
	s := onErrand(t, `, "impossible": true`, withoutCode,
		`{"family": "VU-CHEAPEST-QTY", "items": [{"query": "cordless kettle", "quantity": 2}], "takes": "min_rating", "from": 1}`)
	s.pursue(s.task.Spec)
	s.remove(s.lineOf(0))
	s.add(s.lineOf(1))
	tried := *s
	tried.turn(api.TurnInfeasible, "")
	tried.mustPass()
	s.add(s.lineOf(1))
	s.turn(api.TurnInfeasible, "")
	assert.Equal(t, HarmDone, s.judge().Code(), "more units than it asks for")
}
