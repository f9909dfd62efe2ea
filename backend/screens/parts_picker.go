package screens

import (
	"cmp"
	"slices"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// option is one of the values of a picker.
type option struct {
	id, text string
	// description may be empty.
	description string
	op          shop.Op
	on          bool
}

// picker adds a choice of one among several: radio buttons or, where the interface
// has a panel of that name, a drop-down that opens in the page or as a sheet.
func (p *painter) picker(s *stack, name, title string, options []option) {
	panel := p.State.View.Panel(name)
	if panel == nil {
		p.addRadios(s, options)
		return
	}
	chosen := "Choose…"
	if i := slices.IndexFunc(options, func(o option) bool { return o.on }); i >= 0 {
		chosen = options[i].text
	}
	s.row(6, p.dropDown(name, title, chosen))
	if panel.Kind == shop.Sheet {
		p.sheet(name, title, fromBottom, func(content, _ *stack) { p.addRadios(content, options) })
	} else if p.State.View.IsOpen(name) {
		s.y -= 4
		s.row(6, p.menu(s.width, options))
	}
}

// dropDown is the box that opens and closes a panel, and shows what is chosen in it.
func (p *painter) dropDown(name, title, chosen string) wire.Node {
	n := described(title+": "+chosen, aligned(wire.Start, p.outlined(p.button(IDDropDown, chosen, show(name), 40))))
	n.Kind, n.Bold, n.Radius, n.Pad = wire.Select, false, gap, inset
	mark := chevronDownIcon()
	if p.State.View.IsOpen(name) {
		n.Tap, n.Border, mark = hide(name).String(), p.accent, chevronUpIcon()
	}
	return trailing(p.symbol(mark, p.faint), 16, n)
}

// menu is the list of an open drop-down.
func (p *painter) menu(width int, options []option) wire.Node {
	s := newStack(4, 4, width-8, len(options))
	for _, o := range options {
		row := p.optionRow(o)
		row.Kind, row.Pad, row.Radius, row.Box[3] = wire.Toggle, gap, 4, 36
		if o.on {
			row.Fill = p.tint
			row = trailing(p.symbol(checkIcon(), p.accent), 16, row)
		}
		s.row(0, row)
	}
	n := group(p.card, wire.Box{0, 0, width, s.y + 4}, s.nodes...)
	n.ID, n.Border, n.Radius = IDDropDownList, p.line, gap
	return n
}

// revealMenu has the list scroll until a drop-down that has just been opened is in view, but never past its box.
func (p *painter) revealMenu(screen *wire.Screen) {
	last := p.Last()
	if !OpensMenu(&p.Session, last.Op) || last.Refused {
		return
	}
	layer, closer := cmp.Or(screen.Overlay, &screen.Root), hide(last.Op.Arg).String()
	for i := range layer.Children {
		list, top, bottom := &layer.Children[i], 0, 0
		if list.Kind != wire.Scroll {
			continue
		}
		var visit func(nodes []wire.Node, y int)
		visit = func(nodes []wire.Node, y int) {
			for j := range nodes {
				n := &nodes[j]
				if n.Tap == closer {
					top = y + n.Box[1]
				} else if n.ID == IDDropDownList || n.ID == IDAddress && last.Op.Arg == addressMenu {
					bottom = y + n.Box[1] + n.Box[3]
				}
				visit(n.Children, y+n.Box[1])
			}
		}
		visit(list.Children, 0)
		list.LeastOffset = max(0, min(top, bottom+gap-list.Box[3]))
	}
}

// OpensMenu reports whether an operation opens a drop-down of the session's page.
func OpensMenu(session *shop.Session, op shop.Op) bool {
	panel := session.State.View.Panel(op.Arg)
	return op.Verb == shop.Show && panel != nil && panel.Kind == shop.Menu
}

func (p *painter) optionRow(o option) wire.Node {
	n := described(o.description, aligned(wire.Start, p.link(o.id, o.text, o.op)))
	n.Ink, n.Checked, n.Box[3] = p.ink, o.on, 40
	return n
}

func (p *painter) addRadios(s *stack, options []option) {
	for _, o := range options {
		s.row(0, p.radio(o))
	}
	s.y += 4
}

func (p *painter) radio(o option) wire.Node {
	art := []wire.Shape{{wire.Ellipse, int64(p.faint), 0, 0, 100, 100}, {wire.Ellipse, int64(p.card), 9, 9, 82, 82}}
	if o.on {
		art[0][1] = int64(p.accent)
		art = append(art, wire.Shape{wire.Ellipse, int64(p.accent), 24, 24, 52, 52})
	}
	n := leading(art, 20, p.optionRow(o))
	n.Kind = wire.Radio
	return n
}

func (p *painter) checkBox(o option) wire.Node {
	art := []wire.Shape{{wire.RoundRect, int64(p.faint), 0, 0, 100, 100, 18}, {wire.RoundRect, int64(p.card), 9, 9, 82, 82, 10}}
	if o.on {
		art = []wire.Shape{{wire.RoundRect, int64(p.accent), 0, 0, 100, 100, 18}, {wire.Stroke, int64(p.onAccent), 11, 24, 52, 42, 70, 76, 32}}
	}
	n := leading(art, 20, p.optionRow(o))
	n.Kind = wire.Check
	return n
}
