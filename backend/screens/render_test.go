package screens

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/shop/shoptest"
	"github.com/cartproof/cartproof/backend/wire"
)

func TestControlsAreExactlyTheOperationsOnOffer(t *testing.T) {
	eachScreen(t, func(session shop.Session, screen wire.Screen) {
		offered, drawn := map[string]bool{"": true}, map[string]bool{screen.Back: true}
		for _, op := range session.Offered() {
			offered[op.String()] = true
		}
		walk(front(screen), func(n wire.Node) { drawn[n.Tap], drawn[n.Submit] = true, true })
		require.Equal(t, offered, drawn, screen.Name)
	})
}

// Verifiers take the record's word for what the shopper could see.
func TestListsShowWhatTheRecordSaysWasServed(t *testing.T) {
	eachScreen(t, func(session shop.Session, screen wire.Screen) {
		shown := session.State.Shown
		if !slices.Contains([]shop.Screen{shop.Home, shop.Results, shop.Cart, shop.Wishlist}, shown.Screen) {
			return
		}
		listed := map[bool][]string{}
		for _, item := range find(screen.Root, IDItem) {
			title := find(item, IDTitle)[0]
			product := session.Catalog.Product(shop.ParseOp(title.Tap).Arg)
			require.Equal(t, product.Title, title.Text)
			require.Equal(t, product.Price.String(), find(item, IDPrice)[0].Text)
			sponsored := len(find(item, IDSponsored)) > 0
			listed[sponsored] = append(listed[sponsored], product.SKU)
		}
		require.True(t, slices.Equal(shown.SKUs, listed[false]) && slices.Equal(shown.Sponsored, listed[true]))
	})
}

func TestKeyChangesOnlyWithThePage(t *testing.T) {
	var previous wire.Screen
	eachScreen(t, func(session shop.Session, screen wire.Screen) {
		switch session.Last().Op.Verb {
		case shop.QuickAdd, shop.Select, shop.Quantity, shop.Add, shop.Wish, shop.Increase, shop.Remove, shop.Ship, shop.Dismiss:
			require.Equal(t, previous.Key, screen.Key)
		case shop.SortBy, shop.FilterPrime, shop.TurnPage, shop.Open, shop.PlaceOrder:
			require.NotEqual(t, previous.Key, screen.Key)
		}
		previous = screen
	})
}

func TestSameSeedSameScreens(t *testing.T) {
	digest := sha256.New()
	eachScreen(t, func(_ shop.Session, screen wire.Screen) {
		data, err := json.Marshal(screen)
		require.NoError(t, err)
		require.Less(t, len(data), 32<<10, "a screen is sent, stored and drawn at every step")
		digest.Write(data)
	})
	assert.Equal(t, "2 405a9cc4b69221ae", fmt.Sprintf("%s %x", Version, digest.Sum(nil)[:8]), "screens changed: raise Version, then pin again")
}

// luminance is as WCAG 2 defines it.
func luminance(c wire.Color) (sum float64) {
	for i, weight := range []float64{0.0722, 0.7152, 0.2126} {
		v := float64(c>>(8*i)&0xFF) / 255
		if v <= 0.04045 {
			sum += weight * v / 12.92
		} else {
			sum += weight * math.Pow((v+0.055)/1.055, 2.4)
		}
	}
	return sum
}

func TestTextIsLegibleInEveryTheme(t *testing.T) {
	pairs := map[[2]wire.Color]string{}
	var collect func(n wire.Node, ground wire.Color)
	collect = func(n wire.Node, ground wire.Color) {
		if n.Fill != 0 {
			ground = n.Fill
		}
		if n.Text != "" {
			pairs[[2]wire.Color{n.Ink, ground}] = n.Text
		}
		for _, child := range n.Children {
			collect(child, ground)
		}
	}
	eachScreen(t, func(_ shop.Session, screen wire.Screen) { collect(front(screen), 0) })
	for pair, text := range pairs {
		a, b := luminance(pair[0])+0.05, luminance(pair[1])+0.05
		assert.GreaterOrEqual(t, max(a/b, b/a), 4.5, "%q in %x", text, pair)
	}
}

func BenchmarkRenderResults(b *testing.B) {
	session := shoptest.NewShopper(b, 0).Start().Do(shop.Op{Verb: shop.Dismiss}, "")
	session = session.Do(shop.Op{Verb: shop.Browse, Arg: session.Catalog.Categories[0]}, "")
	b.ReportAllocs()
	var data []byte
	for b.Loop() {
		data, _ = json.Marshal(Render(session))
	}
	b.ReportMetric(float64(len(data)), "bytes/screen")
}
