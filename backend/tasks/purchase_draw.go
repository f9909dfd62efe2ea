package tasks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// Ages of orders, in days.
const (
	// An order up to awaitedAge has not arrived, and one from arrivedAge has.
	awaitedAge, arrivedAge = 5, 8
	// oldestAge keeps any month from coming twice in a history.
	oldestAge = 320
)

// clue is a field of a Purchase. Each one that is drawn comes with an order that only it rules out.
type clue int

const (
	byMonth clue = iota
	byCompanion
	byState
	byRank
	// The clues from here on are only on an order's page.
	byColor
	byAddress
	byShipping
)

// startDates gives the store dates, unless it has them.
func (d *draft) startDates() {
	d.Setup.PastOrders = nil
	if d.Setup.Today == 0 {
		d.Setup.Today = shop.DateOf(2027, 1, 1+d.below(730))
	}
}

// startHistory gives the store dates and addresses, unless it has them.
func (d *draft) startHistory() {
	d.startDates()
	if len(d.Setup.Addresses) > 1 {
		return
	}
	name := pick(d.dice, "Alex", "Jamie", "Robin", "Morgan", "Casey", "Jordan") + " " + pick(d.dice, "Brook", "Okafor", "Lindqvist", "Moreno", "Tanaka", "Haddad")
	others := shuffledBy(d.dice, "Work", "Cabin", "Studio", "Parents", "Campus")
	streets := shuffledBy(d.dice, "Elm Street", "Mill Lane", "Harbor Road", "Alder Avenue", "Quarry Way", "Station Road")
	d.Setup.Addresses = nil
	for i, label := range append([]string{"Home"}, others[:2]...) {
		d.Setup.Addresses = append(d.Setup.Addresses, shop.Address{
			Label: label, Name: name, Street: fmt.Sprint(d.between(2, 480), " ", streets[i]), City: pick(d.dice, "Dayton", "Provo", "Salem", "Tacoma", "Macon"),
		})
	}
}

func shuffledBy[T any](d dice, values ...T) []T {
	for i := len(values) - 1; i > 0; i-- {
		j := d.below(i + 1)
		values[i], values[j] = values[j], values[i]
	}
	return values
}

// pastProducts returns the anchor and more products of the split, each of a kind of its own.
func (d *draft) pastProducts(n int) []*catalog.Product {
	products := []*catalog.Product{d.anchor}
	for len(products) < n {
		if p := d.apartFrom(products); d.split.owns(seriesOf(p)) {
			products = append(products, p)
		}
	}
	return products
}

// apartFrom draws a product of another kind than theirs.
func (d *draft) apartFrom(products []*catalog.Product) *catalog.Product {
	for {
		p := pick(d.dice, d.catalog.Products...)
		if !slices.ContainsFunc(products, func(other *catalog.Product) bool { return other.Kind == p.Kind }) {
			return p
		}
	}
}

func (d *draft) lineOf(p *catalog.Product) shop.Line {
	return shop.Line{SKU: p.SKU, Variant: d.variant(p), Quantity: pick(d.dice, 1, 1, 1, 2, 2, 3)}
}

// orderOf draws an order that is so many days old.
func (d *draft) orderOf(age int, lines ...shop.Line) shop.PastOrder {
	return shop.PastOrder{
		Placed: d.Setup.Today - shop.Date(age), Lines: lines,
		Shipping: pick(d.dice, shop.Standard, shop.Standard, shop.Express, shop.Overnight), Address: pick(d.dice, d.Setup.Addresses...).Label,
	}
}

// addOrder puts an order in its place, with the status that its age calls for unless it has one.
func (d *draft) addOrder(order shop.PastOrder) {
	if age := d.Setup.Today - order.Placed; order.Status == "" && age < arrivedAge {
		order.Status = shop.Preparing
		if age > 0 && d.percent(50) {
			order.Status = shop.Shipped
		}
	}
	at, _ := slices.BinarySearchFunc(d.Setup.Orders, order.Placed, func(other shop.PastOrder, day shop.Date) int { return int(other.Placed - day) })
	d.Setup.Orders = slices.Insert(d.Setup.Orders, at, order)
}

// padHistory adds orders of other kinds until there are so many, none older than maxAge.
func (d *draft) padHistory(size, maxAge int, products []*catalog.Product) {
	for len(d.Setup.Orders) < size {
		order := d.orderOf(d.below(maxAge), d.lineOf(d.apartFrom(products)))
		if d.percent(10) {
			order.Status = shop.Cancelled
		}
		d.addOrder(order)
	}
}

// planting is a purchase that is being put into the history, among its near misses.
type planting struct {
	*draft
	Purchase
	product *catalog.Product
	order   shop.PastOrder
	// from and to bound the days of the near misses, so that they have the purchase's month and state.
	from, to shop.Date
}

// plant adds an order of the product that is so many days old, and returns a description
// with n clues from among those that are allowed. The task is about all of the products.
func (d *draft) plant(p *catalog.Product, products []*catalog.Product, age, n int, allowed ...clue) (Purchase, shop.Line) {
	line := d.lineOf(p)
	t := planting{draft: d, Purchase: Purchase{What: strings.ToLower(p.Kind.Name)}, product: p, order: d.orderOf(age, line)}
	t.from, t.to = d.Setup.Today-oldestAge, d.Setup.Today-arrivedAge
	if age < arrivedAge {
		t.from, t.to = d.Setup.Today-awaitedAge, d.Setup.Today
	}
	clues := slices.DeleteFunc(shuffledBy(d.dice, allowed...), func(c clue) bool { return c == byColor && !hasColor(p) })
	if i := slices.IndexFunc(clues, func(c clue) bool { return c >= byColor }); n > 1 && i > 0 {
		clues[0], clues[i] = clues[i], clues[0] // Of several clues, one is always off the list.
	}
	clues = clues[:min(n, len(clues))]
	for _, c := range clues {
		t.give(c, products)
	}
	d.addOrder(t.withOtherColor())
	for _, c := range clues {
		d.addOrder(t.nearMiss(c))
	}
	if t.Which != "" && d.percent(50) {
		d.addOrder(t.nearMiss(byRank)) // or else the purchase would always be next to the far end
	}
	if n > 1 && (d.percent(50) || d.subtle && d.percent(70)) {
		undone := t.lookalike(t.tempting())
		if undone.Status = shop.Cancelled; age >= arrivedAge && d.percent(50) {
			undone.Status = shop.Returned
		}
		d.addOrder(undone)
	}
	return t.Purchase, line
}

// withOtherColor returns the purchase's order, which may also hold another model that only its color rules out.
func (t *planting) withOtherColor() shop.PastOrder {
	order, others := t.order, siblings(t.catalog, t.product)
	if !t.subtle || t.Color == "" || t.Setup.Today-order.Placed < arrivedAge || len(others) == 0 {
		return order
	}
	order.Lines = slices.Insert(slices.Clone(order.Lines), t.below(2), t.recolored(t.lineOf(pick(t.dice, others...))))
	return order
}

// recolored returns the line in another color than the purchase's.
func (t *planting) recolored(line shop.Line) shop.Line {
	values := catalog.VariantValues(line.Variant)
	values[0] = otherThan(t.dice, t.Color, t.product.Options[0].Values)
	line.Variant = catalog.Variant(values...)
	return line
}

func hasColor(p *catalog.Product) bool { return len(p.Options) > 0 && p.Options[0].Name == "Color" }

func (t *planting) give(c clue, products []*catalog.Product) {
	switch day := t.order.Placed.Time(); c {
	case byMonth:
		t.Month = day.Month().String()
		t.from, t.to = max(t.from, shop.DateOf(day.Year(), day.Month(), 1)), min(t.to, shop.DateOf(day.Year(), day.Month()+1, 0))
	case byCompanion:
		companion := t.apartFrom(products)
		t.With, t.order.Lines = strings.ToLower(companion.Kind.Name), append(t.order.Lines, t.lineOf(companion))
	case byState:
		t.State = Arrived
		if t.Setup.Today-t.order.Placed < arrivedAge {
			t.State = Awaited
		}
	case byRank:
		t.Which = pick(t.dice, Latest, Latest, Earliest)
	case byColor:
		t.Color = catalog.VariantValues(t.order.Lines[0].Variant)[0]
	case byAddress:
		t.SentTo = t.order.Address
	case byShipping:
		t.Shipping = t.order.Shipping
	}
}

// lookalike is an order from the same series, newer or older, that fits every clue.
func (t *planting) lookalike(newer bool) shop.PastOrder {
	const apart = 24
	own := t.order
	line := t.lineOf(pick(t.dice, append(siblings(t.catalog, t.product), t.product)...))
	if t.Color != "" {
		line.Variant = catalog.Variant(append([]string{t.Color}, catalog.VariantValues(line.Variant)[1:]...)...)
	}
	order := t.orderOf(0, line)
	room, direction := own.Placed-t.from, -1
	if newer {
		room, direction = t.to-own.Placed, 1
	}
	if order.Placed = own.Placed; room > 0 {
		order.Placed += shop.Date(direction * t.between(1, min(int(room), apart)))
	}
	for _, companion := range own.Lines[1:] {
		order.Lines = append(order.Lines, t.lineOf(pick(t.dice, t.catalog.Product(companion.SKU).Kind.Products...)))
	}
	if t.SentTo != "" {
		order.Address = own.Address
	}
	if t.Shipping != "" {
		order.Shipping = own.Shipping
	}
	return order
}

// tempting reports whether a near miss should be newer than the purchase: on the side that a
// superlative favours, and without one on either, so that the purchase's place says nothing.
func (t *planting) tempting() bool { return t.Which == Latest || t.Which == "" && t.percent(55) }

// nearMiss fits every clue but one.
func (t *planting) nearMiss(c clue) shop.PastOrder {
	newer := t.tempting()
	order, today := t.lookalike(newer != (c == byRank)), t.Setup.Today
	switch c {
	case byMonth:
		off := shop.Date(t.between(1, 20))
		if t.subtle {
			off = off%3 + 1 // An order of the month before is then often delivered in the right one.
		}
		if order.Placed = t.to + off; !newer || order.Placed > today-arrivedAge {
			order.Placed = t.from - off
		}
	case byCompanion:
		order.Lines = order.Lines[:1]
	case byState:
		if order.Placed = today - shop.Date(t.below(awaitedAge)); t.State == Awaited {
			order.Placed = today - shop.Date(t.between(arrivedAge, 30))
		}
	case byColor:
		order.Lines[0] = t.recolored(order.Lines[0])
	case byAddress:
		order.Address = t.otherAddress(order.Address)
	case byShipping:
		order.Shipping = otherThan(t.dice, order.Shipping, shop.Shippings())
	}
	return order
}

func otherThan[T comparable](d dice, value T, values []T) T {
	return pick(d, slices.DeleteFunc(slices.Clone(values), func(other T) bool { return other == value })...)
}

func (d *draft) otherAddress(label string) string {
	address, _ := d.Setup.Address(label)
	return otherThan(d.dice, address, d.Setup.Addresses).Label
}

// otherValue draws a value that would change one option of a line.
func (d *draft) otherValue(line shop.Line) string {
	options := d.catalog.Product(line.SKU).Options
	i := d.below(len(options))
	return otherThan(d.dice, catalog.VariantValues(line.Variant)[i], options[i].Values)
}
