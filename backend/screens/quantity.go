package screens

import (
	"strconv"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// counter is a quantity that can be changed: the one on a product's page, or a line's in the cart.
type counter struct {
	value, most int
	// name is that of its panel, field or strip, and of follows "Quantity" in its descriptions.
	name, of string
	// to sets it. With 0, it is the operation of a field.
	to func(n int) shop.Op
	// line is nil on a product's page.
	line *shop.Line
	// width is the most that its controls may take.
	width int
}

// quantityAxis returns the controls of a counter, for one row.
func quantityAxis() axis[func(*painter, counter) []wire.Node] {
	return axis[func(*painter, counter) []wire.Node]{"quantity", []choice[func(*painter, counter) []wire.Node]{
		quantityChips(), quantityStepper(), quantityDropDown(), quantityField(), quantityPad(), quantityDial(),
	}}
}

const quantityPanel = "quantity"

// countedBy sets the counter and, if a kind is given, puts each one's values in a panel.
func countedBy(c shop.Counter, kind shop.PanelKind) func(*shop.Interface) {
	return func(ui *shop.Interface) {
		if ui.Rules.Counter = c; kind != "" {
			ui.Rules.Panels = append(ui.Rules.Panels,
				shop.Panel{Name: quantityPanel, Kind: kind, On: shop.Product, Holds: verbs(shop.Quantity), Closes: verbs(shop.Quantity)},
				shop.Panel{Name: string(shop.Recount), Kind: kind, On: shop.Cart, EachLine: true})
		}
	}
}

func (c counter) options() []option {
	options := make([]option, c.most)
	for i := range options {
		number := strconv.Itoa(i + 1)
		options[i] = option{IDQuantity, number, "Quantity " + number + c.of, c.to(i + 1), i+1 == c.value}
	}
	return options
}

func (p *painter) addPickQuantity(s *stack) {
	c := counter{value: p.State.Page.Pick.Quantity, most: shop.MaxPick, name: quantityPanel, width: s.width - choiceLabelWidth - 6}
	c.to = func(n int) shop.Op {
		if n == 0 {
			return shop.Op{Verb: shop.Quantity}
		}
		return shop.Numbered(shop.Quantity, n)
	}
	label, controls := []wire.Node{p.choiceLabel("Quantity")}, quantityAxis().of(p)(p, c)
	if width := controls[0].Box[2]; width > 0 && width < c.width && p.vary("quantity side", 2) == 1 {
		s.apart(6, label, controls)
	} else {
		s.row(6, append(label, controls...)...)
	}
	p.addCounterMenu(s, c)
}

func (p *painter) lineCounter(line shop.Line, width int) counter {
	return counter{
		value: line.Quantity, most: shop.MaxQuantity, name: shop.LinePanel(line), of: ": " + shop.Named(p.product(line.SKU).Title, line.Variant),
		to: func(n int) shop.Op { return shop.RecountTo(line, n) }, line: &line, width: width,
	}
}

func (p *painter) addCounterMenu(s *stack, c counter) {
	if panel := p.State.View.Panel(c.name); panel != nil && panel.Kind == shop.Menu {
		p.addOpenMenu(s, c.name, c.options)
	}
}

// counterOpener shows the quantity, and opens the panel of its values.
func (p *painter) counterOpener(c counter) wire.Node {
	n := p.dropDown(c.name, "Quantity", strconv.Itoa(c.value))
	if n.Description += c.of; c.line != nil {
		n.Text = "Qty: " + n.Text
	}
	return wide(100, n)
}
