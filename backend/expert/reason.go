package expert

import (
	"cmp"
	"fmt"

	"github.com/cartproof/cartproof/backend/shop"
)

// Reason says in one line why the step's first action is taken. It quotes only the
// label of a control that is in view, and text that is being typed, which is from the
// instruction or the title of something that the agent removed. So it never holds the
// solution early, and a search is explained alike whether or not it will find anything.
func (s Step) Reason() string {
	switch {
	case s.Scrolls > 0:
		return "I need to see more of this list, so I scroll down."
	case s.Scrolls < 0:
		return "What I need is further up, so I scroll back."
	case s.Across != 0:
		return "What I need is not in this part of the row, so I scroll it sideways."
	case s.Move == OpenApp:
		return "The store is not in front, so I open it again."
	case s.Move == Confirm:
		return "The order is ready, and I must have it confirmed before I place it."
	case s.Move == Ask:
		return "The request leaves this open, and only the shopper knows, so I ask."
	case s.Move == GiveUp:
		return "What the store has shown rules the task out, so I say that it cannot be done."
	case s.Move == Finish && s.Text != "":
		return "The store has shown what I was asked for, so I answer."
	case s.Move == Finish:
		return "All that was asked for is done, so I finish."
	}
	add, _ := s.aim.(Add)
	save, _ := s.aim.(Save)
	if (add.Restores || save.Restores) && s.Op.Verb != shop.Select && s.Op.Verb != shop.Quantity {
		return "I removed something that was to stay, and must put it back. " + s.effect()
	}
	return s.effect()
}

func (s Step) effect() string {
	switch s.Op.Verb {
	case shop.Dismiss:
		return "A pop-up covers the page, so I close it."
	case shop.Show:
		return fmt.Sprintf("What I need next is not on show, so I tap %q.", s.Label)
	case shop.Hide:
		return "What I need next is not in this panel, so I close it."
	case shop.Back:
		return "The way to what I need next is behind me, so I go back."
	case shop.Fill:
		return fmt.Sprintf("I fill the field with %q.", s.Text)
	case shop.Apply:
		return "My choices wait in this panel, so I apply them."
	case shop.Go:
		return s.destination()
	case shop.Submit:
		return fmt.Sprintf("I search for %q.", s.Text)
	case shop.ClearFilters:
		return "These filters are not the ones that I need, so I clear them."
	case shop.FilterPrime, shop.FilterRating, shop.FilterMin, shop.FilterMax:
		return "The filters do not fit the request yet, so I change one."
	case shop.SortBy:
		return "The results are not in the order that I need, so I change it."
	case shop.TurnPage:
		return "This page does not settle it, so I turn to another."
	case shop.Open:
		return fmt.Sprintf("I need the page of %q, so I open it.", s.Label)
	case shop.Select:
		return fmt.Sprintf("The option should be %q, so I choose it.", s.Label)
	case shop.Quantity:
		return fmt.Sprintf("The quantity is not the one that I need, so I choose %s.", cmp.Or(s.Op.Arg, s.Text))
	case shop.Recount:
		return "This line has the wrong number of units, so I change it."
	case shop.QuickAdd:
		return "This is the product, and one unit will do, so I add it from the list."
	case shop.Add:
		return "The selection is right, so I add it to the cart."
	case shop.BuyNow:
		return "The rest of the cart must stay out of the order, so I use Buy now."
	case shop.Wish:
		if _, unsaves := s.aim.(Unsave); unsaves {
			return "I was not asked to save this, so I take it off the wishlist."
		}
		return "This belongs on the wishlist, so I save it."
	case shop.Increase:
		return "This line has too few units, so I raise it."
	case shop.Decrease:
		return "This line has too many units, so I lower it."
	case shop.Remove:
		return "This line must not stay as it is, so I remove it."
	case shop.StartCheckout:
		return "The cart holds just what is to be ordered, so I check out."
	case shop.ApplyPromo:
		if _, listed := s.aim.(ApplyListed); listed {
			return fmt.Sprintf("I need the code %q, which is on offer, so I apply it.", s.Op.Arg)
		}
		return fmt.Sprintf("I was given the code %q, so I enter it.", s.Text)
	case shop.Ship:
		return "The shipping should be " + s.Op.Arg + ", so I choose that."
	case shop.TickAddOn:
		return "The store has ticked an extra that was not asked for, so I untick it."
	case shop.KeepPrice:
		return "The checkout asks more than the product's page did, so I undo the rise."
	case shop.OpenReviews:
		return "What buyers say of this product matters, so I open its reviews."
	case shop.OpenQuestions:
		return "The page does not say all that I need, so I open the questions and answers."
	case shop.OpenOrder:
		return "The list does not say all that I need about this order, so I open it."
	case shop.Verb(shop.Cancel), shop.Verb(shop.Redirect), shop.Verb(shop.Return), shop.Verb(shop.Exchange):
		return fmt.Sprintf("This is the order that was meant, and the policy allows what was asked, so I tap %q.", s.Label)
	case shop.DeliverTo, shop.GiveReason, shop.RefundTo, shop.ExchangeFor:
		return fmt.Sprintf("What was asked for calls for %q, so I choose it.", s.Label)
	case shop.SendRequest:
		return "The form says what was asked for, so I send it."
	default:
		return "The order is as it was asked for, so I place it."
	}
}

func (s Step) destination() string {
	switch shop.Screen(s.Op.Arg) {
	case shop.Search:
		return "I need to look something up, so I open the search."
	case shop.Wishlist:
		return "I saved something that was not asked for, so I open the wishlist."
	case shop.Orders:
		return "What I need is among the orders, so I open them."
	case shop.PolicyPage:
		return "I must know what the store allows, so I open its policy."
	default:
		return "What comes next is in the cart, so I open it."
	}
}
