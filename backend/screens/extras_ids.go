package screens

import "github.com/cartproof/cartproof/backend/shop"

// Resource ids of the parts of the store that a setup must switch on.
const (
	// IDPack is beside a price: "Pack of 6 ($2.33 each)". IDToday is wherever dates are.
	IDPack     = "pack"
	IDToday    = "today"
	IDLeadTime = "lead_time"

	// Product. The successor is outside the scroll area, and the rest lies under the specs.
	IDDiscontinued = "discontinued"
	IDSuccessor    = "successor"
	IDFits         = "works_with"
	IDArrival      = "arrival"
	IDReviews      = "see_reviews"
	IDQuestions    = "see_questions"

	// Reviews, which have IDNextPage and IDPreviousPage, and questions.
	IDReviewStars = "review_stars"
	IDReview      = "review"
	IDQuestion    = "question"
	IDAnswer      = "answer"

	// IDAddress is a radio button, at the checkout and on the form of a redirect.
	IDAddress = "address"

	// A history with dates, and an order's page. The policy, Cancel and Change address are outside the scroll area.
	IDOrderDate     = "order_date"
	IDOrderStatus   = "order_status"
	IDOrderDetails  = "order_details" // DetailsLabel
	IDOrderFact     = "order_fact"
	IDLineFact      = "line_fact"
	IDPolicy        = "policy"
	IDCancelOrder   = "cancel_order"
	IDRedirectOrder = "change_address"
	IDReturn        = "return_item"
	IDExchange      = "exchange_item"

	// A request's form. An exchange has IDOption.
	IDReason      = "reason"
	IDRefund      = "refund"
	IDSendRequest = "send_request" // outside the scroll area
)

// RuleID is the id of the policy's rules for a kind of request.
func RuleID(kind shop.RequestKind) string { return string(kind) + "_rule" }

// DetailsLabel describes the button that opens an order's page.
func DetailsLabel(id string) string { return "View order " + id }
