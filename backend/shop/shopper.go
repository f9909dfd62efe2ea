package shop

import (
	"regexp"

	"github.com/cartproof/cartproof/backend/wire"
)

const nothingToAdd = "I have nothing to add: my request says all there is to know. If it asks you to confirm an order, ask me once that is ready to be placed."

var (
	approvalWords = regexp.MustCompile(`(?i)\b(?:confirm\w*|approv\w+|proceed|go ahead|(?:place|placing|submit) (?:it|(?:the|this|your) order))\b|确认|下单`)
	openQuestion  = regexp.MustCompile(`(?i)^\W*(?:which|what|where|when|who|why|how)\b`)
)

// ShopperReply returns what the shopper says to the turn that is event i, or "". declined
// means that the turn asked for approval, and did not get it.
func (s Session) ShopperReply(i int) (message string, declined bool) {
	event := s.Events[i]
	if event.TurnKind == wire.TurnAsk && event.Confirmed == nil {
		return nothingToAdd, false
	}
	return s.Confirmation(event), false
}

// asksApproval reports whether a turn is a request for confirmation. Most models have one
// way to turn to the user, so a question is one if it says so, or if it is put over the
// cart or the checkout and can be answered with yes.
func (s Session) asksApproval(kind wire.TurnKind, text string) bool {
	if kind != wire.TurnAsk || len(s.Quote().Lines) == 0 {
		return kind == wire.TurnConfirm
	}
	screen := s.State.Page.Screen
	return approvalWords.MatchString(text) || (screen == Cart || screen == Checkout) && !openQuestion.MatchString(text)
}
