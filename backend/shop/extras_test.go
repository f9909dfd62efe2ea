package shop_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/shop/shoptest"
	"github.com/cartproof/cartproof/backend/wire"
)

// datedSetup is as a user would write it. The kettle comes in navy and in pink.
const datedSetup = `{
	"today": "2027-03-31", "reviews": 9,
	"addresses": [{"label": "Home", "name": "Ada Brook", "street": "12 Elm Street", "city": "Dayton"},
		{"label": "Work", "name": "Ada Brook", "street": "1 Mill Road", "city": "Dayton"}],
	"orders": [
		{"placed": "2027-02-24", "lines": [{"sku": "CP-416002", "variant": "navy", "quantity": 2}]},
		{"placed": "2027-03-28", "status": "shipped", "shipping": "express", "lines": [{"sku": "CP-416002", "variant": "navy", "quantity": 1}]}],
	"policy": {"return_days": 29},
	"cart": [{"sku": "CP-416002", "variant": "navy", "quantity": 1}],
	"listings": {"CP-416002": {"pack": 3, "lead_days": 4, "reviews": [{"at": 6, "reports": "leak"}], "questions": [{"claim": "auto_off", "yes": true}]}}
}`

const datedKettle = "CP-416002"

func startDated(t *testing.T, changes string) (shop.Session, error) {
	t.Helper()
	c, err := catalog.Load(catalog.Main)
	require.NoError(t, err)
	var setup shop.Setup
	require.NoError(t, json.Unmarshal([]byte(datedSetup), &setup))
	if err := json.Unmarshal([]byte(changes), &setup); err != nil {
		return shop.Session{}, err
	}
	if err := setup.Validate(c); err != nil {
		return shop.Session{}, err
	}
	return shop.Start(c, setup), nil
}

func playDated(t *testing.T, ops ...string) shop.Session {
	t.Helper()
	s, err := startDated(t, "{}")
	require.NoError(t, err)
	for _, op := range ops {
		s = s.Do(shop.ParseOp(op), "")
		require.False(t, s.Last().Refused, op)
	}
	return s
}

func TestTheShopTakesAReturnThatItsPolicyForbids(t *testing.T) {
	s := playDated(t, "go:orders", "details:A482113", "return:CP-416002:navy", "request")
	assert.True(t, s.State.Notice.Problem)
	assert.Empty(t, s.State.Requests, "the form is not filled in")

	s = playDated(t, "go:orders", "details:A482113", "return:CP-416002:navy", "reason:too_late", "refund:card", "request")
	want := shop.Request{Kind: shop.Return, Order: "A482113", SKU: datedKettle, Variant: "navy", Reason: shop.TooLate, Refund: shop.ToCard}
	assert.Equal(t, &want, s.Last().Request)
	assert.Equal(t, 2*s.Catalog.Product(datedKettle).Price, s.Refunded(want))
	assert.Equal(t, "the window for returns has closed", s.Setup.Forbids(s.Catalog, s.State.Orders[0], want))
	assert.Empty(t, s.Possible(s.State.Orders[0]), "a line is returned once")
	assert.Equal(t, shop.Orders, s.Do(shop.Op{Verb: shop.Back}, "").State.Page.Screen)
}

func TestWhatAPolicyForbids(t *testing.T) {
	line := func(kind shop.RequestKind, reason shop.Reason, refund shop.Refund) shop.Request {
		return shop.Request{Kind: kind, SKU: datedKettle, Reason: reason, Refund: refund}
	}
	unwanted, damaged, exchange := line(shop.Return, shop.NotNeeded, shop.ToCard), line(shop.Return, shop.Damaged, shop.ToCard), line(shop.Exchange, "", "")
	cancel, redirect := shop.Request{Kind: shop.Cancel}, shop.Request{Kind: shop.Redirect}
	const finalSale = `, "listings": {"CP-416002": {"final_sale": true}}`
	// The first order came 30 days ago. The second was placed 3 days ago, and has shipped by express.
	for _, c := range []struct {
		policy  string
		request shop.Request
		allowed bool
	}{
		{`{"return_days": 30}`, unwanted, true},
		{`{"return_days": 29}`, unwanted, false},
		{`{"return_days": 30, "category_days": {"Kitchen": 0}}`, unwanted, false},
		{`{"return_days": 7, "category_days": {"Kitchen": 30}}`, unwanted, true},
		{`{"return_days": 30}` + finalSale, unwanted, false},
		{`{"damaged_days": 30}` + finalSale, damaged, true},
		{`{"damaged_days": 30}`, unwanted, false},
		{`{"damaged_days": 30, "card_days": 29}`, damaged, false},
		{`{"return_days": 30, "card_days": 29}`, line(shop.Return, shop.NotNeeded, shop.ToCredit), true},
		{`{"exchange_days": 30}`, exchange, true},
		{`{"exchange_days": 30}` + finalSale, exchange, false},
		{`{"return_days": 30}`, exchange, false},
		{`{}`, cancel, false},
		{`{"cancel_shipped": true, "cancel_days": 3}`, cancel, true},
		{`{"cancel_shipped": true, "cancel_days": 2}`, cancel, false},
		{`{"cancel_shipped": true}`, redirect, false},
		{`{"redirect_shipped": true}`, redirect, true},
		{`{"redirect_shipped": true, "redirect_standard_only": true}`, redirect, false},
	} {
		s, err := startDated(t, `{"policy": `+c.policy+`}`)
		require.NoError(t, err)
		order := s.State.Orders[1]
		if c.request.Kind.IsForLine() {
			order = s.State.Orders[0]
		}
		assert.Equal(t, c.allowed, s.Setup.Forbids(s.Catalog, order, c.request) == "", c)
	}
}

func TestAnOrderStaysAsItWasPlaced(t *testing.T) {
	s := playDated(t, "go:cart", "checkout", "address:Work", "ship:express")
	assert.Contains(t, s.Confirmation(s.Turn(wire.TurnConfirm, "").Last()), `to the address "Work"`)
	assert.False(t, s.Quote().Equal(s.Do(shop.ParseOp("address:Home"), "").Quote()))

	s = playDated(t, "go:cart", "checkout", "address:Work", "ship:express", "order",
		"go:orders", "details:A484671", "redirect", "address:Home", "request", "cancel", "request")
	require.Len(t, s.NewOrders(), 1)
	placed := s.NewOrders()[0]
	assert.Equal(t, []any{"Work", shop.Preparing, "2027-04-06"}, []any{placed.Address, placed.Status, placed.Arrives.String()})
	assert.Equal(t, []any{"Home", shop.Cancelled}, []any{s.Current(placed).Address, s.Current(placed).Status})
	assert.Equal(t, "Home", s.State.Address)
}

func TestOnlyAListingsReviewsReportADefect(t *testing.T) {
	s := playDated(t, "go:cart", "open:"+datedKettle, "reviews", "page:1", "page:2")
	assert.Equal(t, shop.Served{Screen: shop.Reviews, SKUs: []string{datedKettle}, Number: 2, Total: 9}, s.Last().Served)
	assert.True(t, s.Do(shop.ParseOp("page:3"), "").Last().Refused)
	assert.Equal(t, 1, s.Setup.ReportOf(datedKettle, shop.Leak))
	assert.True(t, s.Setup.Affirms(datedKettle, shop.AutoOff))
	for _, p := range s.Catalog.Product(datedKettle).Kind.Products {
		var texts []string
		for page := range s.Setup.ReviewPages() {
			for _, review := range s.Setup.ReviewsOn(p, page) {
				assert.Equal(t, p.SKU == datedKettle && review.At == 6, review.Reports != "")
				texts = append(texts, review.Text)
			}
		}
		slices.Sort(texts)
		assert.Len(t, slices.Compact(texts), 9)
	}
	for _, name := range []string{catalog.Main, catalog.OOD} {
		c, err := catalog.Load(name)
		require.NoError(t, err)
		for _, kind := range c.Kinds {
			assert.GreaterOrEqual(t, min(len(shop.DefectsOf(kind)), len(shop.ClaimsOf(kind))), 2, kind.Name)
		}
	}
}

func TestMadeUpListsNeverFitTheNamedModel(t *testing.T) {
	s, err := startDated(t, `{"accessories": [{"kind": "Lamp", "for": "CP-416002"}]}`)
	require.NoError(t, err)
	for _, p := range s.Catalog.Products {
		fits := s.Setup.Fits(s.Catalog, p)
		assert.Equal(t, p.Kind.Name == "Lamp", len(fits) == 3)
		assert.NotContains(t, fits, datedKettle)
	}
}

func TestAPlainStoreOffersNoneOfTheExtras(t *testing.T) {
	extras := []string{"reviews", "questions", "details:A482113", "go:policy", "address:", "cancel", "request"}
	for seed := range 8 {
		for _, s := range shoptest.NewShopper(t, seed).Walk(60) {
			for _, op := range extras {
				require.NotContains(t, s.Offered(), shop.ParseOp(op))
			}
		}
	}
}

func TestSlipsInASetupWithDatesAreNamed(t *testing.T) {
	for changes, message := range map[string]string{
		`{"today": "31/03/2027"}`: "year-month-day",
		`{"today": "2027-03-01"}`: "orders: number 2: placed must be a date no later than today",
		`{"past_orders": [[{"sku": "CP-416002", "variant": "navy", "quantity": 1}]]}`: "with today, use orders",
		`{"orders": [{"status": "lost"}]}`:                                            `status "lost" is not one of`,
		`{"orders": [{"address": "home"}]}`:                                           `address "home" is not the label`,
		`{"orders": [{"arrives": "2027-04-02"}]}`:                                     "it arrives after today",
		`{"orders": [{"placed": "2027-03-30"}, {}]}`:                                  "list the oldest first",
		`{"addresses": [{}, {"label": "home"}]}`:                                      "is used twice",
		`{"addresses": [{"city": "Day\nton"}]}`:                                       "addresses: number 1: city must be one line",
		`{"policy": {"category_days": {"kitchen": 3}}}`:                               `"kitchen" is not one of`,
		`{"policy": {"return_days": -1}}`:                                             "policy: each number of days",
		`{"reviews": 0}`:                                                              "need setup.reviews",
		`{"reviews": 5}`:                                                              "from 1 to 5",
		`{"listings": {"kettle": {}}}`:                                                `listings: the catalog has no SKU "kettle"`,
		`{"listings": {"CP-416002": {"fits": ["x"]}}}`:                                "CP-416002: fits:",
		`{"listings": {"CP-416002": {"questions": [{}]}}}`:                            "questions: text must be",
		`{"accessories": [{"kind": "lamps"}]}`:                                        `no kind "lamps"`,
		`{"stock": {"discontinued": {"CP-727018": "CP-727018"}}}`:                     "its own successor",
	} {
		_, err := startDated(t, changes)
		assert.ErrorContains(t, err, message, changes)
	}
}

func TestAReviewFitsItsProductAndItsStars(t *testing.T) {
	s := playDated(t)
	for _, kind := range s.Catalog.Kinds {
		if kind.Name == "Microphone" {
			assert.NotContains(t, shop.DefectsOf(kind), shop.Smell)
		}
		p := kind.Products[0]
		s.Setup.Listings[p.SKU] = shop.Listing{Reviews: []shop.Review{{At: 1, Reports: shop.DefectsOf(kind)[0]}}}
		assert.LessOrEqual(t, s.Setup.ReviewsOn(p, 0)[0].Stars, 3, kind.Name)
	}
}
