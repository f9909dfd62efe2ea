package tasks

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/backend/shop"
)

func TestUnitsThatWereRecountedBeforeTheStepsAreEarly(t *testing.T) {
	line := shop.Line{SKU: "a", Quantity: 1}
	events := []shop.Event{
		{Op: shop.Op{Verb: shop.QuickAdd, Arg: line.SKU}, Added: &line},
		{Op: shop.RecountTo(line, 4), Recounted: &shop.Line{SKU: line.SKU, Quantity: 4}},
		{Op: shop.RecountTo(shop.Line{SKU: "b"}, 9), Recounted: &shop.Line{SKU: "b", Quantity: 9}},
	}
	assert.Equal(t, 4, Goal{OpenPage: true}.PathTo(line, events).Early)
}
