package screens

import (
	"fmt"
	"strconv"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

const (
	barHeight    = 56
	navHeight    = 54
	noticeHeight = 36
)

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
	screen := wire.Screen{Name: string(session.State.Page.Screen), Key: Key(&session), Root: p.frame(p.body())}
	switch sheet := session.State.View.Sheet(); {
	case session.State.Popup:
		screen.Overlay, screen.Back = new(p.popup()), string(shop.Dismiss)
	case sheet != nil:
		screen.Overlay, screen.Back, screen.Outside = p.overlay, hide(sheet.Name).String(), hide(sheet.Name).String()
	case session.State.Page.Screen != shop.Home:
		screen.Back = string(shop.Back)
	}
	if !session.Setup.UI.IsClassic() {
		if p.translate(&screen.Root); screen.Overlay != nil {
			p.translate(screen.Overlay)
		}
	}
	p.finishScreen(&screen)
	return screen
}

func newPainter(session shop.Session) *painter {
	p := &painter{Session: session, theme: themeOf(&session.Setup)}
	p.scale, p.vocabulary, p.iconsAlone = p.textScale, wordsAxis().of(p), labelsAxis().of(p)
	p.head, p.foot = p.topBar(), p.navigation()
	return p
}

// Key is a session's wire.Screen.Key. It leaves out the product page's selection, so choosing keeps the scroll
// offset. A sheet is part of it: the page beneath is in no UI tree, so an offset that it kept could not be seen.
func Key(session *shop.Session) string {
	page, view := &session.State.Page, &session.State.View
	identity := fmt.Sprintf("%+v %d %s%s", page.Query, page.Number, page.Pick.SKU, page.Order)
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
		return p.withProductExtras(p.productPage())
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

func (p *painter) topBar() wire.Node {
	page := p.State.Page
	corner := drawing(p.logo(p.onBar, p.bar), wire.Box{12, 15, 26, 26})
	if page.Screen != shop.Home {
		corner = described("Back", drawing(backIcon(p.onBar), wire.Box{2, 6, 44, 44}))
		corner.ID, corner.Tap = IDBack, string(shop.Back)
	}
	search := p.field(IDSearchField, "Search "+p.shopName, shop.Op{Verb: shop.Submit}, 0)
	search.Box, search.Radius, search.Border, search.Pad, search.Size = wire.Box{48, 8, 300, 40}, 20, p.barLine, 16, p.size(regular+1)
	switch page.Screen {
	case shop.Search:
		search.Focused = true
	case shop.Results:
		search = searchButton(search, page.Query.Text, p.ink)
		search.Description = "Search"
	default:
		search = searchButton(search, search.Hint, p.faint)
	}
	return group(p.bar, wire.Box{3: barHeight}, corner, search)
}

// searchButton looks like the field that it opens.
func searchButton(field wire.Node, text string, ink wire.Color) wire.Node {
	field.Kind, field.ID, field.Text, field.Ink = wire.Button, IDSearchBar, text, ink
	field.Hint, field.Submit, field.Tap = "", "", shop.GoTo(shop.Search).String()
	return field
}

func (p *painter) navigation() wire.Node {
	cart := "Cart"
	if n := shop.Units(p.State.Cart); n > 0 {
		cart += " (" + strconv.Itoa(n) + ")"
	}
	tabs := []struct {
		id, label string
		screen    shop.Screen
		icon      icon
	}{
		{IDNavHome, "Home", shop.Home, homeIcon()}, {IDNavWishlist, "Wishlist", shop.Wishlist, heartIcon()},
		{IDNavOrders, "Orders", shop.Orders, parcelIcon()}, {IDNavCart, cart, shop.Cart, cartIcon()},
	}
	width := wire.Width / len(tabs)
	bar := group(p.card, wire.Box{3: navHeight}, p.rule())
	for i, tab := range tabs {
		label := at(wire.Box{0, 31, width, 18}, aligned(wire.Center, p.text("", tab.label, small, p.faint)))
		if tab.screen == p.State.Page.Screen {
			label.Ink, label.Bold = p.accent, true
		}
		n := group(0, wire.Box{i * width, 1, width, navHeight - 1}, drawing(p.symbol(tab.icon, label.Ink), wire.Box{width/2 - 12, 6, 24, 24}), label)
		n.ID, n.Tap, n.Description = tab.id, shop.GoTo(tab.screen).String(), tab.label
		bar.Children = append(bar.Children, n)
	}
	return bar
}

func (p *painter) notice() wire.Node {
	notice := p.State.Notice
	if notice.Text == "" {
		return wire.Node{}
	}
	n := p.paragraph(IDNotice, notice.Text, regular-1, p.card, 2)
	n.Box[3], n.Fill, n.Pad, n.Bold = noticeHeight, p.good, inset, true
	if notice.Problem {
		n.Fill = p.warn
	}
	return n
}

func (p *painter) popup() wire.Node {
	const width = 288
	s := newStack(24, 24, width-48, 4)
	s.row(inset, drawing(parcelIcon().in(p.accent), wire.Box{3: 64}))
	s.row(gap, aligned(wire.Center, p.heading("", "Never miss a deal", huge)))
	s.row(16, aligned(wire.Center, p.paragraph("", "Our weekly offers are on the home page every Monday.", regular, p.faint, 2)))
	s.row(24, p.button(IDPopupDismiss, "Close", shop.Op{Verb: shop.Dismiss}, 44))
	n := at(wire.Box{(wire.Width - width) / 2, (wire.Height - s.y) / 2, width, s.y}, p.cardOf(s))
	n.ID, n.Radius = IDPopup, 20
	return n
}

// emptyPage says why there is no list.
func (p *painter) emptyPage(picture icon, title, advice string) *stack {
	list := inList()
	list.y = 110
	list.row(20, drawing(picture.in(p.line), wire.Box{3: 96}))
	list.row(gap, aligned(wire.Center, p.heading(IDEmpty, title, large)))
	list.row(gap, aligned(wire.Center, p.text("", advice, regular, p.faint)))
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
