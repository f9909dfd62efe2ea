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
}

// Render returns the screen that the session is on.
func Render(session shop.Session) wire.Screen {
	look := themeOf(&session.Setup)
	p := &painter{Session: session, theme: look, scale: look.textScale}
	page := session.State.Page
	screen := wire.Screen{Name: string(page.Screen), Key: Key(page), Root: p.frame(p.body())}
	if page.Screen != shop.Home {
		screen.Back = string(shop.Back)
	}
	if session.State.Popup {
		popup := p.popup()
		screen.Overlay, screen.Back = &popup, string(shop.Dismiss)
	}
	p.finishScreen(&screen)
	return screen
}

// Key is a page's wire.Screen.Key. It leaves out the product page's selection, so choosing keeps the scroll offset.
func Key(page shop.Page) string {
	identity := fmt.Sprintf("%+v %d %s", page.Query, page.Number, page.Pick.SKU)
	return string(page.Screen) + "-" + strconv.FormatUint(catalog.Hash(0, identity), 36)
}

func (p *painter) body() body {
	switch p.State.Page.Screen {
	case shop.Search:
		return p.searchPage()
	case shop.Results:
		return p.resultsPage()
	case shop.Product:
		return p.productPage()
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
	notice := p.notice()
	list := wire.Node{Kind: wire.Scroll, ID: IDList, Children: b.list.nodes}
	list.Box = wire.Box{0, 0, wire.Width, wire.Height - barHeight - navHeight - b.above.Box[3] - b.below.Box[3] - notice.Box[3]}
	window := newStack(0, 0, wire.Width, 6)
	for _, band := range []wire.Node{p.topBar(), b.above, list, notice, b.below, p.navigation()} {
		if band.Kind != "" {
			window.row(0, band)
		}
	}
	return group(p.page, wire.Box{0, 0, wire.Width, wire.Height}, window.nodes...)
}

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
