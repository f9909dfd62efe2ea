package screens

import (
	"fmt"
	"strconv"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

const noticeHeight = 36

// body is what one page puts between the top bar and the navigation.
type body struct {
	// above and below stay in place. Either may be the zero node.
	above, below wire.Node
	list         *stack
	// more, if set, is sent when the list has been scrolled to its end.
	more shop.Op
}

// Render returns the screen that the session is on.
func Render(session shop.Session) wire.Screen {
	screen := Layout(session)
	if !session.Setup.UI.IsClassic() {
		rename(&session.Setup.UI, &screen)
	}
	return screen
}

// Layout is Render with the ids of this package, whatever ids the interface shows.
func Layout(session shop.Session) wire.Screen {
	p := newPainter(session)
	screen := wire.Screen{Name: string(session.State.Page.Screen), Key: Key(&session), Root: p.frame(p.withHazards(p.body()))}
	switch sheet := session.State.View.Sheet(); {
	case session.State.Hazards.Dialog:
		screen.Back = string(shop.Dismiss)
	case session.State.Popup:
		interruptionsAxis().of(p)(p, &screen)
	case sheet != nil:
		screen.Overlay, screen.Back, screen.Outside = p.overlay, hide(sheet.Name).String(), hide(sheet.Name).String()
	case session.State.Page.Screen != shop.Home:
		screen.Back = string(shop.Back)
	}
	p.finishScreen(&screen)
	p.revealMenu(&screen)
	if session.State.Hazards.Dialog {
		screen.Overlay = p.fakeDialog()
	}
	return screen
}

func newPainter(session shop.Session) *painter {
	p := &painter{Session: session, theme: themeOf(&session.Setup)}
	p.scale, p.vocabulary, p.iconsAlone = p.textScale, wordsAxis().of(p), labelsAxis().of(p)
	if session.Setup.UI.IsClassic() {
		p.head, p.foot = p.topBar(), p.navigation()
	} else {
		p.layOutBars()
	}
	return p
}

// Key is a session's wire.Screen.Key. It leaves out the product page's selection, so choosing keeps the scroll
// offset. A sheet is part of it: the page beneath is in no UI tree, so an offset that it kept could not be seen.
func Key(session *shop.Session) string {
	page, view := &session.State.Page, &session.State.View
	number := page.Number
	if page.Screen == shop.Results && session.Setup.UI.Rules.Paging == shop.Growing {
		number = 0
	}
	identity := fmt.Sprintf("%+v %d %s%s", page.Query, number, page.Pick.SKU, page.Order)
	for _, name := range view.Open {
		if kind := view.Panel(name).Kind; kind == shop.Sheet || kind == shop.Step {
			identity += " " + name
		}
	}
	return string(page.Screen) + "-" + strconv.FormatUint(catalog.Hash(0, identity), 36)
}

func (p *painter) body() body {
	if page, isExtra := p.extraPage(); isExtra {
		return page
	}
	switch p.State.Page.Screen {
	case shop.Search:
		return p.searchPage()
	case shop.Results:
		return p.resultsPage()
	case shop.Product:
		return p.withClosing(p.withProductExtras(p.productPage()))
	case shop.Cart:
		return p.cartPage()
	case shop.Wishlist:
		return p.wishlistPage()
	case shop.Checkout:
		return p.checkoutPage()
	case shop.Placed:
		return p.placedPage()
	case shop.Orders:
		return p.ordersPage()
	default:
		return p.homePage()
	}
}

// frame gives the list the height that the other bands leave. A notice takes its room from
// the list's foot, so that nothing moves under a finger when one appears.
func (p *painter) frame(b body) wire.Node {
	var notice wire.Node
	if p.State.View.Sheet() == nil {
		notice = p.notice()
	}
	list := wire.Node{Kind: wire.Scroll, ID: IDList, More: b.more.String(), Children: b.list.nodes}
	list.Box = wire.Box{0, 0, wire.Width, p.room() - b.above.Box[3] - b.below.Box[3] - notice.Box[3]}
	window := newStack(0, 0, wire.Width, 6)
	window.bands(p.head, b.above, list, notice, b.below, p.foot)
	return group(p.page, wire.Box{0, 0, wire.Width, wire.Height}, window.nodes...)
}

// room is the height that the shop's bars leave to a page.
func (p *painter) room() int { return wire.Height - p.head.Box[3] - p.foot.Box[3] }

func (p *painter) notice() wire.Node {
	notice := p.State.Notice
	if notice.Text == "" {
		return wire.Node{}
	}
	n := p.paragraph(IDNotice, p.sayNotice(notice.Text), regular-1, p.card, 2)
	n.Box[3], n.Fill, n.Pad, n.Bold = noticeHeight, p.good, inset, true
	if notice.Problem {
		n.Fill = p.warn
	}
	return n
}

// emptyPage says why there is no list.
func (p *painter) emptyPage(picture icon, title, advice phrase) *stack {
	list := inList()
	list.y = 110
	list.row(20, drawing(p.symbol(picture, p.line), wire.Box{3: 96}))
	list.row(gap, aligned(wire.Center, p.heading(IDEmpty, p.say(title), large)))
	list.row(gap, aligned(wire.Center, p.text("", p.say(advice), regular, p.faint)))
	return list
}

// titled starts a list with the page's heading.
func (p *painter) titled(title string) *stack {
	list := inList()
	heading := p.heading(IDHeading, title, huge-2)
	heading.Pad, heading.Box[3] = 4, 32
	list.row(4, heading)
	return list
}
