package tasks

import (
	"reflect"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// Feed is what a goal of an errand takes from the result of an earlier one.
type Feed string

// The feeds. Each fills in one field, which must be left out.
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
	// FeedWorksWith takes the earlier product for the one that the item must work with.
	FeedWorksWith Feed = "works_with"
)

func feeds() []Feed {
	return []Feed{FeedProduct, FeedBrand, FeedColor, FeedQuantity, FeedMaxPrice, FeedMinPrice, FeedMinRating, FeedRefund, FeedWorksWith}
}

// result is what a part leads to. A field is zero where the part does not settle it.
type result struct {
	product *catalog.Product
	// isReturned means that the product goes back, so that no offer of it is seen.
	isReturned bool
	// isPack means that it comes in packs, so that its price or its quantity could be read in two ways.
	isPack   bool
	color    string
	quantity int
	refund   catalog.Cents
}

// purchaseOf returns the index of the one purchase with that What, or -1.
func (g *Goal) purchaseOf(what string) int {
	all, isMeant := g.purchases(), func(b *Purchase) bool { return strings.EqualFold(b.What, what) }
	i := slices.IndexFunc(all, isMeant)
	if i >= 0 && slices.ContainsFunc(all[i+1:], isMeant) {
		return -1
	}
	return i
}

// WordsForResult returns the errand's own words for the product that one of its goals takes from another.
func (g *Goal) WordsForResult(taker Subgoal) string {
	source := g.Goals[taker.From-1]
	switch purchases := source.purchases(); {
	case source.Takes == FeedProduct:
		return g.WordsForResult(source)
	case len(source.Items) > 0 && source.Items[0].Bought == nil:
		return source.Items[0].Product + source.Items[0].Query
	case len(purchases) > 0:
		return purchases[max(0, source.purchaseOf(taker.Of))].What
	default:
		return ""
	}
}

// result returns what the part leads to: for the purchase with that What, or else for its only item or change.
func (s Spec) result(c *catalog.Catalog, of string) (r result) {
	i, changes := s.Goal.purchaseOf(of), s.Goal.Changes
	s = s.resolved()
	if len(changes)+len(s.Goal.Items) == 1 {
		i = 0
	}
	var line shop.Line
	switch {
	case i < 0 || s.Kind.Traits().ScoresCost:
	case len(changes) > 0:
		found, _ := changes[i].Bought.find(c, &s.Setup, "") // Solving has found it.
		at := slices.IndexFunc(s.Solution.Requests, func(r shop.Request) bool {
			return r.Order == found.order.ID && (r.SKU == "" || r.SKU == found.SKU && r.Variant == found.Variant)
		})
		if at < 0 || changes[i].Optional {
			return r
		}
		request := s.Solution.Requests[at]
		if r.refund = shop.Start(c, s.Setup).Refunded(request); request.Kind == shop.Return {
			line, r.isReturned = found.Line, true
		}
	case !s.Solution.Targets[i].Any && len(s.Solution.Targets[i].Also) == 0:
		line = shop.Line{SKU: s.Solution.Targets[i].SKU, Variant: s.Goal.Items[i].Variant, Quantity: s.Goal.Items[i].Quantity}
	}
	if r.product = c.Product(line.SKU); r.product == nil {
		return r
	}
	if r.isPack = s.Setup.Pack(line.SKU) > 1; !r.isPack {
		r.quantity = line.Quantity
	}
	if line.Variant != "" && hasColor(r.product) {
		r.color = catalog.VariantValues(line.Variant)[0]
	}
	return r
}

func (r result) isOffer() bool { return r.product != nil && !r.isReturned }

func (r result) hasOnePrice() bool { return r.isOffer() && !r.isPack }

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
	case FeedWorksWith:
		return feedDef{
			gives: result.isOffer, fill: func(*Item, result) {}, leaveOut: func(*Item) {}, describes: true,
			kinds: []Kind{Research}, suits: func(p *catalog.Product, r result) bool {
				return slices.Contains(shop.HostKinds(p.Kind.Name), r.product.Kind.Name)
			},
		}
	default:
		return f.band()
	}
}

func (f Feed) band() feedDef {
	def := feedDef{gives: result.hasOnePrice, describes: true}
	// A product near the bound makes it likely that its rivals lie on both sides.
	isJustUnder := func(low, high catalog.Cents) bool { return low <= high && 4*low >= 3*high }
	switch f {
	case FeedMinRating:
		def.gives = result.isOffer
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
	case !reflect.DeepEqual(it, g.Items[0]), g.Takes == FeedWorksWith && g.Owns != nil:
		return Goal{}, reject("takes", "it says what it is to take from goal %d; leave that out", g.From)
	case def.describes && it.Query == "", g.Kind().Traits().SoftBudget, g.Kind().Traits().AdjustsLine:
		return Goal{}, reject("takes", "this goal cannot take a %s", g.Takes)
	case !def.gives(r), r.isPack && g.Ask == AskPrice:
		return Goal{}, reject("from", "goal %d does not lead to one clear %s", g.From, g.Takes)
	}
	def.fill(&it, r)
	if g.Items = []Item{it}; g.Takes == FeedWorksWith {
		g.Owns = &Owned{Product: r.product.Title}
	}
	return g.Goal, nil
}
