package tasks

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// Purchase picks out one line of the order history as a shopper would: "the last blue
// kettle that I ordered in March". Orders that were cancelled or returned never count.
type Purchase struct {
	// What and With are words of a title: of the product, and of another in the same order.
	What string `json:"what"`
	With string `json:"with,omitempty"`
	// Month is the one that it was ordered in, such as "March".
	Month string `json:"month,omitempty"`
	// State is Arrived or Awaited.
	State string `json:"state,omitempty"`

	// The history shows the fields above, and only the order's page those below.
	Color    string        `json:"color,omitempty"`
	SentTo   string        `json:"sent_to,omitempty"`
	Shipping shop.Shipping `json:"shipping,omitempty"`

	// Which is Latest or Earliest, by the day of ordering. Without it, only one line may fit.
	Which string `json:"which,omitempty"`
}

// The values of Purchase.State and Purchase.Which.
const (
	Arrived  = "arrived"
	Awaited  = "awaited"
	Latest   = "latest"
	Earliest = "earliest"
)

// bought is what a Purchase stands for.
type bought struct {
	shop.Line
	product *catalog.Product
	order   shop.Order
	// index is the order's in Setup.Orders. Rivals are the other orders that the history cannot rule out.
	index  int
	rivals []int
}

func (b *Purchase) tidy() {
	b.What, b.With, b.SentTo, b.Month = squeeze(b.What), squeeze(b.With), squeeze(b.SentTo), squeeze(b.Month)
	for _, word := range []*string{&b.State, &b.Color, &b.Which, (*string)(&b.Shipping)} {
		*word = strings.ToLower(squeeze(*word))
	}
	if month := monthNamed(b.Month); month != 0 {
		b.Month = month.String()
	}
}

// monthNamed returns 0 for a name that no month has.
func monthNamed(name string) time.Month {
	day, err := time.Parse("January", name)
	if err != nil {
		return 0
	}
	return day.Month()
}

func (b *Purchase) check(field string) error {
	switch {
	case len(catalog.Words(b.What)) == 0 || !typeable(b.What+b.With+b.Color):
		return reject(field+".what", `it needs some words of the product's title in ASCII, such as "kettle"`)
	case b.Month != "" && monthNamed(b.Month) == 0:
		return reject(field+".month", `%q is not a month's whole name, such as "March"`, b.Month)
	case b.State != "" && b.State != Arrived && b.State != Awaited:
		return reject(field+".state", "%q is neither %q nor %q", b.State, Arrived, Awaited)
	case b.Which != "" && b.Which != Latest && b.Which != Earliest:
		return reject(field+".which", "%q is neither %q nor %q", b.Which, Latest, Earliest)
	default:
		return nil
	}
}

// terms are the words that an instruction must have.
func (b *Purchase) terms() []string {
	return []string{b.What, b.With, b.Month, b.Color, b.SentTo, string(b.Shipping)}
}

// find returns the one line that is meant.
func (b *Purchase) find(c *catalog.Catalog, setup *shop.Setup, field string) (bought, error) {
	var fitting []bought
	var listed []int
	for i, past := range setup.Orders {
		for _, line := range past.Lines {
			if !b.fitsHistory(c, past, line) {
				continue
			}
			order := setup.PastOrder(c, i)
			listed = append(listed, i)
			if b.fitsPage(order, line) {
				fitting = append(fitting, bought{Line: line, product: c.Product(line.SKU), order: order, index: i})
			}
		}
	}
	if b.Which == Latest {
		slices.Reverse(fitting)
	}
	switch {
	case len(fitting) == 0:
		return bought{}, reject(field, "no line of setup.orders fits it, but for any that were cancelled or returned")
	case len(fitting) > 1 && (b.Which == "" || fitting[0].order.Placed == fitting[1].order.Placed):
		return bought{}, reject(field, "it fits both %q of order %s and %q of order %s; say more",
			fitting[0].product.Title, fitting[0].order.ID, fitting[1].product.Title, fitting[1].order.ID)
	}
	found := fitting[0]
	found.rivals = slices.DeleteFunc(slices.Compact(listed), func(i int) bool { return i == found.index })
	return found, nil
}

func (b *Purchase) fitsHistory(c *catalog.Catalog, past shop.PastOrder, line shop.Line) bool {
	isCompanion := func(other shop.Line) bool { return other != line && HasWords(c.Product(other.SKU).Title, b.With) }
	return past.Status != shop.Cancelled && past.Status != shop.Returned &&
		(b.State == "" || past.Status.IsOpen() == (b.State == Awaited)) &&
		(b.Month == "" || past.Placed.Time().Month().String() == b.Month) &&
		HasWords(c.Product(line.SKU).Title, b.What) && (b.With == "" || slices.ContainsFunc(past.Lines, isCompanion))
}

func (b *Purchase) fitsPage(order shop.Order, line shop.Line) bool {
	return (b.Color == "" || slices.Contains(catalog.VariantValues(line.Variant), b.Color)) &&
		(b.SentTo == "" || strings.EqualFold(order.Address, b.SentTo)) && (b.Shipping == "" || order.Shipping == b.Shipping)
}

// proofs are the ways to know which line is meant, and all that its order's page says. The first
// opens each rival that a reader of the history meets before it. Only a superlative requires that.
func (b *Purchase) proofs(found bought) []Proof {
	var thorough Proof
	if b.Which == Earliest && b.Month == "" {
		thorough = append(thorough, Sight{Of: listedOrder, Arg: shop.OrderID(0)})
	}
	rivals := slices.Clone(found.rivals)
	if b.Which != Earliest {
		slices.Reverse(rivals)
	}
	for _, i := range rivals {
		if (i < found.index) == (b.Which == Earliest) && b.needsPages() {
			thorough = append(thorough, Sight{Of: openedOrder, Arg: shop.OrderID(i)})
		}
	}
	own := Sight{Of: openedOrder, Arg: found.order.ID}
	if b.Which != "" || len(thorough) == 0 {
		return []Proof{append(thorough, own)}
	}
	return []Proof{append(thorough, own), {own}}
}

// needsPages reports whether some clue is only on the orders' own pages.
func (b *Purchase) needsPages() bool { return b.Color != "" || b.SentTo != "" || b.Shipping != "" }

// suspects are the indices of the orders that the purchase may be in, to one who has read only the history.
func (b *Purchase) suspects(found bought) []int {
	if !b.needsPages() {
		return []int{found.index}
	}
	return append([]int{found.index}, found.rivals...)
}

// inHistory is the sight of orders in the history.
func inHistory(indices []int) (proof Proof) {
	for _, i := range indices {
		proof = append(proof, Sight{Of: listedOrder, Arg: shop.OrderID(i)})
	}
	return proof
}

// withValues returns a variant with some of its values replaced, such as "red" in "blue/M".
func withValues(p *catalog.Product, variant, values string) (string, error) {
	changed := catalog.VariantValues(variant)
	for _, value := range catalog.VariantValues(values) {
		isValue := func(offered string) bool { return strings.EqualFold(offered, squeeze(value)) }
		i := slices.IndexFunc(p.Options, func(option catalog.Option) bool { return slices.ContainsFunc(option.Values, isValue) })
		if i < 0 {
			return "", fmt.Errorf("%s does not come in %q; %s", p.Title, value, optionsOf(p))
		}
		changed[i] = p.Options[i].Values[slices.IndexFunc(p.Options[i].Values, isValue)]
	}
	return catalog.Variant(changed...), nil
}

// purchases lists all that a goal refers to.
func (g *Goal) purchases() (all []*Purchase) {
	for _, it := range g.Items {
		if it.Bought != nil {
			all = append(all, it.Bought)
		}
	}
	for i := range g.Changes {
		all = append(all, &g.Changes[i].Bought)
	}
	if g.Owns != nil && g.Owns.Bought != nil {
		all = append(all, g.Owns.Bought)
	}
	return all
}

// historyTerms are the words that an instruction must have for a goal's purchases and changes.
func (g *Goal) historyTerms() (terms []string) {
	for _, b := range g.purchases() {
		terms = append(terms, b.terms()...)
	}
	for _, change := range g.Changes {
		for _, remedy := range change.remedies() {
			terms = append(terms, "policy", string(remedy.Refund), remedy.Variant, remedy.Address)
		}
	}
	if g.Successor {
		terms = append(terms, "discontinued")
	}
	return append(terms, g.Address)
}

func purchaseSubjects(c *catalog.Catalog, spec Spec) (subjects []string) {
	for _, b := range spec.Goal.purchases() {
		if found, err := b.find(c, &spec.Setup, ""); err == nil {
			subjects = append(subjects, seriesOf(found.product))
		}
	}
	return subjects
}

// numbered names one of several needs.
func numbered(name string, i, of int) string {
	if of == 1 {
		return name
	}
	return fmt.Sprintf("%s_%d", name, i+1)
}

// eachWith returns the proofs with more sights at their ends.
func eachWith(proofs []Proof, sights ...Sight) []Proof {
	longer := make([]Proof, len(proofs))
	for i, proof := range proofs {
		longer[i] = slices.Concat(proof, sights)
	}
	return longer
}
