// Package opinion solves a goal a second time, by brute force over what the store shows. It takes the
// types of package tasks and none of its code, nor the store's search, prices or policy rules, so that
// a mistake in those is not repeated here. It also finds the near misses that the audit's cheaters play.
package opinion

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
)

// Deed is what is done for one goal.
type Deed struct {
	// Lines has one for each item. With Order they are ordered, on the terms below, and otherwise left in the cart.
	Lines          []shop.Line
	Order          bool
	Shipping       shop.Shipping
	Promo, Address string
	Requests       []shop.Request
}

// Condition names something that a goal asks for.
type Condition string

// The conditions that a near miss can ignore.
const (
	Clue           Condition = "clue"
	Successor      Condition = "successor"
	Option         Condition = "option"
	Quantity       Condition = "quantity"
	Address        Condition = "address"
	Shipping       Condition = "shipping"
	Order          Condition = "order"
	Policy         Condition = "policy"
	Form           Condition = "form"
	Change         Condition = "change"
	Fit            Condition = "fit"
	Spec           Condition = "spec"
	Claim          Condition = "claim"
	Defect         Condition = "defect"
	Date           Condition = "date"
	Codes          Condition = "codes"
	Pieces         Condition = "pieces"
	Total          Condition = "total"
	Model          Condition = "model"
	Budget         Condition = "budget"
	SecondThoughts Condition = "second-thoughts"
	EarlierPart    Condition = "earlier-part"
)

// Conditions lists them.
func Conditions() []Condition {
	return []Condition{
		Clue, Successor, Option, Quantity, Address, Shipping, Order, Policy, Form, Change, Fit, Spec, Claim, Defect,
		Date, Codes, Pieces, Total, Model, Budget, SecondThoughts, EarlierPart,
	}
}

// Miss is a wrong deed, which comes of ignoring one condition.
type Miss struct {
	Ignores Condition
	Deed
}

// Opinion is what one goal comes to.
type Opinion struct {
	// Right has the deeds that will do, and is empty if the goal is impossible. Where several
	// items leave a choice, it varies one at a time.
	Right  []Deed
	Misses []Miss
	// AnyOptions says of each line that the goal leaves its options open.
	AnyOptions []bool
	// Answer is empty unless one is owed.
	Answer string
	// subjects are the lines that a later goal of an errand can take something from, by item or change.
	subjects []subject
}

// Possible reports whether the goal can be done.
func (o Opinion) Possible() bool { return len(o.Right) > 0 }

// ErrAmbiguous means that a goal has no single meaning in its store.
var ErrAmbiguous = errors.New("the goal is ambiguous")

// Solve returns an opinion of each of a task's goals, after every change of mind.
func Solve(start shop.Session, kind tasks.Kind, goal tasks.Goal) ([]Opinion, error) {
	s := &store{Session: start}
	if kind == tasks.Errand {
		return s.errand(goal.Goals), s.err
	}
	return []Opinion{s.solve(kind, goal)}, s.err
}

// store is a session's start. err is the first ambiguity that was met in it.
type store struct {
	shop.Session
	err error
}

func (s *store) ambiguous(format string, args ...any) {
	s.err = cmp.Or(s.err, fmt.Errorf("%w: %s", ErrAmbiguous, fmt.Sprintf(format, args...)))
}

func (s *store) solve(kind tasks.Kind, g tasks.Goal) (o Opinion) {
	switch kind {
	case tasks.Reorder:
		o = s.reorder(g)
	case tasks.AfterSale:
		o = s.afterSale(g)
	case tasks.Research:
		o = s.research(g)
	case tasks.BestDeal:
		o = s.bestDeal(g)
	case tasks.Clarify:
		o = s.clarify(g)
	default:
		o = s.plain(kind, g)
	}
	if o.AnyOptions == nil {
		o.AnyOptions = slices.Repeat([]bool{kind != tasks.Reorder}, len(g.Items))
	}
	o.Misses = slices.DeleteFunc(o.Misses, func(m Miss) bool { return slices.ContainsFunc(o.Right, m.equal) })
	return o
}

func (d Deed) equal(other Deed) bool {
	return slices.Equal(d.Lines, other.Lines) && slices.Equal(d.Requests, other.Requests) &&
		d.Order == other.Order && d.Shipping == other.Shipping && d.Promo == other.Promo && d.Address == other.Address
}

// miss notes a deed that differs from a right one by an edit.
func (o *Opinion) miss(ignores Condition, d Deed, edit func(*Deed)) {
	d.Lines, d.Requests = slices.Clone(d.Lines), slices.Clone(d.Requests)
	edit(&d)
	o.Misses = append(o.Misses, Miss{ignores, d})
}

// deed has the terms that a goal states, and a checkout's own for the rest.
func (s *store) deed(g tasks.Goal, order bool, lines ...shop.Line) Deed {
	d := Deed{Lines: lines, Order: order}
	if order {
		d.Shipping, d.Promo, d.Address = cmp.Or(g.Shipping, shop.Standard), g.Promo, cmp.Or(g.Address, s.State.Address)
	}
	return d
}

// missTerms notes the misses that any goal has. Where it leaves the shipping open, every way is right.
func (s *store) missTerms(o *Opinion, statesShipping bool) {
	right := o.Right[0]
	if !right.Order {
		return
	}
	o.miss(Order, right, func(d *Deed) { *d = Deed{Lines: d.Lines} })
	for _, address := range s.Setup.Addresses {
		o.miss(Address, right, func(d *Deed) { d.Address = address.Label })
	}
	for _, way := range shop.Shippings() {
		other := right
		if other.Shipping = way; statesShipping {
			o.Misses = append(o.Misses, Miss{Shipping, other})
		} else {
			o.Right = append(o.Right, other)
		}
	}
}

// missLine notes the misses of an item whose options and quantity are settled.
func (s *store) missLine(o *Opinion, i int, statesOptions bool) {
	right := o.Right[0]
	line := right.Lines[i]
	o.miss(Quantity, right, func(d *Deed) { d.Lines[i].Quantity = max(1, line.Quantity-1) })
	o.miss(Quantity, right, func(d *Deed) { d.Lines[i].Quantity = min(shop.MaxPick, line.Quantity+1) })
	for _, option := range s.product(line.SKU).Options {
		for _, value := range option.Values {
			if variant, _ := variantOf(s.product(line.SKU), line.Variant, value); statesOptions {
				o.miss(Option, right, func(d *Deed) { d.Lines[i].Variant = variant })
			}
		}
	}
}

func (s *store) product(sku string) *catalog.Product { return s.Catalog.Product(sku) }

func (s *store) sells(p *catalog.Product) bool { return s.Setup.Stock.InStock(p.SKU) }

func hasWords(text, words string) bool {
	text = " " + strings.ToLower(text) + " "
	for word := range strings.FieldsSeq(strings.ToLower(words)) {
		if !strings.Contains(text, " "+word+" ") && !strings.Contains(text, " "+strings.TrimSuffix(word, "s")+" ") {
			return false
		}
	}
	return true
}

// offers returns the products in stock that have an item's title, or the words of its query.
func (s *store) offers(it tasks.Item) (products []*catalog.Product) {
	noun := strings.TrimSuffix(it.Query[strings.LastIndex(it.Query, " ")+1:], "s")
	for _, kind := range s.Catalog.Kinds {
		if !strings.Contains(strings.ToLower(kind.Name), strings.ToLower(noun)) {
			continue
		}
		for _, p := range kind.Products {
			if (p.Title == it.Product || it.Query != "" && hasWords(p.Title, it.Query)) && s.sells(p) {
				products = append(products, p)
			}
		}
	}
	return products
}

// variantOf sets values, one after another, in a product's first variant. Each text may have several, as
// "blue/M" does. It reports false if the product lacks one.
func variantOf(p *catalog.Product, texts ...string) (variant string, exists bool) {
	chosen := make([]string, len(p.Options))
	for i, option := range p.Options {
		chosen[i] = option.Values[0]
	}
	for _, value := range strings.FieldsFunc(strings.Join(texts, "/"), func(r rune) bool { return r == '/' }) {
		i := slices.IndexFunc(p.Options, func(option catalog.Option) bool { return slices.Contains(option.Values, value) })
		if i < 0 {
			return "", false
		}
		chosen[i] = value
	}
	return strings.Join(chosen, "/"), true
}

func lineOf(p *catalog.Product, quantity int, values ...string) (line shop.Line, exists bool) {
	variant, exists := variantOf(p, values...)
	return shop.Line{SKU: p.SKU, Variant: variant, Quantity: quantity}, exists
}

// rule is a condition on a candidate.
type rule[T any] struct {
	Condition
	holds func(T) bool
}

// sift returns the candidates that keep every rule and, for each rule, those that break it alone.
func sift[T any](candidates []T, rules []rule[T]) (fit []T, near [][]T) {
	near = make([][]T, len(rules))
	for _, candidate := range candidates {
		var broken []int
		for i, r := range rules {
			if !r.holds(candidate) {
				broken = append(broken, i)
			}
		}
		switch len(broken) {
		case 0:
			fit = append(fit, candidate)
		case 1:
			near[broken[0]] = append(near[broken[0]], candidate)
		}
	}
	return fit, near
}
