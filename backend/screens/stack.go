package screens

import (
	"slices"

	"github.com/cartproof/cartproof/backend/wire"
)

// stack places rows of nodes from top to bottom. Rows are not nodes themselves,
// which keeps the tree shallow and the reply small.
type stack struct {
	x, y, width int
	nodes       []wire.Node
}

// newStack makes room for so many nodes at once: they are large, and growing by
// appends would be most of a screen's cost.
func newStack(x, y, width, expected int) *stack {
	return &stack{x: x, y: y, width: width, nodes: make([]wire.Node, 0, expected)}
}

// inCard is a stack for the inside of a full-width card.
func inCard() *stack { return newStack(inset, inset, innerWidth, 4) }

// inList is a stack for the inside of the scroll area.
func inList() *stack { return &stack{x: gap, y: gap, width: cardWidth} }

// row adds nodes side by side, centred on the tallest, and leaves a space below.
// Those without a width share what the others leave.
func (s *stack) row(below int, nodes ...wire.Node) {
	const between = 6
	spare, flexible, height := s.width-between*(len(nodes)-1), 0, 0
	for _, n := range nodes {
		spare, height = spare-n.Box[2], max(height, n.Box[3])
		if n.Box[2] == 0 {
			flexible++
		}
	}
	x := s.x
	for _, n := range nodes {
		if n.Box[2] == 0 {
			n.Box[2] = spare / flexible
			spare, flexible = spare-n.Box[2], flexible-1
		}
		n.Box[0], n.Box[1] = x, s.y+(height-n.Box[3])/2
		x += n.Box[2] + between
		anchorArt(&n)
		s.nodes = append(s.nodes, n)
	}
	s.y += height + below
}

// anchorArt places art whose x is negative, and so counts from the node's far end.
func anchorArt(n *wire.Node) {
	if box := n.ArtBox; box != nil && box[0] < 0 {
		n.ArtBox = &wire.Box{n.Box[2] + box[0], box[1], box[2], box[3]}
	}
}

// bands adds each node as a row with no space below it, but for zero nodes.
func (s *stack) bands(nodes ...wire.Node) {
	for _, n := range nodes {
		if n.Kind != "" {
			s.row(0, n)
		}
	}
}

// cardOf wraps a stack, whose last row has left the bottom margin.
func (p *painter) cardOf(s *stack) wire.Node {
	n := group(p.card, wire.Box{3: s.y}, s.nodes...)
	n.Radius = cardRadius
	return n
}

// panel wraps a stack as a band across the window, outside the scroll area.
func (p *painter) panel(s *stack) wire.Node {
	return group(p.card, wire.Box{0, 0, wire.Width, s.y}, s.nodes...)
}

// footer is a panel that a line sets off from the cards which scroll under it.
func (p *painter) footer(s *stack) wire.Node {
	s.nodes = slices.Insert(s.nodes, 0, p.rule())
	return p.panel(s)
}

func (p *painter) rule() wire.Node { return group(p.line, wire.Box{0, 0, wire.Width, 1}) }

// inPanel is a stack for the inside of a panel.
func inPanel() *stack { return newStack(inset, gap, wire.Width-2*inset, 11) }
