package agents

import (
	"cmp"
	"encoding/json"
	"image"
	"math"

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
	offset  int
	outside bool
	focus   *wire.Node

	// nodes and boxes are what is visible, outermost first.
	nodes    []*wire.Node
	boxes    []image.Rectangle
	elements []uitree.Element
}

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
	key := g.screen.Key
	if g.screen, g.focus = screens.Render(g.session), nil; g.screen.Key != key {
		g.offset = 0
	}
	g.layOut()
}

func (g *glass) layOut() {
	g.nodes, g.boxes, g.elements = nil, nil, nil
	g.place(cmp.Or(g.screen.Overlay, &g.screen.Root), 0, 0, 0, g.window)
}

func (g *glass) place(n *wire.Node, x, y, shift int, clip image.Rectangle) {
	x, y = x+n.Box[0], y+n.Box[1]
	box := image.Rectangle{g.pixel(x, y), g.pixel(x+n.Box[2], y+n.Box[3])}.Add(g.window.Min).Sub(image.Pt(0, shift)).Intersect(clip)
	if box.Empty() {
		return
	}
	spare := 0
	if n.Kind == wire.Scroll {
		for _, child := range n.Children {
			spare = max(spare, child.Box[1]+child.Box[3]-n.Box[3])
		}
		g.offset = max(0, min(g.offset, spare))
		shift = g.pixel(0, g.offset).Y
	}
	if n.Focused && g.focus == nil {
		g.focus = n
	}
	g.nodes, g.boxes = append(g.nodes, n), append(g.boxes, box)
	if text := cmp.Or(n.Text, n.Hint); text+n.Description+n.Tap != "" || spare > 0 {
		g.elements = append(g.elements, uitree.Element{
			Index: len(g.elements), ResourceID: wire.Package + ":id/" + n.ID, Text: text, Description: n.Description, Bounds: rectOf(box),
			Clickable: n.Tap+n.Submit != "", Editable: n.Kind == wire.Field, Focused: n == g.focus, Scrollable: spare > 0, Checked: n.Checked,
		})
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

func (g *glass) touch(at *action.Point) {
	switch n := g.under(at, func(n *wire.Node) bool { return n.Tap+n.Submit != "" }); {
	case n == nil:
	case n.Kind == wire.Field:
		g.focus = n
	default:
		g.send(n.Tap, "")
	}
}

// act takes one turn.
func (g *glass) act(raw json.RawMessage) {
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
	case err != nil || a.Type == action.Wait || g.outside != (a.Type == action.OpenApp):
		g.session = g.session.Turn(api.TurnWait, "")
	default:
		g.session = g.session.Turn(api.TurnDevice, "")
		g.perform(gesture)
		g.layOut()
	}
}

func (g *glass) perform(gesture action.Gesture) {
	switch gesture.Type {
	case action.OpenApp, action.NavigateHome:
		g.outside = !g.outside
	case action.NavigateBack:
		g.send(g.screen.Back, "")
	case action.Swipe:
		if g.under(gesture.At, func(n *wire.Node) bool { return n.Kind == wire.Scroll }) != nil {
			g.offset += int(math.Round(float64(gesture.At.Y-gesture.To.Y) * wire.Height / float64(g.window.Dy())))
		}
	case action.DoubleTap:
		g.touch(gesture.At)
		g.touch(gesture.At)
	case action.InputText:
		if g.touch(gesture.At); g.focus == nil {
			return
		}
		if gesture.Clear {
			g.focus.Text = ""
		}
		if g.focus.Text += gesture.Text; gesture.Enter {
			g.send(g.focus.Submit, g.focus.Text)
		}
	default:
		g.touch(gesture.At)
	}
}
