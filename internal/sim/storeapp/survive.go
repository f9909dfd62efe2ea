package storeapp

import (
	"image"

	"github.com/cartproof/cartproof/backend/wire"
)

// identity finds a node again in the next screen.
type identity struct {
	inOverlay bool
	kind      wire.Kind
	name      string
}

// state is a node that the user can change, with the text that the backend gave it.
type state struct {
	node  *wire.Node
	given string
}

// newPage takes over what survives of the previous page, which may be nil.
func newPage(screen *wire.Screen, window image.Rectangle, previous *page) *page {
	if previous == nil || previous.screen.Key != screen.Key {
		previous = &page{}
	}
	p := &page{screen: screen, window: window, states: map[identity]state{}, offsets: map[*wire.Node]int{}}
	p.adopt(&screen.Root, false, previous)
	if screen.Overlay != nil {
		p.adopt(screen.Overlay, true, previous)
	}
	return p
}

func (p *page) adopt(node *wire.Node, inOverlay bool, previous *page) {
	isField, hadFocus := node.Kind == wire.Field, false
	if node.Kind.Scrolls() || isField && node.Name != "" {
		id := identity{inOverlay, node.Kind, node.Name}
		p.states[id] = state{node, node.Text}
		switch before, found := previous.states[id]; {
		case !found:
		case isField:
			hadFocus = previous.focused(before.node)
			if !node.Replace && node.Text == before.given {
				node.Text = before.node.Text
			}
		default:
			p.offsets[node] = min(max(previous.offsets[before.node], node.LeastOffset), node.Overflow())
		}
	}
	inFront := inOverlay == (p.screen.Overlay != nil)
	if isField && inFront && (node.Focused || hadFocus) && (p.field == nil || !p.field.node.Focused) {
		p.focus(node)
	}
	for i := range node.Children {
		p.adopt(&node.Children[i], inOverlay, previous)
	}
}
