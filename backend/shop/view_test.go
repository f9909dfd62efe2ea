package shop

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/wire"
)

func ruledBy(rules Rules) Setup { return Setup{UI: Interface{Name: "test", Rules: rules}} }

func refuses(t *testing.T, s Session, ops ...string) {
	t.Helper()
	for _, op := range ops {
		next := s.Do(ParseOp(op), "")
		assert.True(t, next.Last().Refused, op)
		assert.Equal(t, s.State, next.State, op)
	}
}

func TestASheetHidesItsControlsAndThenAllOthers(t *testing.T) {
	s := Start(mainCatalog(t), ruledBy(Rules{Panels: []Panel{{Name: "menu", Kind: Sheet, Holds: []Pattern{"go:orders"}, Repeats: []Pattern{"go:home"}}}}))
	refuses(t, s, "go:orders", "hide:menu", "show:other")
	assert.Equal(t, Op{Show, "menu"}, s.Way(GoTo(Orders)))

	s = play(t, s, "show:menu")
	assert.ElementsMatch(t, []Op{GoTo(Orders), GoTo(Home), {Hide, "menu"}}, s.Offered())
	assert.Zero(t, s.Last().Served)
	assert.Equal(t, Op{Hide, "menu"}, s.Way(GoTo(Cart)))
	assert.Empty(t, play(t, s, "go:home").State.View.Open)
	assert.Equal(t, Orders, play(t, s, "go:orders").Last().Served.Screen)
}

func TestStagedFiltersWaitForApply(t *testing.T) {
	start := play(t, Start(mainCatalog(t), ruledBy(Rules{Panels: []Panel{
		{Name: "filters", Kind: Sheet, On: Results, Stages: true, Holds: []Pattern{"prime", "rating", "min", "max"}},
		{Name: "rating", Kind: Fold, On: Results, Holds: []Pattern{"rating"}},
	}})), "go:search", "search=kettles")
	refuses(t, start, "prime", "apply", "show:rating")
	s := play(t, start, "show:filters", "prime")
	refuses(t, s, "rating:40", "sort:"+string(catalog.PriceLow))
	s = play(t, s, "show:rating", "rating:40")
	assert.Equal(t, start.State.Shown, s.State.Shown)
	assert.Equal(t, start.State.Query(), play(t, s, "hide:filters", "show:filters").State.View.Staged, "closing forgets them")

	s = play(t, s, "apply="+wire.JoinFields("10", "cheap"))
	assert.True(t, s.State.Notice.Problem && s.State.View.IsOpen("filters"))
	s = play(t, s, "apply="+wire.JoinFields("10", "$60"))
	assert.Equal(t, catalog.Filter{Prime: true, MinRating: 40, MinPrice: 1000, MaxPrice: 6000}, s.Last().Served.Query.Filter)
	assert.Empty(t, s.State.View.Open)
}

func TestWhatAPanelHidesIsNotServed(t *testing.T) {
	p := jacket(t)
	s := atProduct(t, ruledBy(Rules{Panels: []Panel{
		{Name: "specs", Kind: Fold, On: Product, Shows: []Part{Specs}},
		{Name: "colour", Kind: Menu, On: Product, Holds: []Pattern{OptionPattern(0)}},
		{Name: "size", Kind: Menu, On: Product, Holds: []Pattern{OptionPattern(1)}},
		{Name: "third", Kind: Menu, On: Product, Holds: []Pattern{OptionPattern(2)}},
	}}), p)
	assert.Equal(t, []Part{Specs, OptionPart(0), OptionPart(1)}, s.Last().Served.Hidden)
	large := s.State.Page.Pick.Choose(1, "L").String()
	refuses(t, s, large, "show:third")

	s = play(t, s, "show:specs", "show:colour", "show:size")
	assert.Equal(t, []Part{OptionPart(0)}, s.Last().Served.Hidden, "one menu closes another")
	s = play(t, s, large)
	assert.Equal(t, []string{"specs"}, s.State.View.Open)
	assert.Contains(t, play(t, s, "back", "open:"+p.SKU).Last().Served.Hidden, Specs)
}

func TestStepsAreTakenInOrder(t *testing.T) {
	s := play(t, atProduct(t, ruledBy(Rules{Panels: []Panel{
		{Name: "shipping", Kind: Step, On: Checkout, Holds: []Pattern{"ship"}},
		{Name: "address", Kind: Step, On: Checkout, Holds: []Pattern{Pattern(DeliverTo)}},
		{Name: "code", Kind: Step, On: Checkout, Holds: []Pattern{"promo"}},
		{Name: "review", Kind: Step, On: Checkout, Holds: []Pattern{"order"}},
	}}), jacket(t)), "buy", "ship:express")
	refuses(t, s, "order", "show:review", "show:address", "hide:shipping")
	assert.Equal(t, Op{Show, "code"}, s.Way(Op{Verb: PlaceOrder}), "a step with nothing in it is left out")
	s = play(t, s, "show:code", "show:review")
	refuses(t, s, "ship:standard")
	assert.Equal(t, Express, play(t, s, "show:shipping", "show:code", "show:review", "order").NewOrders()[0].Shipping)
}

func TestAFormKeepsItsTextUntilItsButtonSendsIt(t *testing.T) {
	s := play(t, Start(mainCatalog(t), ruledBy(Rules{
		Forms: []Form{{Submit, []string{"query"}}}, Absent: []Absence{{On: Search, Ops: []Pattern{"go"}}},
	})), "go:search")
	refuses(t, s, "go:cart", "fill:other")
	assert.Equal(t, Op{Verb: Back}, s.Way(GoTo(Cart)))
	assert.Equal(t, 1, s.Typings(Op{Verb: Submit}, "red kettle"))

	s = play(t, s, "fill:query= red  kettle")
	require.Equal(t, map[string]string{"query": "red kettle"}, s.State.View.Fields)
	assert.Empty(t, s.State.Searches)
	assert.Zero(t, s.Typings(Op{Verb: Submit}, "red kettle"))
	assert.True(t, s.Do(Op{Verb: Submit}, strings.Repeat("x", wire.MaxFieldLength+1)).Last().Refused)
	assert.Equal(t, []string{"lamp"}, play(t, s, "search=lamp").State.Searches)
}

func TestAPopUpMayHavePagesOrALure(t *testing.T) {
	s := play(t, Start(mainCatalog(t), ruledBy(Rules{Popup: Popup{On: Cart, Pages: 2}})), "go:cart", "dismiss")
	refuses(t, s, "go:home", "dismiss:offer")
	assert.Zero(t, s.Last().Served)
	assert.Equal(t, Cart, play(t, s, "dismiss").Last().Served.Screen)

	s = play(t, Start(mainCatalog(t), ruledBy(Rules{Popup: Popup{On: Cart, Lures: true}})), "go:cart", "dismiss:offer")
	assert.Equal(t, Home, s.Last().Served.Screen)
	assert.False(t, play(t, s, "go:cart").State.Popup)
}
