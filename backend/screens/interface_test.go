package screens

import (
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/shop/shoptest"
	"github.com/cartproof/cartproof/backend/typeface"
	"github.com/cartproof/cartproof/backend/wire"
)

var moreInterfaces = flag.Int("interfaces", 0, "how many drawn interfaces TestEveryInterfaceIsSound walks through, beside those that cover all pairs of choices")

// pairwise returns interfaces among which every choice meets every choice of every other axis.
func pairwise() (covering []shop.Interface) {
	all, met := Axes(), map[[4]string]bool{}
	pair := func(a, ofA, b, ofB string) [4]string {
		if a > b {
			return [4]string{b, ofB, a, ofA}
		}
		return [4]string{a, ofA, b, ofB}
	}
	complete := func(choices map[string]string) {
		for _, axis := range all {
			gain := func(choice string) (fresh int) {
				for other, its := range choices {
					if !met[pair(axis.Name, choice, other, its)] {
						fresh++
					}
				}
				return fresh
			}
			if choices[axis.Name] == "" {
				turn := len(covering) % len(axis.Choices)
				choices[axis.Name] = slices.MaxFunc(slices.Concat(axis.Choices[turn:], axis.Choices[:turn]), func(a, b string) int { return gain(a) - gain(b) })
			}
		}
		for a, ofA := range choices {
			for b, ofB := range choices {
				met[pair(a, ofA, b, ofB)] = true
			}
		}
		covering = append(covering, With(uint64(len(covering)), choices))
	}
	for i, a := range all {
		for _, b := range all[:i] {
			for n := range len(a.Choices) * len(b.Choices) {
				if ofA, ofB := a.Choices[n%len(a.Choices)], b.Choices[n/len(a.Choices)]; !met[pair(a.Name, ofA, b.Name, ofB)] {
					complete(map[string]string{a.Name: ofA, b.Name: ofB})
				}
			}
		}
	}
	return covering
}

// inspection collects each flaw once, with a screen that has it.
type inspection struct {
	flaws   map[string]string
	session shop.Session
	screen  wire.Screen
}

func (in *inspection) flaw(kind string, n *wire.Node, format string, args ...any) {
	key := fmt.Sprintf("%s: %s, on %s", kind, n.ID, in.screen.Name)
	if in.flaws[key] == "" {
		in.flaws[key] = fmt.Sprintf("%q %v: %s (%s, %s, open %v)", n.Text+n.Hint, n.Box, fmt.Sprintf(format, args...),
			in.session.Setup.UI.Name, in.screen.Face, in.session.State.View.Open)
	}
}

func (in *inspection) checkNode(n *wire.Node, ground wire.Color) {
	if n.Fill != 0 {
		ground = n.Fill
	}
	room := image.Rect(0, 0, n.Box[2], n.Box[3])
	if n.ArtBox != nil && !rect(*n.ArtBox).In(room) {
		in.flaw("art outside its node", n, "%v", *n.ArtBox)
	}
	in.checkWords(n, ground)
	// A card's children may all lie beyond the screen's edge.
	if n.Tap != "" && n.Text+n.Description == "" && !in.session.Setup.UI.IsClassic() {
		in.flaw("a control without a label of its own", n, "%s", n.Tap)
	}
	switch n.Kind {
	case wire.Scroll:
		if room.Max.Y = 1 << 20; n.Overflow() > 0 && n.Box[3] < 200 {
			in.flaw("list too short to use", n, "")
		}
	case wire.Strip:
		room.Max.X = 1 << 20
	}
	for i := range n.Children {
		child := &n.Children[i]
		if child.Box[2] <= 0 || child.Box[3] <= 0 || !rect(child.Box).In(room) {
			in.flaw("outside its parent", child, "%v", room)
		}
		for j := range i {
			if a, b := rect(n.Children[j].Box), rect(child.Box); b.Min.Y < a.Max.Y && (b.Min.X < a.Max.X || b.Max.Y <= a.Min.Y) {
				in.flaw("overlaps or precedes", child, "%s %q at %v", n.Children[j].ID, n.Children[j].Text, a)
			}
		}
		in.checkNode(child, ground)
	}
}

// checkWords lets only the shopper's own words be cut short.
func (in *inspection) checkWords(n *wire.Node, ground wire.Color) {
	text := n.Text + n.Hint
	if text == "" {
		return
	}
	if a, b := luminance(n.Ink)+0.05, luminance(ground)+0.05; max(a/b, b/a) < 4.5 {
		in.flaw("too little contrast", n, "%x on %x", n.Ink, ground)
	}
	if n.Kind == wire.Field && n.Text != "" || n.ID == IDRecent || n.ID == IDQuery || n.ID == IDSearchBar && n.Text == in.session.State.Page.Query.Text {
		return
	}
	lines := typeface.Lines(in.screen.Face, text, n.Size, n.Bold, n.Box[2]-2*n.Pad-n.PadStart-n.PadEnd)
	if lines > max(1, n.Lines) || lines*n.Size*1172 > n.Box[3]*1000 {
		in.flaw("cut short", n, "%d lines of size %d", lines, n.Size)
	}
}

// checkControls compares the operations that the screen can send with those that the shop accepts.
func (in *inspection) checkControls() {
	drawn := map[string]bool{in.screen.Back: true, in.screen.Outside: true}
	labelled := map[string]bool{in.screen.Back: true}
	walk(front(in.screen), func(n wire.Node) {
		drawn[n.Tap], drawn[n.Submit], drawn[n.More] = true, true, true
		labelled[n.Submit], labelled[n.More], labelled[n.Tap] = true, true, labelled[n.Tap] || n.Text+n.Description != ""
	})
	for _, op := range in.session.Offered() {
		if !labelled[op.String()] {
			in.flaw("on offer without a labelled control", &wire.Node{ID: string(op.Verb)}, "%s", op)
		}
		delete(drawn, op.String())
	}
	for op := range drawn {
		if op != "" {
			in.flaw("a control that is refused", &wire.Node{ID: string(shop.ParseOp(op).Verb)}, "%s", op)
		}
	}
}

// checkServed holds the record, which verifiers go by, against the screen.
func (in *inspection) checkServed() {
	served, layer := in.session.Last().Served, front(in.screen)
	if served.Screen == shop.Product && served.Shows(shop.Specs) != (len(find(layer, IDSpec)) > 0) {
		in.flaw("the record is wrong about the specs", &layer, "hidden: %v", served.Hidden)
	}
	if served.Screen != shop.Results || in.session.State.View.Sheet() != nil {
		return
	}
	titles := find(layer, IDTitle)
	for _, sku := range served.SKUs {
		if !slices.ContainsFunc(titles, func(n wire.Node) bool { return n.Text == in.session.Catalog.Product(sku).Title }) {
			in.flaw("served but not drawn", &layer, "%s", sku)
		}
	}
}

// checkOpenedMenu requires all of a drop-down's values to be in view as it opens, however little the list was scrolled.
func (in *inspection) checkOpenedMenu() {
	opener, layer := in.session.Last().Op, front(in.screen)
	if !OpensMenu(&in.session, opener) {
		return
	}
	for _, list := range layer.Children {
		list.Box[3] += min(list.LeastOffset, list.Overflow())
		walk(list, func(n wire.Node) {
			isValue := slices.Contains(in.session.Holders(shop.ParseOp(n.Tap)), in.session.State.View.Panel(opener.Arg))
			if isValue && !isInView(list, 0, list.Box[1]+list.Box[3], func(other wire.Node) bool { return other.Tap == n.Tap }) {
				in.flaw("opens below the fold", &n, "%s", opener)
			}
		})
	}
}

// checkVocabulary finds labels that a page has left in classic's words.
func (in *inspection) checkVocabulary() {
	words := wordsAxis().in(&in.session.Setup.UI)
	walk(front(in.screen), func(n wire.Node) {
		if n.Kind == wire.Field || slices.Contains([]string{IDRecent, IDSearchBar, IDQuery, IDDropDown, IDCategory}, n.ID) {
			return
		}
		for _, label := range []string{n.Text, n.Description} {
			if words.say(phrase(label)) != label {
				in.flaw("not in the shop's words", &n, "%s", label)
			}
		}
	})
}

func TestEveryInterfaceIsSound(t *testing.T) {
	interfaces := pairwise()
	for _, name := range Sample(*moreInterfaces) {
		ui, err := Interface(name, "")
		require.NoError(t, err)
		interfaces = append(interfaces, ui)
	}
	in, pages, opened := &inspection{flaws: map[string]string{}}, map[string]bool{}, map[string]bool{}
	for seed, ui := range interfaces {
		shopper := shoptest.NewShopper(t, seed)
		if seed%4 == 3 {
			shopper = shoptest.NewReturningShopper(t, seed)
		}
		for _, in.session = range shopper.In(ui).Walk(80) {
			in.screen = Layout(in.session)
			window := group(0, wire.Box{0, 0, wire.Width, wire.Height}, front(in.screen))
			in.checkNode(&window, 0)
			in.checkControls()
			in.checkServed()
			in.checkVocabulary()
			in.checkOpenedMenu()
			pages[in.screen.Name] = true
			for _, name := range in.session.State.View.Open {
				opened[name] = true
			}
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(in.flaws)) {
		t.Errorf("%s: %s", kind, in.flaws[kind])
	}
	t.Logf("%d interfaces, %d kinds of page, %d panels", len(interfaces), len(pages), len(opened))
	assert.True(t, pages[string(shop.Placed)] && opened[menuPanel], "the walks go deep")
}

func TestAnOptionNamesOneInterface(t *testing.T) {
	drawn, err := Interface("varied", "some-task")
	require.NoError(t, err)
	again, err := Interface(drawn.Name, "another-task")
	require.NoError(t, err)
	assert.Equal(t, drawn, again)

	var stored shop.Interface
	data, err := json.Marshal(drawn)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &stored))
	assert.Equal(t, drawn, stored)

	classic, err := Interface("classic", "some-task")
	require.NoError(t, err)
	assert.Zero(t, classic)
	assert.Zero(t, Allowance(classic, 20))
	for _, bad := range []string{"", "fancy", "varied:", "varied:-1", "classic:1", "varied:1:2"} {
		_, err := Interface(bad, "")
		assert.ErrorContains(t, err, "is not classic", bad)
	}
}

func TestUnseenChoicesAreKeptForUnseenInterfaces(t *testing.T) {
	for number := range uint64(200) {
		varied, unseen := compose("varied", number, nil), compose("unseen", number, nil)
		for _, axis := range Axes() {
			require.NotContains(t, axis.Unseen, varied.Choices[axis.Name])
			require.Equal(t, axis.Unseen != nil, slices.Contains(axis.Unseen, unseen.Choices[axis.Name]), axis.Name)
		}
	}
}

func TestNoShopButClassicShowsItsIDs(t *testing.T) {
	for number, ids := range idsAxis().choices {
		ui := With(uint64(number), map[string]string{"words.ids": ids.name})
		for _, session := range shoptest.NewShopper(t, number).In(ui).Walk(30) {
			laidOut, shown := map[string]bool{}, map[string]bool{}
			walk(front(Layout(session)), func(n wire.Node) { laidOut[n.ID] = true })
			walk(front(Render(session)), func(n wire.Node) {
				shown[n.ID] = true
				require.False(t, n.ID != "" && laidOut[n.ID], n.ID)
			})
			require.True(t, len(shown) == len(laidOut) || ids.name == "none" && len(shown) == 1, ids.name)
		}
	}
}

func TestOnlyTheShopsOwnWordsAreTranslated(t *testing.T) {
	ui := With(0, map[string]string{"words": "basket"})
	words := wordsAxis().in(&ui)
	for text, want := range map[phrase]string{
		"Cart": "Basket", "Add to cart: Ink cartridge": "Add to basket: Ink cartridge", "Saved to your wishlist": "Saved to your wish list",
		"Place order": "Confirm and pay", "Remove: Golf cart": "Remove: Golf cart", "Fits the cartridge": "Fits the cartridge", "art": "art", "": "",
	} {
		assert.Equal(t, want, words.say(text))
	}
	for notice, want := range map[string]string{
		"Added 2 to your cart (to cart)": "Added 2 to your basket (to cart)", "Also added: the cart": "Also added: the cart", "Home": "Home",
		"Saved to your wishlist. We added this to your cart": "Saved to your wish list. We added this to your cart",
	} {
		assert.Equal(t, want, words.sayNotice(notice))
	}
	for _, c := range wordsAxis().choices {
		for _, label := range c.draw.phrases {
			said := c.draw.say(phrase(label))
			assert.False(t, c.draw.cart != "cart" && strings.Contains(said, "cart"), said)
		}
	}
}

// BenchmarkRender draws and encodes the screens of walks through 48 shops of each sort.
func BenchmarkRender(b *testing.B) {
	for _, option := range []string{"classic", "varied", "unseen"} {
		var sessions []shop.Session
		for seed := range 48 {
			ui, err := Interface(option, fmt.Sprint(seed))
			require.NoError(b, err)
			sessions = append(sessions, shoptest.NewShopper(b, seed).In(ui).Walk(40)...)
		}
		b.Run(option, func(b *testing.B) {
			b.ReportAllocs()
			size := 0
			for i := 0; b.Loop(); i++ {
				data, _ := json.Marshal(Render(sessions[i%len(sessions)]))
				size += len(data)
			}
			b.ReportMetric(float64(size/b.N), "bytes/screen")
		})
	}
}
