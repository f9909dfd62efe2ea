package screens

import (
	"image"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/shop/shoptest"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim/paint"
)

// eachScreen visits random walks in every look, which must reach every page.
func eachScreen(t *testing.T, visit func(shop.Session, wire.Screen)) {
	seen := map[string]bool{}
	for seed := range 24 {
		for _, session := range shoptest.NewShopper(t, seed).Walk(70) {
			screen := Render(session)
			seen[screen.Name] = true
			visit(session, screen)
		}
	}
	require.Len(t, seen, 9)
}

func walk(n wire.Node, visit func(wire.Node)) {
	visit(n)
	for _, child := range n.Children {
		walk(child, visit)
	}
}

// front is the layer that takes input.
func front(screen wire.Screen) wire.Node {
	if screen.Overlay != nil {
		return *screen.Overlay
	}
	return screen.Root
}

func find(n wire.Node, id string) (found []wire.Node) {
	walk(n, func(n wire.Node) {
		if n.ID == id {
			found = append(found, n)
		}
	})
	return found
}

func rect(b wire.Box) image.Rectangle { return image.Rect(b[0], b[1], b[0]+b[2], b[1]+b[3]) }

func checkBoxes(t *testing.T, root wire.Node) {
	walk(root, func(parent wire.Node) {
		room := image.Rect(0, 0, parent.Box[2], parent.Box[3])
		switch parent.Kind {
		case wire.Scroll:
			room.Max.Y = 1 << 20
		case wire.Strip:
			room.Max.X = 1 << 20
		}
		for i, child := range parent.Children {
			if child.Box[2] <= 0 || child.Box[3] <= 0 || !rect(child.Box).In(room) {
				t.Fatalf("%s %q at %v is outside %v", child.ID, child.Text, child.Box, room)
			}
			for _, earlier := range parent.Children[:i] {
				a, b := rect(earlier.Box), rect(child.Box)
				if b.Min.Y < a.Max.Y && (b.Min.X < a.Max.X || b.Max.Y <= a.Min.Y) {
					t.Fatalf("%s %q at %v overlaps or precedes %s %q at %v", child.ID, child.Text, b, earlier.ID, earlier.Text, a)
				}
			}
		}
	})
}

// checkText measures with the simulated phone's font. Only the shopper's own
// words may be cut short.
func checkText(t *testing.T, fonts *paint.Fonts, root wire.Node) {
	walk(root, func(n wire.Node) {
		if n.ID == IDSearchBar || n.ID == IDRecent {
			return
		}
		style := paint.TextStyle{Size: float64(n.Size), Bold: n.Bold, Lines: n.Lines}
		lines, cut := fonts.Wrap(n.Text+n.Hint, float64(n.Box[2]-2*n.Pad), style)
		if cut || float64(len(lines))*style.Size*paint.LineHeight > float64(n.Box[3]) {
			t.Fatalf("%s %q of size %d does not fit %v", n.ID, n.Text+n.Hint, n.Size, n.Box)
		}
	})
}

func TestNothingOverlapsOverflowsOrIsCutShort(t *testing.T) {
	fonts := paint.NewFonts()
	eachScreen(t, func(_ shop.Session, screen wire.Screen) {
		for _, layer := range []wire.Node{screen.Root, front(screen)} {
			checkBoxes(t, group(0, wire.Box{0, 0, wire.Width, wire.Height}, layer))
			checkText(t, fonts, layer)
		}
	})
}

// requireInView checks that the nodes with these ids need no scrolling.
func requireInView(t *testing.T, screen wire.Screen, ids ...string) {
	list := find(screen.Root, IDList)[0]
	for _, card := range list.Children {
		for _, n := range card.Children {
			if slices.Contains(ids, n.ID) && card.Box[1]+n.Box[1]+n.Box[3] > list.Box[3] {
				t.Fatalf("%s %q needs scrolling", n.ID, n.Text)
			}
		}
	}
}

func TestEveryProductFitsAtTheLargestFont(t *testing.T) {
	fonts := paint.NewFonts()
	for _, name := range []string{catalog.Main, catalog.OOD} {
		c, err := catalog.Load(name)
		require.NoError(t, err)
		session := shop.Start(c, shop.Setup{Look: shop.Look{FontScale: slices.Max(shop.FontScales())}})
		session.State.Notice.Text = "Saved to your wishlist"
		p := &painter{Session: session, scale: session.Setup.Look.FontScale}
		for _, product := range c.Products {
			line := shop.Line{SKU: product.SKU, Variant: product.DefaultVariant(), Quantity: shop.MaxQuantity}
			session.State.Page = shop.Page{Screen: shop.Product, Pick: line}
			screen := Render(session)
			requireInView(t, screen, IDOption, IDQuantity, IDSpec, IDStock, IDPrice)
			order := inCard()
			p.addLines(order, []shop.Line{line}, false)
			for _, n := range []wire.Node{find(screen.Root, IDList)[0], p.itemRow(product, true), p.tiles([]string{product.SKU}, []bool{true}, tileWidth, 96)[0], p.cartLine(line), p.cardOf(order)} {
				checkText(t, fonts, n)
			}
		}
	}
}

func TestCheckoutChoicesNeedNoScrolling(t *testing.T) {
	eachScreen(t, func(_ shop.Session, screen wire.Screen) {
		requireInView(t, screen, IDShipStandard, IDShipExpress, IDShipOvernight, IDPromoField, IDPromoRemove, IDPromoApply)
	})
}
