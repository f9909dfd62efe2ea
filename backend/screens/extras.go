package screens

import (
	"fmt"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/typeface"
	"github.com/cartproof/cartproof/backend/wire"
)

// This file connects the pages that a setup must switch on, and has the parts that they share.

// extraPage reports false for a page that every store has.
func (p *painter) extraPage() (body, bool) {
	switch screen := p.State.Page.Screen; {
	case screen == shop.Reviews:
		return p.reviewsPage(), true
	case screen == shop.Questions:
		return p.questionsPage(), true
	case screen == shop.Orders && p.Setup.Today != 0:
		return p.historyPage(), true
	case screen == shop.OrderPage:
		return p.orderPage(), true
	case screen == shop.PolicyPage:
		return p.policyPage(), true
	case screen == shop.RequestForm:
		return p.requestPage(), true
	default:
		return body{}, false
	}
}

// prose is text with as many lines as it needs at that width.
func (p *painter) prose(id, text string, base int, ink wire.Color, width int) wire.Node {
	return p.paragraph(id, text, base, ink, typeface.Lines(p.face, text, p.size(base), false, width))
}

func (p *painter) boldProse(id, text string, base int, ink wire.Color, width int) wire.Node {
	return bold(p.paragraph(id, text, base, ink, typeface.Lines(p.face, text, p.size(base), true, width)))
}

func (p *painter) today() wire.Node {
	return p.text(IDToday, "Today is "+p.Setup.Today.Time().Format("Monday, January 2, 2006"), regular-1, p.faint)
}

// addToday adds the date and, if the lines do not leave at once, why even the fastest shipping is late.
func (p *painter) addToday(s *stack, lines []shop.Line) {
	s.row(0, p.today())
	if lead := p.Setup.LeadDays(lines); lead > 0 {
		s.row(0, p.prose(IDLeadTime, "Leaves the store in "+count(lead, "day")+", then ships.", regular-1, p.faint, s.width))
	}
	s.y += 6
}

// onwardRow is a whole row that leads to another page.
func (p *painter) onwardRow(id, text string, op shop.Op) wire.Node {
	n := aligned(wire.Start, p.link(id, text, op))
	n.Box[3], n.Ink, n.Bold = touchSize, p.ink, true
	return trailing(p.symbol(chevronRightIcon(), p.faint), 18, n)
}

// addPageTurns ends a list of reviews or orders that has several pages.
func (p *painter) addPageTurns(list *stack, previous, next string) {
	shown := p.State.Shown
	var buttons []wire.Node
	if shown.Number > 0 {
		buttons = append(buttons, p.outlined(p.button(IDPreviousPage, previous, shop.Numbered(shop.TurnPage, shown.Number-1), 40)))
	}
	if shown.Number+1 < shown.Pages() {
		buttons = append(buttons, p.outlined(p.button(IDNextPage, next, shop.Numbered(shop.TurnPage, shown.Number+1), 40)))
	}
	if len(buttons) > 0 {
		list.row(gap, buttons...)
	}
}

// pageCount says how long a list of reviews or orders is.
func (p *painter) pageCount(noun string) wire.Node {
	shown := p.State.Shown
	text := count(shown.Total, noun)
	if shown.Pages() > 1 {
		text += fmt.Sprintf(", page %d of %d", shown.Number+1, shown.Pages())
	}
	return p.text(IDResultCount, text, regular-1, p.faint)
}

// addCaption adds a line under a page's heading.
func addCaption(list *stack, below int, n wire.Node) {
	n.Pad = 4
	list.row(below, n)
}
