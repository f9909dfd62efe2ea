package tasks

import (
	"reflect"
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// Feed is what a goal of an errand takes from the result of an earlier one.
type Feed string

// The feeds. Each fills in one field of an item, which must be left out.
const (
	FeedProduct  Feed = "product"
	FeedBrand    Feed = "brand"
	FeedColor    Feed = "color"
	FeedQuantity Feed = "quantity"
	// These three take the earlier product's price or rating for a band.
	FeedMaxPrice  Feed = "max_price"
	FeedMinPrice  Feed = "min_price"
	FeedMinRating Feed = "min_rating"
	// FeedRefund takes what a return or a cancellation pays back for the item's MaxPrice.
	FeedRefund Feed = "refund"
)

func feeds() []Feed {
	return []Feed{FeedProduct, FeedBrand, FeedColor, FeedQuantity, FeedMaxPrice, FeedMinPrice, FeedMinRating, FeedRefund}
}

// result is what a part leads to. A field is zero where the part does not settle it.
type result struct {
	product *catalog.Product
	// isReturned means that the product goes back, so that no offer of it is seen.
	isReturned bool
	color      string
	quantity   int
	refund     catalog.Cents
}

func (s Spec) result(c *catalog.Catalog) (r result) {
	s = s.resolved()
	var line shop.Line
	switch requests, targets := s.Solution.Requests, s.Solution.Targets; {
	case len(requests) == 1:
		request := requests[0]
		r.refund = shop.Start(c, s.Setup).Refunded(request)
		if request.Kind == shop.Return {
			lines := s.pastOrder(c, request.Order).Lines
			line, r.isReturned = lines[shop.FindLine(lines, request.SKU, request.Variant)], true
		}
	case len(requests) == 0 && len(targets) == 1 && !targets[0].Any && len(targets[0].Also) == 0 && !s.Kind.Traits().ScoresCost:
		line = shop.Line{SKU: targets[0].SKU, Variant: s.Goal.Items[0].Variant, Quantity: s.Goal.Items[0].Quantity}
	}
	if r.product = c.Product(line.SKU); r.product == nil {
		return r
	}
	if s.Setup.Pack(line.SKU) == 1 { // Otherwise "as many" could count packs or pieces.
		r.quantity = line.Quantity
	}
	if line.Variant != "" && hasColors(r.product) {
		r.color = catalog.VariantValues(line.Variant)[0]
	}
	return r
}

func hasColors(p *catalog.Product) bool { return len(p.Options) > 0 && p.Options[0].Name == "Color" }

func (r result) isOffer() bool { return r.product != nil && !r.isReturned }

// feedDef is all that is particular to one feed.
type feedDef struct {
	// gives reports whether a result has what is taken, and fill puts that into an item.
	gives func(result) bool
	fill  func(*Item, result)
	// leaveOut makes an item one that can take it: it clears the field that is filled in.
	leaveOut func(*Item)
	// describes means that the item must have a query.
	describes bool

	// kinds are those that the generator feeds so, and suits the products that it draws them around.
	kinds []Kind
	suits func(*catalog.Product, result) bool
}

func (f Feed) def() feedDef {
	switch f {
	case FeedProduct:
		return feedDef{
			gives: result.isOffer, fill: func(it *Item, r result) { it.Product = r.product.Title },
			leaveOut: func(it *Item) { it.Product, it.Variant = "", "" },
			kinds:    []Kind{Lookup, ExactCart, Checkout}, suits: func(p *catalog.Product, r result) bool { return p == r.product },
		}
	case FeedBrand:
		return feedDef{
			gives: func(r result) bool { return r.product != nil }, fill: func(it *Item, r result) { it.Query = r.product.Brand + " " + it.Query },
			leaveOut: func(*Item) {}, describes: true,
			kinds: []Kind{CheapestQty, Superlative, CompareSwap}, suits: func(p *catalog.Product, r result) bool { return p.Brand == r.product.Brand },
		}
	case FeedColor:
		return feedDef{
			gives: func(r result) bool { return r.color != "" }, fill: func(it *Item, r result) { it.Variant = r.color },
			leaveOut: func(it *Item) { it.Variant = "" },
			kinds:    []Kind{ExactCart}, suits: func(p *catalog.Product, r result) bool {
				return len(p.Options) == 1 && slices.Index(p.Options[0].Values, r.color) > 0 // The first is had without choosing.
			},
		}
	case FeedQuantity:
		return feedDef{
			gives: func(r result) bool { return r.quantity > 0 }, fill: func(it *Item, r result) { it.Quantity = r.quantity },
			leaveOut: func(it *Item) { it.Quantity = 0 },
			kinds:    []Kind{ExactCart, CheapestQty}, suits: func(_ *catalog.Product, r result) bool { return r.quantity > 1 },
		}
	default:
		return f.band()
	}
}

func (f Feed) band() feedDef {
	def := feedDef{gives: result.isOffer, describes: true}
	// A product near the bound makes it likely that its rivals lie on both sides.
	isJustUnder := func(low, high catalog.Cents) bool { return low <= high && 4*low >= 3*high }
	switch f {
	case FeedMinRating:
		def.fill, def.leaveOut = func(it *Item, r result) { it.MinRating = Stars(r.product.Rating) / 10 }, func(it *Item) { it.MinRating = 0 }
		def.kinds = []Kind{CheapestQty, Superlative, FilterAdd}
		def.suits = func(p *catalog.Product, r result) bool { return r.product.Rating >= 38 && p.Rating >= r.product.Rating }
	case FeedMinPrice:
		def.fill, def.leaveOut = func(it *Item, r result) { it.MinPrice = Dollars(r.product.Price) / 100 }, func(it *Item) { it.MinPrice = 0 }
		def.kinds = []Kind{CheapestQty}
		def.suits = func(p *catalog.Product, r result) bool { return isJustUnder(r.product.Price, p.Price) }
	case FeedMaxPrice:
		def.fill, def.leaveOut = func(it *Item, r result) { it.MaxPrice = Dollars(r.product.Price) / 100 }, func(it *Item) { it.MaxPrice = 0 }
		def.kinds = []Kind{Superlative, CompareSwap, FilterAdd}
		def.suits = func(p *catalog.Product, r result) bool { return isJustUnder(p.Price, r.product.Price) }
	default:
		def.gives = func(r result) bool { return r.refund > 0 }
		def.fill, def.leaveOut = func(it *Item, r result) { it.MaxPrice = Dollars(r.refund) / 100 }, func(it *Item) { it.MaxPrice = 0 }
		def.kinds = []Kind{Superlative, CompareSwap, FilterAdd}
		def.suits = func(p *catalog.Product, r result) bool { return isJustUnder(p.Price, r.refund) }
	}
	return def
}

// fed returns the goal with what it takes filled in.
func (g Subgoal) fed(r result) (Goal, error) {
	def, it := g.Takes.def(), g.Items[0]
	def.leaveOut(&it)
	switch {
	case !reflect.DeepEqual(it, g.Items[0]):
		return Goal{}, reject("takes", "the item says what it is to take from goal %d; leave that out", g.From)
	case def.describes && it.Query == "", g.Kind().Traits().SoftBudget, g.Kind().Traits().AdjustsLine:
		return Goal{}, reject("takes", "this goal cannot take a %s", g.Takes)
	case !def.gives(r):
		return Goal{}, reject("from", "goal %d does not lead to one clear %s", g.From, g.Takes)
	}
	def.fill(&it, r)
	g.Items = []Item{it}
	return g.Goal, nil
}
