package tasks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// Reorder gets again what earlier orders held, or the models that have replaced it.
const Reorder Kind = "VU-REORDER"

func reorder() kindDef {
	return kindDef{
		levelTurns: [MaxLevel]int{24, 36, 60, 100, 190},
		shape:      shape{1, maxItems, "bought", "variant quantity successor order same_address same_shipping address shipping confirm"},
		drawRest:   (*draft).drawReorder,
		spoil:      (*draft).spoilReorder,
		check:      checkReorder,
		tidy:       tidyPurchases,
		resolve:    (*solver).resolveReorder,
		subjects:   purchaseSubjects,
		plan:       (*planner).achieve,
		request:    writer.reorderRequest,
		closing:    func(w writer) string { return w.closingRule() + " " + w.keepPastOrders() },
	}
}

func tidyPurchases(_ *catalog.Catalog, g *Goal) {
	for _, b := range g.purchases() {
		b.tidy()
	}
}

func checkReorder(g Goal) error {
	switch {
	case !g.Order && (g.SameAddress || g.SameShipping || g.Address != "" || g.Shipping != "" || g.Confirm):
		return reject("order", "an address, a shipping or a confirmation needs it to be true")
	case g.SameAddress && g.Address != "", g.SameShipping && g.Shipping != "":
		return reject("order", "same_address rules out address, and same_shipping rules out shipping")
	}
	for i, it := range g.Items {
		if err := it.Bought.check(itemField(i, "bought")); err != nil {
			return err
		}
	}
	return nil
}

func (s *solver) resolveReorder() error {
	if _, isSaved := s.Setup.Address(s.Goal.Address); s.Goal.Address != "" && !isSaved {
		return reject("address", "%q is not the label of one of setup.addresses", s.Goal.Address)
	}
	for i := range s.Goal.Items {
		if err := s.resolveAgain(i); err != nil {
			return err
		}
	}
	if s.Solution.Impossible != "" {
		s.Solution.Needs = nil // One who has met an obstacle need not look the other items up.
	}
	return nil
}

// resolveAgain turns item i into the product that is sold today.
func (s *solver) resolveAgain(i int) error {
	it := s.Goal.Items[i]
	found, err := it.Bought.find(s.catalog, &s.Setup, itemField(i, "bought"))
	if err != nil {
		return err
	}
	variant, err := withValues(found.product, found.Variant, it.Variant)
	if err != nil {
		return reject(itemField(i, "variant"), "%v", err)
	}
	p, notices := found.product, Proof{}
	for next := s.Setup.Stock.Discontinued[p.SKU]; next != ""; next = s.Setup.Stock.Discontinued[p.SKU] {
		if !s.Goal.Successor {
			return reject("successor", "%q has one, so the goal must ask for it", p.Title)
		}
		notices, p = append(notices, Sight{SKUs: skus(p), Screen: shop.Product}), s.catalog.Product(next)
	}
	if len(p.Options) != len(found.product.Options) {
		return reject("setup.stock.discontinued", "%q must have the options of %q, which it replaces", p.Title, found.product.Title)
	}
	s.Goal.Items[i], s.Solution.Targets[i].SKU = Item{Product: p.Title, Variant: variant, Quantity: cmp.Or(it.Quantity, found.Quantity)}, p.SKU
	if i == 0 && s.Goal.SameAddress {
		s.Goal.Address = found.order.Address
	}
	if i == 0 && s.Goal.SameShipping {
		s.Goal.Shipping = found.order.Shipping
	}

	// The history alone may tell which model is meant, though none of its order's details.
	proofs := it.Bought.proofs(found)
	ofModel := proofs
	if suspects := it.Bought.suspects(found); len(suspects) == 1 {
		ofModel = append(slices.Clip(proofs), inHistory(suspects))
	}
	statesVariant := len(catalog.VariantValues(it.Variant)) == len(p.Options)
	if statesVariant && it.Quantity > 0 && (i > 0 || !s.Goal.SameAddress && !s.Goal.SameShipping) {
		proofs = ofModel
	}
	s.need(numbered("order", i, len(s.Goal.Items)), proofs...)
	if len(notices) > 0 {
		s.need(numbered("successor", i, len(s.Goal.Items)), notices)
	}
	proofs, ofModel = eachWith(proofs, notices...), eachWith(ofModel, notices...)
	onPage := eachWith(ofModel, Sight{SKUs: skus(p), Screen: shop.Product})
	switch {
	case !s.inStock(p) && s.Goal.Successor: // Only its page says that nothing replaces it.
		s.block(p.Title+" is out of stock, and nothing replaces it", onPage...)
	case !s.inStock(p):
		s.block(p.Title+" is out of stock", append(onPage, eachWith(ofModel, Sight{SKUs: skus(p)})...)...)
	case !p.HasVariant(variant):
		s.block(fmt.Sprintf("%s does not come in %s; %s", p.Title, variant, optionsOf(p)), eachWith(proofs, lacking(p, variant))...)
	}
	return nil
}

// lacking is the sight of the option that lacks a value of the variant.
func lacking(p *catalog.Product, variant string) Sight {
	values := catalog.VariantValues(variant)
	i := 0
	for slices.Contains(p.Options[i].Values, values[i]) {
		i++
	}
	return Sight{SKUs: skus(p), Screen: shop.Product, Part: shop.OptionPart(i)}
}

func (d *draft) drawReorder() {
	level, g := d.level-1, &d.Goal
	products := d.pastProducts([MaxLevel]int{1, 1, 1, 2, d.between(3, 4)}[level])
	d.startHistory()
	g.Order, g.Successor = d.percent([MaxLevel]int{30, 80, 100, 100, 100}[level]), d.percent([MaxLevel]int{0, 60, 80, 100, 100}[level])
	if g.Order && d.level >= 3 {
		g.SameAddress, g.SameShipping, g.Confirm = d.percent(70), d.percent(20*level-10), d.percent(25)
	}
	if len(products) > 1 {
		d.Setup.Cart = nil // An order of several products takes the whole cart.
	}
	for _, p := range products {
		age := d.between(20, oldestAge-50)
		b, line := d.plant(p, products, age, [MaxLevel]int{0, 1, 2, 3, 4}[level], byMonth, byCompanion, byRank, byColor, byAddress, byShipping)
		if d.level == 1 && d.percent(50) {
			b.Month = (d.Setup.Today - shop.Date(age)).Time().Month().String()
		}
		it := Item{Bought: &b}
		if d.level >= 3 && line.Variant != "" && d.percent(30) {
			it.Variant = d.otherValue(line)
			line.Variant, _ = withValues(p, line.Variant, it.Variant) // The value is one of the product's.
		}
		if d.level >= 3 && d.percent(20) {
			it.Quantity = otherThan(d.dice, line.Quantity, []int{1, 2, 3, 4})
		}
		g.Items = append(g.Items, it)
		for steps := 0; g.Successor && steps < max(1, d.level-3) && d.percent(65); steps++ {
			p = d.replace(p, func(next *catalog.Product) bool { return next.HasVariant(line.Variant) })
		}
		d.stock(p)
	}
	d.padHistory([MaxLevel]int{4, 7, 10, 15, 22}[level], oldestAge, products)
}

// replace discontinues a product for a wanted one of its kind, if there is any, and returns the one that is sold then.
// The successor is of another series, so that it cannot be guessed from its name.
func (d *draft) replace(p *catalog.Product, wanted func(*catalog.Product) bool) *catalog.Product {
	others := slices.DeleteFunc(slices.Clone(p.Kind.Products), func(other *catalog.Product) bool {
		_, isGone := d.Setup.Stock.Discontinued[other.SKU]
		return isGone || other.Series == p.Series || len(other.Options) != len(p.Options) || !wanted(other)
	})
	if len(others) == 0 {
		return p
	}
	next := pick(d.dice, others...)
	if own := slices.DeleteFunc(others, func(other *catalog.Product) bool { return other.Brand != p.Brand }); len(own) > 0 {
		next = pick(d.dice, own...)
	}
	d.discontinue(p, next.SKU)
	return next
}

func (d *draft) discontinue(p *catalog.Product, successor string) {
	if d.Setup.Stock.Discontinued == nil {
		d.Setup.Stock.Discontinued = map[string]string{}
	}
	d.Setup.Stock.Discontinued[p.SKU] = successor
}

func (d *draft) spoilReorder(it Item, p *catalog.Product) {
	switch {
	case d.Goal.Successor && hasColor(p) && d.percent(35):
		d.stock(d.replace(p, func(next *catalog.Product) bool { return !next.HasVariant(it.Variant) }))
	case d.percent(50):
		d.discontinue(p, "")
	default:
		d.unstock(p)
	}
}
