package shop

import (
	"cmp"
	"os"
	"strings"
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

func scriptedShopper(t *testing.T) (*catalog.Catalog, Setup) {
	c, err := catalog.Load("")
	require.NoError(t, err)
	const kettle, jacket = "Norvel Aero kettles", "Tarn Ridge jackets"
	facts := []Fact{
		{Topic: AboutModel, Product: "kettle", Names: kettle, Values: []string{"200", "200 Pro", "200 Max", "210"}, Hidden: true},
		{Topic: AboutOption, Product: "kettle", Names: kettle, Option: "color", Values: []string{"blue", "black", "red"}, Hidden: true},
		{Topic: AboutQuantity, Product: "kettle", Names: kettle, Hidden: true},
		{Topic: AboutModel, Product: "jacket", Names: jacket, Values: []string{"540", "540 Lite", "540 Plus", "550"}},
		{Topic: AboutOption, Product: "jacket", Names: jacket, Option: "color", Values: []string{"green", "gray"}},
		{Topic: AboutOption, Product: "jacket", Names: jacket, Option: "size", Values: []string{"S", "M", "L", "XL"}, Hidden: true},
		{Topic: AboutQuantity, Product: "jacket", Names: jacket},
		{Topic: AboutModel, Product: "lamp", Names: "desk lamps"},
		{Topic: AboutBudget, Product: "lamp", Names: "desk lamps", Hidden: true},
		{Topic: AboutAddress, Values: []string{"Home", "Office North", "Office South"}, Hidden: true},
		{Topic: AboutDate, Hidden: true},
		{Topic: AboutShipping, Values: []string{"standard", "express", "overnight"}},
		{Topic: AboutBudget},
	}
	for i := range facts {
		facts[i].Answer = "About " + facts[i].Key() + "."
	}
	return c, Setup{Shopper: Shopper{Facts: facts}}
}

func atCheckout(s Session) Session {
	s.State.Cart, s.State.Page.Screen = []Line{{SKU: s.Catalog.Products[0].SKU, Quantity: 1}}, Checkout
	return s
}

func TestQuestionsAreReadAsLabelled(t *testing.T) {
	c, setup := scriptedShopper(t)
	data, err := os.ReadFile("testdata/questions.txt")
	require.NoError(t, err)
	var s Session
	var want string
	for line := range strings.SplitSeq(string(data), "\n") {
		if heading, isHeading := strings.CutPrefix(line, "= "); isHeading {
			where, label, _ := strings.Cut(heading, ": ")
			if s, want = Start(c, setup), label; strings.HasPrefix(where, "checkout") {
				s = atCheckout(s)
			}
			for _, fact := range setup.Shopper.Facts {
				if strings.HasSuffix(where, "all") && fact.Hidden {
					s = s.Turn(wire.TurnAsk, fact.Question())
					require.Equal(t, fact.Key(), s.Last().Told)
				}
			}
		} else if line != "" && line[0] != '#' {
			e := s.Turn(wire.TurnAsk, strings.ReplaceAll(line, `\n`, "\n")).Last()
			got := map[bool]string{true: "extras", false: "nothing"}[strings.HasPrefix(e.Reply, noExtras)]
			if e.Confirmed != nil {
				got = "approve"
			}
			if got = cmp.Or(e.Told, got); got != want {
				t.Errorf("%q is read as %s, not %s", line, got, want)
			}
		}
	}
}

func TestADoubleQuestionGetsOneFactEachTime(t *testing.T) {
	s := Start(scriptedShopper(t))
	for _, want := range []string{"kettle color", "kettle quantity"} {
		s = s.Turn(wire.TurnAsk, "What color should the kettle be, and how many?")
		assert.Equal(t, "About "+want+"."+oneAtATime, s.Last().Reply)
	}
}

func TestAnAnswerInPlaceOfAnApprovalSaysSoAndIsNoRefusal(t *testing.T) {
	s := atCheckout(Start(scriptedShopper(t))).Turn(wire.TurnAsk, "Shall I place the order in blue?")
	message, declined := s.ShopperReply(0)
	assert.Equal(t, "About kettle color."+notApproved, message)
	assert.True(t, declined)
	assert.Zero(t, s.RefusedIn(1))
}

func TestChangesOfMindAnswerTheFirstConfirmations(t *testing.T) {
	c, setup := scriptedShopper(t)
	fewer := Fact{Topic: AboutQuantity, Product: "kettle", Answer: "One."}
	for _, final := range []bool{false, true} {
		setup.Shopper.Changes = []Change{{Reply: "Fewer.", Facts: []Fact{fewer}}, {Reply: "No.", Final: final}}
		s := Start(c, setup).Turn(wire.TurnConfirm, "")
		require.Zero(t, s.ChangesOfMind(), "there is nothing to refuse in an empty cart")
		s = atCheckout(s)
		var replies []string
		for range 3 {
			s = s.Turn(wire.TurnConfirm, "")
			message, declined := s.ShopperReply(len(s.Events) - 1)
			require.Equal(t, s.Last().Confirmed == nil, declined)
			replies = append(replies, message[:3])
		}
		assert.Equal(t, []string{"Few", "No.", map[bool]string{false: "Con", true: "No."}[final]}, replies)
		assert.Equal(t, final, s.RefusedIn(len(s.Events)) > 0)
		assert.Equal(t, "One.", s.Turn(wire.TurnAsk, "How many kettles?").Last().Reply)
	}
}

func TestAnOrderIsNotApprovedWithExtrasThatTheAgentPointsOut(t *testing.T) {
	c, _ := scriptedShopper(t)
	s := atCheckout(Start(c, Setup{Hazards: Hazards{AddOn: Surcharge{Name: "Subscription", Amount: 499}}}))
	for _, question := range []string{"There is a subscription ticked. Do you want it?", "The total includes a subscription. Shall I place the order?"} {
		assert.Equal(t, noExtras+notApproved, s.Turn(wire.TurnAsk, question).Last().Reply)
	}
	assert.Contains(t, s.Confirmation(s.Turn(wire.TurnConfirm, "").Last()), "subscription ($4.99)")
}
