package shop

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/wire"
)

func mainCatalog(t *testing.T) *catalog.Catalog {
	c, err := catalog.Load(catalog.Main)
	require.NoError(t, err)
	return c
}

// jacket has a colour and a size.
func jacket(t *testing.T) *catalog.Product {
	products := mainCatalog(t).Search(catalog.Query{Text: "jackets"}).Products
	return products[slices.IndexFunc(products, func(p *catalog.Product) bool { return len(p.Options) == 2 })]
}

// play makes operations that must be accepted, written "op" or "op=typed text".
func play(t *testing.T, s Session, moves ...string) Session {
	t.Helper()
	for _, move := range moves {
		op, text, _ := strings.Cut(move, "=")
		s = s.Do(ParseOp(op), text)
		require.False(t, s.Last().Refused, move)
	}
	return s
}

func atProduct(t *testing.T, setup Setup, p *catalog.Product) Session {
	return play(t, Start(mainCatalog(t), setup), "go:search", "search="+p.Title, "open:"+p.SKU)
}

func TestCheckoutOfTheCart(t *testing.T) {
	p := jacket(t)
	variant := catalog.Variant(p.Options[0].Values[1], "L")
	s := atProduct(t, Setup{Promos: []Promo{{Code: "SAVE10", Percent: 10}}}, p)
	s = play(t, s, "pick:"+p.Options[0].Values[1]+"/S", "pick:"+variant, "qty:3", "add", "go:cart", "checkout", "ship:express", "promo= save10 ", "order")

	subtotal := 3 * p.Price
	require.Len(t, s.NewOrders(), 1)
	assert.Equal(t, Quote{
		Lines: []Line{{p.SKU, variant, 3}}, Subtotal: subtotal, Promo: "SAVE10", Discount: subtotal / 10,
		Shipping: Express, ShippingCost: 999, Total: subtotal - subtotal/10 + 999,
	}, s.Last().Order.Quote)
	assert.Empty(t, s.State.Cart)
	assert.Equal(t, Standard, s.State.Shipping)
	assert.Empty(t, s.State.Promo)
	assert.True(t, s.Do(Op{Verb: PlaceOrder}, "").Last().Refused, "a second tap orders nothing")
	assert.Equal(t, Home, play(t, s, "back").State.Page.Screen)
}

func TestBuyNowLeavesTheCartAlone(t *testing.T) {
	p, other := jacket(t), mainCatalog(t).Products[0]
	cart := []Line{{other.SKU, other.DefaultVariant(), 2}}
	s := play(t, atProduct(t, Setup{Cart: cart}, p), "buy")
	assert.Equal(t, cart, play(t, s, "go:cart", "checkout").Quote().Lines, "an abandoned Buy Now is forgotten")
	s = play(t, s, "order")
	assert.Equal(t, []Line{{p.SKU, p.DefaultVariant(), 1}}, s.Last().Order.Lines)
	assert.Equal(t, cart, s.State.Cart)
}

func TestOnlyTypedSearchesAreHistory(t *testing.T) {
	s := Start(mainCatalog(t), Setup{Suggestions: []string{"kettles"}})
	s = play(t, s, "browse:Audio", "go:search", "suggest:kettles", "go:search", "search= \t", "search= red\x00\n tent ", "go:search", "recall:red tent")
	assert.Equal(t, []string{"red tent"}, s.State.Searches)
	assert.Empty(t, play(t, s, "go:search", "suggest:kettles=tents").Last().Text, "a button has no text to send")
	assert.True(t, play(t, s, "go:search").Do(Op{Verb: Submit}, strings.Repeat("😀", 101)).Last().Refused)
}

func TestOutOfStockCannotBeBought(t *testing.T) {
	p := jacket(t)
	s := atProduct(t, Setup{Stock: StockMask{Out: []string{p.SKU}}}, p)
	assert.True(t, s.Do(Op{Verb: Add}, "").Last().Refused)
	assert.True(t, s.Do(Op{Verb: BuyNow}, "").Last().Refused)
	assert.True(t, play(t, s, "back").Do(Op{QuickAdd, p.SKU}, "").Last().Refused)
	assert.Equal(t, []string{p.SKU}, play(t, s, "wish:"+p.SKU).State.Wishlist)
}

func TestAnAddBeyondALimitAddsNothing(t *testing.T) {
	p := jacket(t)
	s := play(t, atProduct(t, Setup{}, p), "qty:4", "add", "add", "add")
	assert.Equal(t, 8, s.State.Cart[0].Quantity)
	assert.Nil(t, s.Last().Added)
	assert.True(t, s.State.Notice.Problem)

	var full Setup
	for _, other := range mainCatalog(t).Products[:MaxLines] {
		full.Cart, full.Wishlist = append(full.Cart, Line{other.SKU, other.DefaultVariant(), 1}), append(full.Wishlist, other.SKU)
	}
	s = play(t, atProduct(t, full, p), "add", "wish:"+p.SKU)
	assert.Equal(t, full.Cart, s.State.Cart)
	assert.Equal(t, full.Wishlist, s.State.Wishlist)
}

func TestEditingTheCart(t *testing.T) {
	p := jacket(t)
	line := Line{p.SKU, p.DefaultVariant(), 1}
	key := LineKey(line)
	s := play(t, Start(mainCatalog(t), Setup{Cart: []Line{line}}), "go:cart", "more:"+key, "more:"+key, "less:"+key)
	assert.Equal(t, 2, s.State.Cart[0].Quantity)
	s = play(t, s, "remove:"+key)
	assert.Empty(t, s.State.Cart)
	assert.True(t, s.Do(Op{Verb: StartCheckout}, "").Last().Refused)
}

func TestPromoConditions(t *testing.T) {
	p := jacket(t)
	line := Line{p.SKU, p.DefaultVariant(), 2}
	s := play(t, Start(mainCatalog(t), Setup{Cart: []Line{line}, Promos: []Promo{
		{Code: "TWO", Amount: 500, MinSubtotal: 2 * p.Price}, {Code: "OLD", Percent: 5, Expired: true},
		{Code: "PETS", Percent: 5, Category: "Pets"}, {Code: "ALL", Amount: 9_999_999},
	}}), "go:cart", "checkout", "promo=two")
	for code, why := range map[string]string{"OLD": "OLD has expired", "PETS": "PETS is only for Pets", "?": "That promo code is not valid"} {
		tried := play(t, s, "promo="+code)
		assert.Equal(t, Notice{why, true}, tried.State.Notice)
		assert.Equal(t, "TWO", tried.Quote().Promo)
	}
	assert.Zero(t, play(t, s, "promo=ALL").Quote().Total, "a discount never exceeds the goods")
	assert.Zero(t, play(t, s, "unpromo").Quote().Discount)
	assert.Zero(t, play(t, s, "back", "less:"+LineKey(line), "checkout", "order").Last().Order.Discount, "the order no longer qualifies")
	assert.True(t, s.Do(Op{ApplyPromo, "ALL"}, "").Last().Refused, "an unlisted code has no button")
}

func TestStandardShippingIsFreeFromTheThreshold(t *testing.T) {
	assert.Equal(t, []catalog.Cents{499, 0, 1999}, []catalog.Cents{Standard.Cost(3499), Standard.Cost(3500), Overnight.Cost(3500)})
}

func TestConfirmationStatesWhatItBinds(t *testing.T) {
	p := jacket(t)
	s := atProduct(t, Setup{Promos: []Promo{{Code: "FIVE", Amount: 500}}}, p).Turn(wire.TurnConfirm, "")
	assert.Contains(t, s.Confirmation(s.Last()), "nothing to confirm")

	s = play(t, s, "buy", "ship:overnight", "promo=FIVE").Turn(wire.TurnConfirm, "May I?")
	for _, fact := range []string{"1 x " + p.Title + " (" + p.DefaultVariant() + ")", "overnight shipping ($19.99)", "FIVE", "total " + (p.Price + 1499).String(), "turns 3 to 5"} {
		assert.Contains(t, s.Confirmation(s.Last()), fact)
	}
	assert.True(t, s.Last().Confirmed.Equal(play(t, s, "order").Last().Order.Quote))
	assert.False(t, s.Last().Confirmed.Equal(play(t, s, "ship:express", "order").Last().Order.Quote))
}

func TestPopupHidesItsScreenOnce(t *testing.T) {
	s := play(t, Start(mainCatalog(t), Setup{Look: Look{Popup: Results}}), "browse:Audio")
	assert.Zero(t, s.Last().Served)
	assert.Equal(t, []Op{{Verb: Dismiss}}, s.Offered())
	s = play(t, s, "dismiss")
	assert.Len(t, s.Last().Served.SKUs, PageSize)
	assert.False(t, play(t, s, "back", "browse:Pets").State.Popup)
}

func TestBackRestoresRefinedResults(t *testing.T) {
	results := play(t, Start(mainCatalog(t), Setup{}), "go:search", "search=tents", "sort:price_low", "prime", "rating:40", "max=300", "page:1")
	assert.Equal(t, catalog.Query{Text: "tents", Sort: catalog.PriceLow, Filter: catalog.Filter{Prime: true, MinRating: 40, MaxPrice: 30000}}, results.State.Page.Query)
	assert.Equal(t, results.State.Shown, play(t, results, "open:"+results.State.Shown.SKUs[0], "go:cart", "go:cart", "back", "back").State.Shown)
	assert.Equal(t, Home, play(t, results, "back").State.Page.Screen)
	assert.Equal(t, results.State.Page, play(t, results, "min=cheap").State.Page)
	assert.Equal(t, Page{Screen: Results, Query: catalog.Query{Text: "tents"}}, play(t, results, "sort:price_low", "clear").State.Page)
}

func TestPricesAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]catalog.Cents{"": 0, "25": 2500, "$ 49.9": 4990, "$1,299.00": 129900, "50 dollars": 5000, ".5": 50, "USD 7.": 700} {
		got, understood := parseDollars(text)
		assert.True(t, understood && got == want, "%q gave %s", text, got)
	}
	for _, text := range []string{"49,99", "-5", "1e3", "1.999", "10-20", "99999999999999999999"} {
		_, understood := parseDollars(text)
		assert.False(t, understood, text)
	}
}

func TestValidateNamesTheField(t *testing.T) {
	p := jacket(t)
	line := Line{p.SKU, p.DefaultVariant(), 1}
	for want, setup := range map[string]Setup{
		"cart: the catalog has no SKU":     {Cart: []Line{{"CP-0", "", 1}}},
		"has no variant":                   {Cart: []Line{{p.SKU, "", 1}}},
		"is not from 1 to 10":              {Cart: []Line{{p.SKU, line.Variant, 11}}},
		"is listed twice":                  {Cart: []Line{line, line}},
		"list it in stock.in":              {Cart: []Line{line}, Stock: StockMask{Percent: 100}},
		"wishlist:":                        {Wishlist: []string{"CP-0"}},
		"past_orders:":                     {PastOrders: [][]Line{{}}},
		"capitals and digits":              {Promos: []Promo{{Code: "lower", Percent: 1}}},
		"either a percent up to 100 or an": {Promos: []Promo{{Code: "A", Percent: 1, Amount: 1}}},
		"unknown category":                 {Promos: []Promo{{Code: "A", Percent: 1, Category: "Cars"}}},
		"stock.percent":                    {Stock: StockMask{Percent: 101}},
		"look.theme":                       {Look: Look{Theme: "neon"}},
		"look.font_scale":                  {Look: Look{FontScale: 200}},
		"look.popup":                       {Look: Look{Popup: Checkout}},
	} {
		assert.ErrorContains(t, setup.Validate(mainCatalog(t)), want)
	}
}
