package screens

import (
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

func (p *painter) isClassic() bool { return p.Setup.UI.IsClassic() }

// vary is draw, but 0 in classic.
func (p *painter) vary(purpose string, n int) int {
	if p.isClassic() {
		return 0
	}
	return p.draw(purpose, n)
}

// inOwnOrder shuffles a list in place, alike on every screen of the shop. Classic keeps the order.
func inOwnOrder[T any](ui *shop.Interface, purpose string, list ...T) []T {
	for i := 0; i < len(list) && !ui.IsClassic(); i++ {
		j := i + int(catalog.Hash(ui.Seed+uint64(i), purpose)%uint64(len(list)-i))
		list[i], list[j] = list[j], list[i]
	}
	return list
}

// mirrored reverses a row in one shop of three.
func (p *painter) mirrored(purpose string, nodes ...wire.Node) []wire.Node {
	if p.vary(purpose, 3) == 1 {
		slices.Reverse(nodes)
	}
	return nodes
}

// apart adds a row with some nodes at its start and the others at its end. All must have their widths.
func (s *stack) apart(below int, start, end []wire.Node) {
	space := len(s.nodes) + len(start)
	s.row(below, slices.Concat(start, []wire.Node{{}}, end)...)
	s.nodes = slices.Delete(s.nodes, space, space+1)
}

// wrapped adds nodes, which must have their widths, in as many rows as they need.
func (s *stack) wrapped(below int, nodes ...wire.Node) {
	for len(nodes) > 0 {
		n, width := 1, nodes[0].Box[2]
		for ; n < len(nodes) && width+6+nodes[n].Box[2] <= s.width; n++ {
			width += 6 + nodes[n].Box[2]
		}
		s.row(6, nodes[:n]...)
		nodes = nodes[n:]
	}
	s.y += below - 6
}

// squeeze lowers the size of any single line that its box cannot hold in the shop's typeface.
func (p *painter) squeeze(s *stack) *stack {
	for i := 0; i < len(s.nodes) && !p.isClassic(); i++ {
		if n := s.nodes[i]; n.Lines <= 1 && n.Text+n.Hint != "" {
			n.Text += n.Hint
			s.nodes[i].Size = p.shrunkToFit(n).Size
		}
	}
	return s
}

// boxed is a card with a heading, unless the title is empty.
func (p *painter) boxed(title string, draw func(*stack)) wire.Node {
	s := inCard()
	if title != "" {
		s.row(6, p.heading("", title, regular+1))
	}
	draw(s)
	s.y += gap
	return p.cardOf(p.squeeze(s))
}

func (p *painter) optionChip(o option) wire.Node {
	return described(o.description, p.chip(o.id, o.text, o.op, o.on))
}

// addChips adds a chip for each option, each as wide as its words.
func (p *painter) addChips(s *stack, options ...option) {
	chips := make([]wire.Node, len(options))
	for i, o := range options {
		chips[i] = p.fitted(inset, p.optionChip(o))
	}
	s.wrapped(gap, chips...)
}

// addOpenMenu adds a drop-down's list, if it is open.
func (p *painter) addOpenMenu(s *stack, name string, options func() []option) {
	if p.State.View.IsOpen(name) {
		s.y -= 2
		s.row(gap, p.menu(s.width, options()))
	}
}
