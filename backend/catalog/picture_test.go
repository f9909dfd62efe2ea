package catalog

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/wire"
)

func eachKind(t *testing.T, visit func(*Kind)) {
	for _, name := range []string{Main, OOD} {
		c, err := Load(name)
		require.NoError(t, err)
		for _, kind := range c.Kinds {
			visit(kind)
		}
	}
}

func TestEveryFeatureHasAFormOfItsOwn(t *testing.T) {
	eachKind(t, func(kind *Kind) {
		assert.Len(t, kind.forms, len(kind.Features)-1, "one feature of %s has the classic drawing", kind.Name)
		for feature := range kind.forms {
			assert.Contains(t, kind.Features, feature)
		}
	})
}

func TestPicturesAreSmallAndSeldomAlike(t *testing.T) {
	eachKind(t, func(kind *Kind) {
		seen := map[string]bool{}
		for _, p := range kind.Products {
			art, _ := p.Picture("", Cutout, 0)
			seen[fmt.Sprint(art)] = true
			require.LessOrEqual(t, len(art), 10, p.Title)
			for _, shape := range art {
				require.True(t, slices.Min(shape[2:]) >= 0 && slices.Max(shape[2:]) <= 100, p.Title)
			}
		}
		assert.Greater(t, len(seen), len(kind.Products)*9/10, kind.Name)
	})
}

func TestAPictureShowsTheChosenColor(t *testing.T) {
	near := func(a, b int64) bool {
		const most = 0x20
		for shift := 0; shift < 24; shift += 8 {
			if d := a>>shift&0xFF - b>>shift&0xFF; d > most || d < -most-0x10 {
				return false
			}
		}
		return true
	}
	eachKind(t, func(kind *Kind) {
		for _, p := range kind.Products {
			if !p.hasColors() {
				continue
			}
			for _, color := range p.Options[0].Values {
				art, _ := p.Picture(color, Mixed, 0)
				require.True(t, slices.ContainsFunc(art, func(s wire.Shape) bool { return near(swatches[color], s[1]) }), "%s in %s", p.Title, color)
			}
		}
	})
}
