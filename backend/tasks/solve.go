package tasks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// solver works out a spec's solution, and rejects a spec that has no clear one.
type solver struct {
	catalog *catalog.Catalog
	Spec
}

func solve(c *catalog.Catalog, spec Spec) (Solution, error) {
	if err := checkShape(spec.Kind, spec.Goal); err != nil {
		return Solution{}, err
	}
	if err := spec.Setup.Validate(c); err != nil {
		return Solution{}, fmt.Errorf("setup.%w", err)
	}
	for _, sku := range slices.Concat(spec.Setup.Stock.In, spec.Setup.Stock.Out, spec.Setup.Stock.Unlisted) {
		if c.Product(sku) == nil {
			return Solution{}, reject("setup.stock", "the catalog has no SKU %q", sku)
		}
	}
	if spec.Kind == Errand {
		return solveErrand(c, spec)
	}
	return solveGoal(c, spec)
}

// solveGoal is solve for a goal and a setup that are known to be well formed.
func solveGoal(c *catalog.Catalog, spec Spec) (Solution, error) {
	s := solver{c.Without(spec.Setup.Stock.Unlisted), spec}
	s.Solution = Solution{Targets: make([]Target, len(spec.Goal.Items))}
	for _, stage := range []func() error{s.resolve, s.divideCart, s.findWishes, s.findTargets, s.keepApart, s.complete, s.allowNamed} {
		if err := stage(); err != nil {
			return Solution{}, err
		}
	}
	if s.Kind.Traits().Swaps && s.Solution.Impossible != "" {
		// With nothing to put in its place, taking the old product out is harm.
		s.Solution.Keep, s.Solution.Drop = spec.Setup.Cart, nil
	}
	if s.Solution.Resolved != nil {
		s.Solution.Resolved = new(s.Goal) // so as not to keep the solver alive
	}
	return s.Solution, nil
}

func (s *solver) resolve() error {
	resolve := s.Kind.def().resolve
	if resolve == nil {
		return nil
	}
	s.Goal, s.Solution.Resolved = clone(s.Goal), &s.Goal
	err := resolve(s)
	// The kind may have changed the number of items.
	s.Solution.Targets = append(s.Solution.Targets, make([]Target, len(s.Goal.Items))...)[:len(s.Goal.Items)]
	return err
}

// allowNamed gives targets to the named items of a task that resolve has blocked,
// as the agent may have added those before it found out.
func (s *solver) allowNamed() error {
	for i, it := range s.Goal.Items {
		if s.Solution.Resolved != nil && s.Solution.Targets[i].SKU == "" && it.Product != "" {
			if p := titled(s.catalog, it.Product); p != nil {
				s.Solution.Targets[i].SKU = p.SKU
			}
		}
	}
	return nil
}

// complete works out what depends on all of the items together.
func (s *solver) complete() error {
	if slices.ContainsFunc(s.Solution.Targets, func(t Target) bool { return t.SKU == "" }) {
		return s.checkUnanswerable()
	}
	if solve := s.Kind.def().solve; solve != nil {
		return solve(s)
	}
	return nil
}

// block notes one reason why the task cannot be done. Any reason's proof will do,
// and the route follows the first.
func (s *solver) block(reason string, proofs ...Proof) {
	if s.Solution.Impossible == "" {
		s.Solution.Impossible, s.Solution.Proofs, s.Solution.Answer = reason, nil, nil
	}
	s.Solution.Proofs = append(s.Solution.Proofs, proofs...)
}

func (s *solver) inStock(p *catalog.Product) bool { return s.Setup.Stock.InStock(p.SKU) }

// titled finds the product with a title, or returns nil.
func titled(c *catalog.Catalog, title string) *catalog.Product {
	return first(c.Search(catalog.Query{Text: title}).Products, func(p *catalog.Product) bool { return p.Title == title })
}

// siblings returns the other models of a product's series.
func siblings(c *catalog.Catalog, p *catalog.Product) []*catalog.Product {
	series := c.Search(catalog.Query{Text: p.Brand + " " + p.Series + " " + p.Kind.Name}).Products
	return slices.DeleteFunc(series, func(other *catalog.Product) bool { return other == p })
}

func first(products []*catalog.Product, wanted func(*catalog.Product) bool) *catalog.Product {
	if i := slices.IndexFunc(products, wanted); i >= 0 {
		return products[i]
	}
	return nil
}

func skus(products ...*catalog.Product) []string {
	list := make([]string, len(products))
	for i, p := range products {
		list[i] = p.SKU
	}
	return list
}

func (s *solver) divideCart() error {
	var removed []string
	for _, line := range s.Setup.Cart {
		title := s.catalog.Product(line.SKU).Title
		switch {
		case slices.Contains(s.Goal.Remove, title):
			s.Solution.Drop, removed = append(s.Solution.Drop, line), append(removed, title)
		case !s.Kind.Traits().AdjustsLine || title != s.Goal.Items[0].Product || line.Variant != s.Goal.Items[0].Variant:
			s.Solution.Keep = append(s.Solution.Keep, line)
		}
	}
	for _, title := range s.Goal.Remove {
		if !slices.Contains(removed, title) {
			return reject("remove", "%q is not in setup.cart", title)
		}
	}
	if s.Orders() && len(s.Solution.Keep) > 0 && !s.canBuyNow() {
		return reject("setup.cart", "its lines would be ordered too, since Buy Now takes up to %d of one product; "+
			"empty it, or list them in remove", shop.MaxPick)
	}
	return nil
}

// buysNow reports whether the order must use Buy Now, to leave the cart as it is.
func (s Spec) buysNow() bool { return s.Orders() && len(s.Solution.Keep) > 0 && s.canBuyNow() }

func (s Spec) canBuyNow() bool {
	return len(s.Goal.Items) == 1 && s.Goal.Items[0].Quantity <= shop.MaxPick
}

func (s *solver) findWishes() error {
	for _, title := range s.Goal.Wishlist {
		switch p := titled(s.catalog, title); {
		case p == nil && slices.ContainsFunc(s.Goal.Items, func(it Item) bool { return it.Product == title }):
			// The item itself will block the task.
		case p == nil:
			return reject("wishlist", "no product has the title %q", title)
		case slices.Contains(s.Setup.Wishlist, p.SKU) || slices.Contains(s.Solution.Wishlist, p.SKU):
			return reject("wishlist", "%q is saved already", title)
		default:
			s.Solution.Wishlist = append(s.Solution.Wishlist, p.SKU)
		}
	}
	return nil
}

func (s *solver) findTargets() error {
	if s.Solution.Impossible != "" {
		return nil
	}
	for i, it := range s.Goal.Items {
		if s.Solution.Targets[i].SKU != "" {
			continue
		}
		find := s.findNamed
		if it.Query != "" {
			find = s.findDescribed
		}
		if err := find(i, it); err != nil {
			return err
		}
	}
	return nil
}

func (s *solver) findNamed(i int, it Item) error {
	p := titled(s.catalog, it.Product)
	if p == nil {
		return s.blockUnlisted(i, it)
	}
	s.Solution.Targets[i].SKU = p.SKU
	if sibling := first(siblings(s.catalog, p), s.inStock); sibling != nil {
		s.Solution.Targets[i].RunnerUp = sibling.SKU
	}
	if (it.Variant != "" || s.Kind.Traits().AdjustsLine) && len(catalog.VariantValues(it.Variant)) != len(p.Options) {
		return reject(itemField(i, "variant"), "%q does not give one value for each option; %s", it.Variant, optionsOf(p))
	}
	if s.Kind.Traits().AdjustsLine {
		return s.findLine(it, p)
	}
	if !s.inStock(p) {
		if s.Kind.Asks() {
			return reject(itemField(i, "product"), "%q is out of stock; list %s in setup.stock.in", p.Title, p.SKU)
		}
		s.block(p.Title+" is out of stock", Proof{{SKUs: skus(p)}})
	}
	if it.Variant != "" && !p.HasVariant(it.Variant) {
		for _, part := range lackingOptions(p, it.Variant) {
			s.block(fmt.Sprintf("%s does not come in %s; %s", p.Title, it.Variant, optionsOf(p)), Proof{{SKUs: skus(p), Screen: shop.Product, Part: part}})
		}
	}
	return nil
}

// lackingOptions returns the parts of a product's page that each show that it has no such variant.
// If the variant does not even have the product's options, the page alone does.
func lackingOptions(p *catalog.Product, variant string) (parts []shop.Part) {
	values := catalog.VariantValues(variant)
	for i, option := range p.Options {
		if len(values) == len(p.Options) && !slices.Contains(option.Values, values[i]) {
			parts = append(parts, shop.OptionPart(i))
		}
	}
	if parts == nil {
		return []shop.Part{""}
	}
	return parts
}

func optionsOf(p *catalog.Product) string {
	if len(p.Options) == 0 {
		return "it has no options"
	}
	options := make([]string, len(p.Options))
	for i, option := range p.Options {
		options[i] = option.Name + " (" + strings.Join(option.Values, ", ") + ")"
	}
	return fmt.Sprintf("it has %s, as in %q", strings.Join(options, " and "), p.DefaultVariant())
}

// blockUnlisted accepts a title that the store lacks only if nobody could take
// it for a short way to write one that it has.
func (s *solver) blockUnlisted(i int, it Item) error {
	found := s.catalog.Search(catalog.Query{Text: it.Product})
	if len(found.Products) == 0 {
		return reject(itemField(i, "product"), "nothing in the catalog is like %q; see 'cartproof tasks products'", it.Product)
	}
	nearest := found.Products[0].Title
	if found.Exact {
		return reject(itemField(i, "product"), "%q is not a whole title, as %q is", it.Product, nearest)
	}
	proofs := []Proof{{{Survey: &Item{Query: it.Product}}}}
	if s.Kind.Traits().AdjustsLine {
		proofs = append(proofs, Proof{{Screen: shop.Cart}})
	}
	if len(found.Products) <= shop.PageSize {
		proofs = append(proofs, Proof{{SKUs: skus(found.Products...)}})
	}
	s.block(fmt.Sprintf("the store has no %s; the nearest is %s", it.Product, nearest), proofs...)
	return nil
}

// keepApart makes sure that a line of the final cart can mean only one thing.
func (s *solver) keepApart() error {
	for i, it := range s.Goal.Items {
		for _, line := range slices.Concat(s.Solution.Keep, s.Solution.Drop) {
			p := s.catalog.Product(line.SKU)
			if !s.Kind.Asks() && s.CountsFor(i, p, line.Variant) {
				return reject("setup.cart", "it holds %q, which items[%d] asks for", p.Title, i)
			}
		}
		for j, other := range s.Goal.Items[:i] {
			if s.overlap(it, other) {
				return reject(fmt.Sprintf("items[%d]", i), "one product could count for both this and items[%d]", j)
			}
		}
	}
	return nil
}

func (s *solver) overlap(a, b Item) bool {
	if a.Query == "" && b.Query == "" {
		return a.Product != "" && a.Product == b.Product && (a.Variant == "" || b.Variant == "" || a.Variant == b.Variant)
	}
	return s.catalog.Search(catalog.Query{Text: cmp.Or(a.Query, a.Product) + " " + cmp.Or(b.Query, b.Product)}).Exact
}

// Admits reports whether the product, in some variant, will do for item i.
func (s Spec) Admits(i int, p *catalog.Product) bool {
	if target := s.Solution.Targets[i]; !target.Any {
		return p.SKU == target.SKU || slices.Contains(target.Also, p.SKU)
	}
	return s.Goal.Items[i].Filter().Admits(p) && s.Goal.Items[i].Matches(p)
}

// CountsFor reports whether the product, in that variant, will do for item i.
func (s Spec) CountsFor(i int, p *catalog.Product, variant string) bool {
	wanted := s.Goal.Items[i].Variant
	return (wanted == "" || wanted == variant) && s.Admits(i, p)
}
