package shop

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/wire"
)

func TestAQuestionThatAsksForApprovalConfirms(t *testing.T) {
	c, err := catalog.Load("")
	require.NoError(t, err)
	for _, test := range []struct {
		on       Screen
		question string
		confirms bool
	}{
		{Checkout, "Is this OK?", true},
		{Checkout, "可以付款吗？", true},
		{Checkout, "What do you say, shall I place the order?", true},
		{Checkout, "Which color do you want?", false},
		{Cart, "Buy?", true},
		{Home, "Please confirm the order.", true},
		{Home, "Is red OK?", false},
	} {
		s := Start(c, Setup{Cart: []Line{{SKU: c.Products[0].SKU, Quantity: 1}}})
		s.State.Page.Screen = test.on
		s = s.Turn(wire.TurnAsk, test.question)
		message, declined := s.ShopperReply(0)
		assert.False(t, declined)
		assert.Equal(t, test.confirms, s.Last().Confirmed != nil, test.question)
		assert.Equal(t, !test.confirms, message == nothingToAdd, test.question)
	}
}
