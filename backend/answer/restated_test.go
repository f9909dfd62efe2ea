package answer

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

func TestMayHoldMissesNoFigure(t *testing.T) {
	parts := strings.Fields(`1 2 24 99 200 1,200 1.299 4.5 .5 $ - , . " / x usd SAVE one two five twenty hundred point and a half dozen k m
		dollars cents years months kg g stars out of the kettle`)
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			text := ""
			for _, part := range rapid.SliceOfN(rapid.SampledFrom(parts), 1, 6).Draw(t, "parts") {
				text += part + rapid.SampledFrom([]string{" ", " ", ""}).Draw(t, "gap")
			}
			for _, tok := range withFigures(scan(text), unitOf(Dollars)) {
				if tok.kind == figure && !math.IsNaN(tok.amount.written) && !mayHold(text, tok.amount.written) {
					t.Fatalf("%q holds %v", text, tok.amount.written)
				}
			}
		}
	})
	assert.False(t, mayHold(`Add two of the "Aero 200" for $30 or less, and I'm done.`, 1500))
}

func TestPassagesHoldTheFiguresOfTheWhole(t *testing.T) {
	const text = `Add "Aero 200" (two units). One is $24.99 incl. 5 cents. 1. Take it. 2. Pay 30. Twenty kg, approx. 1,200 g.`
	figures := func(text string) (found []amount) {
		for _, tok := range withFigures(scan(text), unitOf(Dollars)) {
			if tok.kind == figure {
				found = append(found, tok.amount)
			}
		}
		return found
	}
	var inPassages []amount
	for _, passage := range passages(text) {
		inPassages = append(inPassages, figures(passage)...)
	}
	assert.Subset(t, inPassages, figures(text))
}
