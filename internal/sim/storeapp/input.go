package storeapp

import (
	"errors"
	"image"
	"math"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim/app"
)

// point is in pixels of the display.
type point struct{ x, y float64 }

func (p *process) Touch(event app.TouchEvent) error {
	if event.Action != app.Move { // only a gesture's two ends matter
		p.handle(func() { p.touch(event) })
	}
	return nil
}

func (p *process) touch(event app.TouchEvent) {
	here, down := point{event.X, event.Y}, p.finger
	if event.Action == app.Down {
		p.finger = &here
		return
	}
	p.finger = nil
	p.inputs++
	if event.Action == app.Up && down != nil {
		p.gesture(*down, here)
	}
}

func (p *process) gesture(from, to point) {
	page, at := p.page, image.Pt(int(from.x), int(from.y))
	scaleX, scaleY := page.scale()
	dx, dy := (from.x-to.x)/scaleX, (from.y-to.y)/scaleY
	if math.Hypot(dx, dy) <= wire.TouchSlop {
		p.tap(at)
		return
	}
	if strip := page.deepest(page.front(), at, ofKind(wire.Strip)); strip != nil && math.Abs(dx) > math.Abs(dy) {
		p.send(page.scroll(strip, round(dx)), "")
	} else if list := page.deepest(page.front(), at, ofKind(wire.Scroll)); list != nil {
		p.send(page.scroll(list, round(dy)), "")
	}
}

func (p *process) tap(at image.Point) {
	page := p.page
	switch node := page.deepest(page.front(), at, func(n *wire.Node) bool { return isClickable(n) && !n.Disabled }); {
	case page.screen.Overlay != nil && !at.In(page.front().visible):
		p.send(page.screen.Outside, "")
	case node == nil:
	case node.Types != "":
		p.typeKey(node.Types)
	default:
		if node.Kind == wire.Field {
			page.focus(node)
		}
		p.send(node.Tap, page.textOf(node))
	}
}

// typeKey presses a key of the drawn keyboard.
func (p *process) typeKey(text string) {
	switch field := p.page.field; {
	case field == nil:
	case text == wire.TypesEnter:
		p.submit(field)
	case text == wire.TypesDelete:
		field.press(app.KeyEvent{Code: app.KeyDel})
	default:
		field.insert(text)
	}
}

func (p *process) submit(f *field) { p.send(f.node.Submit, p.page.textOf(f.node)) }

func (p *process) Key(event app.KeyEvent) error {
	if event.Code.Modifier() == 0 {
		p.handle(func() { p.key(event) })
	}
	return nil
}

// key edits on a press, and sends on a release.
func (p *process) key(event app.KeyEvent) {
	field := p.page.field
	if p.keyDown = !event.Up; p.keyDown {
		if field != nil {
			field.press(event)
		}
		return
	}
	p.inputs++
	switch {
	case event.Code == app.KeyBack:
		p.send(p.page.screen.Back, "")
	case field != nil && (event.Code == app.KeyEnter || event.Code == app.KeyNumpadEnter):
		p.submit(field)
	}
}

func (p *process) Paste(text string) error {
	p.handle(func() {
		if field := p.page.field; field != nil {
			field.insert(text)
		}
	})
	return nil
}

func (p *process) SetText(view *app.View, text string) error {
	if p.tree == nil || p.tree.fields[view] == nil {
		return errors.New("that view is not a field of the current screen")
	}
	target := field{node: p.tree.fields[view]}
	target.selectAll()
	target.insert(text)
	if p.page.focused(target.node) {
		*p.page.field = target
	}
	p.tree = nil
	return nil
}
