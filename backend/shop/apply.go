package shop

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/cartproof/cartproof/backend/catalog"
)

// maxTrail is how many pages Back remembers. Beyond them it leads Home.
const maxTrail = 16

// apply carries out an operation that is on offer, so its argument is sound.
func (s *Session) apply(event *Event) {
	state, arg := &s.State, event.Op.Arg
	if (event.Op.Verb == Add || event.Op.Verb == BuyNow) && !state.pickQuantity(event.Text) {
		return
	}
	switch event.Op.Verb {
	case Dismiss:
		s.dismiss(event.Op)
	case Back:
		state.back()
	case Go:
		state.visit(Page{Screen: Screen(arg)})
	case Submit:
		state.search(event.Text)
	case Suggest, Recall, Browse:
		state.visit(Page{Screen: Results, Query: catalog.Query{Text: arg}})
	case SortBy, FilterPrime, FilterRating, FilterMin, FilterMax, ClearFilters:
		state.refine(event.Op, event.Text)
	case TurnPage:
		state.Page.Number = number(arg)
	case Open:
		state.visit(Page{Screen: Product, Pick: s.one(arg)})
	case Select:
		state.Page.Pick.Variant = arg
	case Quantity:
		state.pickQuantity(cmp.Or(arg, event.Text))
	case QuickAdd:
		event.Added = state.add(s.one(arg))
	case Add:
		event.Added = state.add(state.Page.Pick)
	case BuyNow:
		pick := state.Page.Pick
		event.Added = &pick
		state.visit(Page{Screen: Checkout, Pick: pick})
	case Wish:
		state.wish(arg)
	case Increase:
		state.changeQuantity(state.lineAt(arg), 1)
	case Decrease:
		state.changeQuantity(state.lineAt(arg), -1)
	case Recount:
		event.Recounted = state.recount(event.Op, event.Text)
	case Remove:
		state.Cart, state.Notice = without(state.Cart, state.lineAt(arg)), Notice{Text: "Removed from your cart"}
	case StartCheckout:
		state.visit(Page{Screen: Checkout})
	case Ship:
		state.Shipping = Shipping(arg)
	case ApplyPromo:
		s.applyPromo(cmp.Or(arg, event.Text))
	case RemovePromo:
		state.Promo, state.Notice = "", Notice{Text: "Promo code removed"}
	case PlaceOrder:
		event.Order = s.placeOrder()
	default:
		s.applyExtra(event)
	}
}

func number(offered string) int {
	n, _ := strconv.Atoi(offered) // Offered wrote it.
	return n
}

func (s *Session) one(sku string) Line {
	return Line{SKU: sku, Variant: s.Catalog.Product(sku).DefaultVariant(), Quantity: 1}
}

func (st *State) complain(format string, args ...any) {
	st.Notice = Notice{Text: fmt.Sprintf(format, args...), Problem: true}
}

// visit opens a page. Back never returns to a checkout, whose cart may be gone,
// nor to the search field, a receipt or a form.
func (st *State) visit(page Page) {
	switch from := st.Page; {
	case page.Screen == Home:
		st.Trail = nil
	case page != from && from.Screen != Search && from.Screen != Checkout && from.Screen != Placed && from.Screen != RequestForm:
		st.Trail = with(st.Trail[max(0, len(st.Trail)+1-maxTrail):], from)
	}
	if last := len(st.Trail) - 1; last >= 0 && st.Trail[last] == page {
		st.Trail = st.Trail[:last]
	}
	st.Page = page
}

func (st *State) back() {
	st.Page = Page{Screen: Home}
	if last := len(st.Trail) - 1; last >= 0 {
		st.Page, st.Trail = st.Trail[last], st.Trail[:last]
	}
}

func (st *State) search(text string) {
	if text == "" {
		st.complain("Type what you are looking for")
		return
	}
	st.Searches = with(st.Searches, text)
	st.visit(Page{Screen: Results, Query: catalog.Query{Text: text}})
}

// add returns the line, or nil if the cart has no room for all of it.
func (st *State) add(line Line) *Line {
	switch i := FindLine(st.Cart, line.SKU, line.Variant); {
	case i < 0 && len(st.Cart) == MaxLines:
		st.complain("Not added: the cart holds %d different items at most", MaxLines)
		return nil
	case i < 0:
		st.Cart = with(st.Cart, line)
	case st.Cart[i].Quantity+line.Quantity > MaxQuantity:
		st.complain("Not added: the limit is %d of each item", MaxQuantity)
		return nil
	default:
		st.changeQuantity(i, line.Quantity)
	}
	st.Notice = Notice{Text: Named(fmt.Sprintf("Added %d to your cart", line.Quantity), line.Variant)}
	return &line
}

func (st *State) changeQuantity(i, by int) {
	st.Cart = slices.Clone(st.Cart)
	st.Cart[i].Quantity += by
}

func (st *State) lineAt(key string) int {
	return slices.IndexFunc(st.Cart, func(line Line) bool { return LineKey(line) == key })
}

func (st *State) wish(sku string) {
	switch i := slices.Index(st.Wishlist, sku); {
	case i >= 0:
		st.Wishlist, st.Notice = without(st.Wishlist, i), Notice{Text: "Removed from your wishlist"}
	case len(st.Wishlist) >= MaxLines:
		st.complain("Not saved: the wishlist holds %d items at most", MaxLines)
	default:
		st.Wishlist, st.Notice = with(st.Wishlist, sku), Notice{Text: "Saved to your wishlist"}
	}
}

// applyPromo keeps the code that was there when the new one is no good.
func (s *Session) applyPromo(code string) {
	promo, found := s.Setup.Promo(code)
	if !found {
		s.State.complain("That promo code is not valid")
		return
	}
	discount, refusal := promo.Discount(s.Catalog, s.Quote().Lines)
	if refusal != "" {
		s.State.complain("%s", refusal)
		return
	}
	s.State.Promo, s.State.Notice = promo.Code, Notice{Text: fmt.Sprintf("%s applied: you save %s", promo.Code, discount)}
}

func (s *Session) placeOrder() *Order {
	order := s.addOrder(s.Quote())
	if !s.State.Page.BuyingNow() {
		s.State.Cart = nil
	}
	s.State.Shipping, s.State.Promo, s.State.Address = Standard, "", s.Setup.DefaultAddress()
	s.State.Page, s.State.Trail = Page{Screen: Placed}, nil
	return &order
}

func (s *Session) addOrder(quote Quote) Order {
	order := Order{ID: OrderID(len(s.State.Orders)), Quote: quote}
	if s.Setup.Today != 0 {
		order.Placed, order.Status = s.Setup.Today, Preparing
	}
	s.State.Orders = with(s.State.Orders, order)
	return order
}
