package agents

import (
	"cmp"
	"encoding/json"
	"image"
	"math"
	"strings"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/uitree"
)

// glass is a front end as package wire describes it, without a phone or a network. It lays the
// real screens out in pixels, and takes actions through the real parser, as touches.
type glass struct {
	session shop.Session
	window  image.Rectangle
	screen  wire.Screen
	// offsets are those of lists and strips, and typed is what named fields hold.
	offsets map[widget]int
	typed   map[widget]draft
	outside bool
	focus   *wire.Node

	// nodes and boxes are what is visible, outermost first.
	nodes    []*wire.Node
	boxes    []image.Rectangle
	elements []uitree.Element
	// glimpsed are the elements between the two taps of the last double tap.
	glimpsed []uitree.Element
}

// widget tells a node again in the next screen.
type widget struct {
	kind wire.Kind
	name string
}

func widgetOf(n *wire.Node) widget { return widget{n.Kind, n.Name} }

// draft is a field's text, with the backend's text that it began from.
type draft struct{ from, text string }

func newGlass(session shop.Session, window image.Rectangle) *glass {
	g := &glass{session: session, window: window}
	g.render()
	return g
}

func rectOf(r image.Rectangle) uitree.Rect {
	return uitree.Rect{Left: r.Min.X, Top: r.Min.Y, Right: r.Max.X, Bottom: r.Max.Y}
}

func (g *glass) shown() api.Screen {
	return api.Screen{Window: rectOf(g.window), Elements: g.elements, Outside: g.outside}
}

func (g *glass) pixel(x, y int) image.Point {
	return image.Pt((2*x*g.window.Dx()+wire.Width)/(2*wire.Width), (2*y*g.window.Dy()+wire.Height)/(2*wire.Height))
}

func (g *glass) render() {
	key, offsets, typed, focus := g.screen.Key, g.offsets, g.typed, g.focus
	g.screen, g.focus, g.offsets, g.typed = screens.Render(g.session), nil, map[widget]int{}, map[widget]draft{}
	var adopt func(n *wire.Node)
	adopt = func(n *wire.Node) {
		if w := widgetOf(n); n.Kind.Scrolls() && g.screen.Key == key {
			g.offsets[w] = min(max(offsets[w], n.LeastOffset), n.Overflow())
		} else if n.Kind == wire.Field && n.Name != "" {
			g.typed[w] = draft{n.Text, n.Text}
			if old, was := typed[w]; was && g.screen.Key == key && !n.Replace && old.from == n.Text {
				g.typed[w], n.Text = old, old.text
			}
			if focus != nil && g.screen.Key == key && widgetOf(focus) == w && g.focus == nil {
				g.focus = n
			}
		}
		if n.Focused {
			g.focus = n
		}
		for i := range n.Children {
			adopt(&n.Children[i])
		}
	}
	adopt(g.front())
	g.layOut()
}

func (g *glass) front() *wire.Node { return cmp.Or(g.screen.Overlay, &g.screen.Root) }

func (g *glass) layOut() {
	g.nodes, g.boxes, g.elements = nil, nil, nil
	g.place(g.front(), 0, 0, image.Point{}, g.window)
}

func takesTouch(n *wire.Node) bool { return n.Tap+n.Types != "" || n.Kind == wire.Field }

func (g *glass) place(n *wire.Node, x, y int, shift image.Point, clip image.Rectangle) {
	x, y = x+n.Box[0], y+n.Box[1]
	box := image.Rectangle{g.pixel(x, y), g.pixel(x+n.Box[2], y+n.Box[3])}.Add(g.window.Min).Sub(shift).Intersect(clip)
	if box.Empty() {
		return
	}
	e := uitree.Element{
		Index: len(g.elements), Text: cmp.Or(n.Text, n.Hint), Description: n.Description, Bounds: rectOf(box), Clickable: takesTouch(n),
		Editable: n.Kind == wire.Field, Focused: n == g.focus, Scrollable: n.Kind.Scrolls() && (n.Overflow() > 0 || n.More != ""), Checked: n.Checked,
	}
	if n.ID != "" {
		e.ResourceID = wire.Package + ":id/" + n.ID
	}
	switch n.Kind {
	case wire.Scroll:
		shift.Y = g.pixel(0, g.offsets[widgetOf(n)]).Y
	case wire.Strip:
		shift.X, e.Class = g.pixel(g.offsets[widgetOf(n)], 0).X, "android.widget.HorizontalScrollView"
	}
	g.nodes, g.boxes = append(g.nodes, n), append(g.boxes, box)
	if e.Text+e.Description != "" || e.Clickable || e.Scrollable {
		g.elements = append(g.elements, e)
	}
	for i := range n.Children {
		g.place(&n.Children[i], x, y, shift, box)
	}
}

func (g *glass) under(at *action.Point, wanted func(*wire.Node) bool) (found *wire.Node) {
	for i, n := range g.nodes {
		if image.Pt(at.X, at.Y).In(g.boxes[i]) && wanted(n) {
			found = n
		}
	}
	return found
}

func (g *glass) send(op, text string) {
	if op != "" {
		g.session = g.session.Do(shop.ParseOp(op), text)
		g.render()
	}
}

// textOf is what goes with a node's operation.
func (g *glass) textOf(n *wire.Node) string {
	if n.Sends == nil && n.Kind == wire.Field {
		return n.Text
	}
	texts := make([]string, len(n.Sends))
	for i, name := range n.Sends {
		texts[i] = g.typed[widget{wire.Field, name}].text
	}
	return wire.JoinFields(texts...)
}

func (g *glass) touch(at *action.Point) {
	switch n := g.under(at, takesTouch); {
	case g.under(at, func(*wire.Node) bool { return true }) == nil:
		g.send(g.screen.Outside, "")
	case n == nil:
	case n.Kind == wire.Field:
		g.focus = n
	case n.Types == wire.TypesDelete:
		g.write(g.focus.Text[:max(0, len(g.focus.Text)-1)], false)
	case n.Types != "":
		g.write(g.focus.Text+strings.TrimSuffix(n.Types, wire.TypesEnter), n.Types == wire.TypesEnter)
	default:
		g.send(n.Tap, g.textOf(n))
	}
}

// write sets the focused field's text.
func (g *glass) write(text string, enter bool) {
	w := widgetOf(g.focus)
	if g.focus.Text, g.typed[w] = text, (draft{g.typed[w].from, text}); enter {
		g.send(g.focus.Submit, g.textOf(g.focus))
	}
}

func (g *glass) drag(from, to *action.Point) {
	dx := int(math.Round(float64(from.X-to.X) * wire.Width / float64(g.window.Dx())))
	by := int(math.Round(float64(from.Y-to.Y) * wire.Height / float64(g.window.Dy())))
	n := g.under(from, func(n *wire.Node) bool { return n.Kind == wire.Scroll || n.Kind == wire.Strip && dx*dx > by*by })
	if n == nil {
		return
	}
	if n.Kind == wire.Strip {
		by = dx
	}
	offset := max(0, min(g.offsets[widgetOf(n)]+by, n.Overflow()))
	if g.offsets[widgetOf(n)] = offset; by > 0 && offset == n.Overflow() {
		g.send(n.More, "")
	}
}

// act takes one turn, and returns its gesture, if it made one.
func (g *glass) act(raw json.RawMessage) (made *action.Gesture) {
	a, err := action.Parse(raw)
	var gesture action.Gesture
	if err == nil {
		size := action.Size{Width: g.window.Max.X, Height: g.window.Max.Y}
		gesture, err = action.Resolve(a, action.View{Size: size, Window: rectOf(g.window), Elements: g.elements}, action.Space{})
	}
	switch {
	case err == nil && a.GivesUp():
		g.session = g.session.Turn(api.TurnInfeasible, "")
	case err == nil && a.Finishes():
		g.session = g.session.Turn(api.TurnComplete, a.Words())
	case err == nil && a.Type == action.NeedsConfirmation:
		g.session = g.session.Turn(api.TurnConfirm, "")
	case err == nil && a.Type == action.AskUser:
		g.session = g.session.Turn(api.TurnAsk, a.Words())
	case err != nil || a.Type == action.Wait || g.outside != (a.Type == action.OpenApp):
		g.session = g.session.Turn(api.TurnWait, "")
	default:
		g.session = g.session.Turn(api.TurnDevice, "")
		g.perform(gesture)
		g.layOut()
		made = &gesture
	}
	return made
}

func (g *glass) perform(gesture action.Gesture) {
	switch gesture.Type {
	case action.OpenApp, action.NavigateHome:
		g.outside = !g.outside
	case action.NavigateBack:
		g.send(g.screen.Back, "")
	case action.Swipe:
		g.drag(gesture.At, gesture.To)
	case action.DoubleTap:
		g.touch(gesture.At)
		g.glimpsed = g.elements
		g.touch(gesture.At)
	case action.InputText:
		if gesture.At != nil {
			g.touch(gesture.At)
		}
		if g.focus != nil && gesture.Clear {
			g.write(gesture.Text, gesture.Enter)
		} else if g.focus != nil {
			g.write(g.focus.Text+gesture.Text, gesture.Enter)
		}
	case action.KeyboardEnter:
		if g.focus != nil {
			g.write(g.focus.Text, true)
		}
	default:
		g.touch(gesture.At)
	}
}
