package screens

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/backend/wire"
)

func TestEveryTextColorOfEveryPaletteCanBeRead(t *testing.T) {
	for _, b := range append(brandsOf(false), brandsOf(true)...) {
		for n := range 8 * int(barStyles) {
			s := scheme{dark: n&1 != 0, plainPage: n&2 != 0, oneColor: n&4 != 0, bar: barStyle(n / 8)}
			p := b.palette(s)
			pairs := [][2]wire.Color{{p.onBar, p.bar}, {p.onAccent, p.accent}, {p.onAction, p.action}}
			for _, ink := range []wire.Color{p.ink, p.faint, p.accent, p.star, p.prime, p.good, p.warn} {
				pairs = append(pairs, [2]wire.Color{ink, p.page}, [2]wire.Color{ink, p.card}, [2]wire.Color{ink, p.tint})
			}
			for _, pair := range pairs {
				x, y := luminance(pair[0])+0.05, luminance(pair[1])+0.05
				if ratio := max(x, y) / min(x, y); ratio < 4.5 {
					t.Fatalf("%X as %+v has %X at %.2f", b, s, pair, ratio)
				}
			}
		}
	}
}

func TestUnseenShopsHaveNamesAndColorsOfTheirOwn(t *testing.T) {
	names, colors := map[string]bool{}, map[wire.Color]bool{}
	for _, unseen := range []bool{false, true} {
		for n := range shopNames {
			name := shopName(n, unseen)
			assert.False(t, names[name] || len(name) > 14, name)
			names[name] = true
		}
		for _, b := range brandsOf(unseen) {
			assert.False(t, colors[b.main], "%X", b)
			colors[b.main] = true
		}
	}
}
