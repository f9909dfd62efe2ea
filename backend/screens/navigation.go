package screens

import (
	"slices"
	"strconv"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// bars is what the choices of navigation and search put around a page.
type bars struct {
	// start and end are the controls on each side of the shop's name.
	start, end []wire.Node
	// title, if set, takes the name's place.
	title wire.Node
	// below are bands under the name, and foot those at the window's foot.
	below, foot []wire.Node
	// leadsHome means that one of the controls does, so that the logo need not.
	leadsHome bool
}

// menuPanel names the sheet of a navigation that has one.
const menuPanel = "menu"

func navigationAxis() axis[func(*painter, *bars)] {
	return axis[func(*painter, *bars)]{"navigation", []choice[func(*painter, *bars)]{
		bottomTabs(), topIcons(), topTabs(), drawer(), dock(), pageSwitcher(),
	}}
}

// destination is one of the main screens, as a navigation lists it.
type destination struct {
	id, label string
	screen    shop.Screen
	icon      icon
}

// destinations returns the main screens but those left out, in the shop's own order.
func (p *painter) destinations(leftOut ...shop.Screen) []destination {
	all := []destination{
		{IDNavHome, p.say("Home"), shop.Home, homeIcon()}, p.cartDestination(),
		{IDNavWishlist, p.say("Wishlist"), shop.Wishlist, [...]func() icon{heartIcon, heartIcon, bookmarkIcon}[p.draw("wishlist icon", 3)]()},
		{IDNavOrders, p.say("Orders"), shop.Orders, [...]func() icon{parcelIcon, truckIcon}[p.draw("orders icon", 2)]()},
	}
	if p.Setup.UI.Choices[searchAxisName] == searchInMenu {
		all = append(all, searchDestination())
	}
	// Most shops begin with Home.
	shuffled := all[min(1, p.draw("home first", 3)):]
	for i := range shuffled {
		j := i + int(catalog.Hash(p.Setup.UI.Seed+uint64(i), "destinations")%uint64(len(shuffled)-i))
		shuffled[i], shuffled[j] = shuffled[j], shuffled[i]
	}
	return slices.DeleteFunc(all, func(d destination) bool { return slices.Contains(leftOut, d.screen) })
}

func (p *painter) cartDestination() destination {
	return destination{IDNavCart, p.say("Cart"), shop.Cart, p.cartIcon()}
}

func searchDestination() destination {
	return destination{IDSearchBar, "Search", shop.Search, lensIcon()}
}

// badge is the number beside a destination, or "".
func (p *painter) badge(d destination) string {
	if n := shop.Units(p.State.Cart); d.screen == shop.Cart && n > 0 {
		return strconv.Itoa(n)
	}
	return ""
}

func (p *painter) counted(d destination) string {
	if badge := p.badge(d); badge != "" {
		return d.label + " (" + badge + ")"
	}
	return d.label
}

// goingTo makes a node the control of a destination.
func (p *painter) goingTo(d destination, n wire.Node) wire.Node {
	n.ID, n.Tap, n.Selected = d.id, shop.GoTo(d.screen).String(), d.screen == p.State.Page.Screen
	if n.Text == "" {
		n.Description = p.counted(d)
	}
	return n
}

// destinationTile is a destination's icon, centred over its label or beside its number alone.
func (p *painter) destinationTile(d destination, ink wire.Color, width, height int, labelled bool) wire.Node {
	const size = 24
	mark, label := drawing(p.symbol(d.icon, ink), wire.Box{(width - size) / 2, (height - size) / 2, size, size}), p.text("", p.badge(d), small, ink)
	switch {
	case labelled:
		mark.Box[1] = (height - size - label.Box[3]) / 2
		label.Text, label.Align, label.Bold = p.counted(d), wire.Center, d.screen == p.State.Page.Screen
		label.Box = wire.Box{0, mark.Box[1] + size, width, label.Box[3]}
		label = p.shrunkToFit(label)
	case label.Text != "":
		label = p.fitted(1, bold(label))
		mark.Box[0] = max(0, min(mark.Box[0], width-size-label.Box[2]))
		label.Box[0], label.Box[1] = mark.Box[0]+size, mark.Box[1]
	default:
		return p.goingTo(d, group(0, wire.Box{0, 0, width, height}, mark))
	}
	return p.goingTo(d, group(0, wire.Box{0, 0, width, height}, mark, label))
}

// shrunkToFit lowers the size of one line of text until its box holds it.
func (p *painter) shrunkToFit(n wire.Node) wire.Node {
	for n.Size > 8 && p.fitted(0, n).Box[2] > n.Box[2] {
		n.Size--
	}
	return n
}

// barIcon is a destination beside the shop's name.
func (p *painter) barIcon(d destination) wire.Node {
	if !p.iconsAlone && p.Setup.UI.Choices["navigation"] == topIconsName {
		return p.destinationTile(d, p.onBar, 52, touchSize, true)
	}
	return p.destinationTile(d, p.onBar, touchSize+2, touchSize, false)
}

// beside puts controls on the side of the name that the shop prefers for that purpose: mostly its end.
func (p *painter) beside(b *bars, purpose string, controls ...wire.Node) {
	if p.draw(purpose+" side", 4) == 0 {
		b.start = append(b.start, controls...)
	} else {
		b.end = append(b.end, controls...)
	}
}

// addDestinationRows lists the destinations in a sheet.
func (p *painter) addDestinationRows(s *stack, height int) {
	for _, d := range p.destinations() {
		row := aligned(wire.Start, p.link("", p.counted(d), shop.Op{}))
		row.Ink, row.Size, row.Pad, row.Radius, row.Box[3] = p.ink, p.size(large-1), inset, gap, height
		if d.screen == p.State.Page.Screen {
			row.Fill, row.Ink, row.Bold = p.tint, p.accent, true
		}
		s.row(2, p.goingTo(d, leading(p.symbol(d.icon, row.Ink), 22, row)))
	}
}

// hideInMenu puts destinations in a sheet. It repeats the others, which the bar has too.
func hideInMenu(ui *shop.Interface, hidden ...shop.Screen) {
	menu := shop.Panel{Name: menuPanel, Kind: shop.Sheet}
	for _, screen := range []shop.Screen{shop.Home, shop.Wishlist, shop.Orders, shop.Cart} {
		if slices.Contains(hidden, screen) {
			menu.Holds = append(menu.Holds, shop.GoTo(screen).Only())
		} else {
			menu.Repeats = append(menu.Repeats, shop.GoTo(screen).Only())
		}
	}
	ui.Rules.Panels = append(ui.Rules.Panels, menu)
}

// bareScreens takes the navigation off the search page and, in some shops, off the checkout.
func bareScreens(ui *shop.Interface) []shop.Absence {
	var ops []shop.Pattern
	for _, screen := range []shop.Screen{shop.Home, shop.Wishlist, shop.Orders, shop.Cart, shop.Search} {
		ops = append(ops, shop.GoTo(screen).Only())
	}
	bare := []shop.Absence{{On: shop.Search, Ops: ops}}
	if ui.Draw("bare checkout", 2) == 0 {
		bare = append(bare, shop.Absence{On: shop.Checkout, Ops: ops})
	}
	return bare
}
