package screens

import "github.com/cartproof/cartproof/backend/wire"

type corners int

const (
	regularCorners corners = iota
	squareCorners
	slightCorners
	roundCorners
	cornerStyles
)

type cardStyle int

const (
	filledCards cardStyle = iota
	outlinedCards
	ruledCards
	cardStyles
)

// buttonStyle is how a button looks that every item of a list has.
type buttonStyle int

const (
	filledButtons buttonStyle = iota
	tonalButtons
	outlinedButtons
	buttonStyles
)

// minor restyles a button that repeats down a list.
func (t *theme) minor(button wire.Node) wire.Node {
	switch t.buttons {
	case tonalButtons:
		button.Fill, button.Ink = t.tint, t.accent
	case outlinedButtons:
		button.Fill, button.Border, button.Ink = t.card, t.accent, t.accent
	}
	return button
}

func (t *theme) finishScreen(screen *wire.Screen) {
	screen.Face, screen.Rigid = t.face, t.face != ""
	t.finish(&screen.Root)
	if screen.Overlay != nil {
		t.finish(screen.Overlay)
	}
}

// finish gives a laid-out tree the shop's corners, card style and spacing, so that pages are written
// once, with classic's measures. It changes nothing in classic.
func (t *theme) finish(n *wire.Node) {
	n.Repeats = t.face != "" && (n.ID == IDIncrease || n.ID == IDDecrease)
	if n.Kind == wire.Scroll {
		t.separate(n)
	}
	if t.cards == outlinedCards && t.isCard(n) {
		n.Border = t.line
	}
	n.Radius = t.radius(n)
	for i := range n.Children {
		t.finish(&n.Children[i])
	}
}

func (t *theme) isCard(n *wire.Node) bool {
	return n.Kind == wire.Group && n.Fill == t.card && n.Radius == cardRadius
}

func (t *theme) radius(n *wire.Node) int {
	width, height := n.Box[2], n.Box[3]
	radius := n.Radius
	if 2*radius+1 >= min(width, height) {
		// Swatches, badges and radio buttons are round in every shop.
		if t.pills || width < height*3/2 {
			return radius
		}
		radius = min(radius, gap)
	}
	switch t.corners {
	case squareCorners:
		return min(radius, 1)
	case slightCorners:
		return radius / 2
	case roundCorners:
		return min(radius*3/2, 24, width/2, height/2)
	}
	return radius
}

// separate spreads the rows of cards in a list, and rules them off if the cards have no edges.
func (t *theme) separate(list *wire.Node) {
	if t.air == 0 && t.cards != ruledCards {
		return
	}
	nodes, shift := list.Children[:0], 0
	if t.cards == ruledCards {
		nodes = make([]wire.Node, 0, 2*len(list.Children))
	}
	for i, n := range list.Children {
		bottom := n.Box[1] + n.Box[3]
		n.Box[1] += shift
		nodes = append(nodes, n)
		if i+1 == len(list.Children) || !t.isCard(&n) {
			continue
		}
		// Cards side by side leave no space, and tiles smaller than an item need no rule.
		if space := list.Children[i+1].Box[1] - bottom; space > 0 {
			if t.cards == ruledCards && n.Box[2] > cardWidth/3 {
				nodes = append(nodes, group(t.line, wire.Box{2 * gap, bottom + shift + (space+t.air)/2, list.Box[2] - 4*gap, 1}))
			}
			shift += t.air
		}
	}
	list.Children = nodes
}
