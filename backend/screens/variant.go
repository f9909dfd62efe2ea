package screens

import (
	"strconv"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// variantAxis adds the controls of one of a product's options.
func variantAxis() axis[func(*painter, *stack, productOption)] {
	return axis[func(*painter, *stack, productOption)]{"variant", []choice[func(*painter, *stack, productOption)]{
		variantChips(), variantDropDowns(), variantSheet(), variantSwatches(), variantPages(),
	}}
}

// productOption is an option of the product on the page.
type productOption struct {
	catalog.Option
	// panel names the panel that hides it, in an interface that has one.
	panel, chosen string
	values        []option
}

func optionPanel(index int) string { return "option" + strconv.Itoa(index) }

// optionsIn gives each of the two options that a product may have a panel of its own.
func optionsIn(kind shop.PanelKind) func(*shop.Interface) {
	return func(ui *shop.Interface) {
		for i := range 2 {
			own := []shop.Pattern{shop.OptionPattern(i)}
			ui.Rules.Panels = append(ui.Rules.Panels, shop.Panel{Name: optionPanel(i), Kind: kind, On: shop.Product, Holds: own, Closes: own})
		}
	}
}

// addChoices adds the controls of the options and, with stock, of the quantity.
func (p *painter) addChoices(s *stack, product *catalog.Product) {
	pick := p.State.Page.Pick
	for i, each := range product.Options {
		o := productOption{Option: each, panel: optionPanel(i), chosen: catalog.VariantValues(pick.Variant)[i]}
		for _, value := range each.Values {
			o.values = append(o.values, option{id: IDOption, text: value, op: pick.Choose(i, value), on: value == o.chosen})
		}
		variantAxis().of(p)(p, s, o)
	}
	if p.Setup.Stock.InStock(product.SKU) {
		p.addPickQuantity(s)
	}
}

// choiceLabelWidth is that of the words before an option's controls.
const choiceLabelWidth = 70

func (p *painter) choiceLabel(name string) wire.Node {
	return wide(choiceLabelWidth, p.text("", name, regular-1, p.faint))
}
