package screens

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim/paint"
)

func TestTheHomePageFitsInEveryLook(t *testing.T) {
	c, err := catalog.Load(catalog.Main)
	require.NoError(t, err)
	fonts := paint.NewFonts()
	for seed := range uint64(120) {
		ui := With(seed, nil)
		ui.Unseen = seed%3 == 0
		screen := Render(shop.Start(c, shop.Setup{UI: ui}))
		checkBoxes(t, screen.Root)
		walk(screen.Root, func(n wire.Node) {
			style := paint.TextStyle{Face: screen.Face, Size: float64(n.Size), Bold: n.Bold, Lines: n.Lines}
			_, cut := fonts.Wrap(n.Text, float64(n.Box[2]-2*n.Pad), style)
			require.False(t, cut, "%q in %s", n.Text, ui.Name)
		})
	}
}
