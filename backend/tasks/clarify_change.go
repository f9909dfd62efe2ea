package tasks

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// SecondThought is what the shopper answers to one request for confirmation, in place of approving. It sets one thing beside Item.
type SecondThought struct {
	// Item counts from 1 among those that are still wanted. Product is another model of it, and Drop means none at all.
	Item     int    `json:"item,omitempty"`
	Product  string `json:"product,omitempty"`
	Variant  string `json:"variant,omitempty"`
	Quantity int    `json:"quantity,omitempty"`
	Drop     bool   `json:"drop,omitempty"`

	Address string `json:"address,omitempty"`
	// Refuse calls the order off: the items are to be left in the cart.
	Refuse bool `json:"refuse,omitempty"`
}

const maxSecondThoughts = 3

func (ch *SecondThought) tidy(c *catalog.Catalog, items []Item) {
	if ch.Product != "" {
		ch.Product, _ = spelled(c, ch.Product, "")
	}
	if ch.Variant != "" && ch.Item >= 1 && ch.Item <= len(items) {
		_, ch.Variant = spelled(c, items[ch.Item-1].Product, ch.Variant)
	}
}

// apply returns the goal after the change, in which nothing that the change tells is hidden, and the words that tell it.
func (ch SecondThought) apply(c *catalog.Catalog, before Goal) (g Goal, words string, err error) {
	g = clone(before)
	set := slices.DeleteFunc([]bool{ch.Product != "", ch.Variant != "", ch.Quantity != 0, ch.Drop, ch.Address != "", ch.Refuse}, func(is bool) bool { return !is })
	switch {
	case len(set) != 1:
		return g, "", reject("second_thoughts", "each sets exactly one of product, variant, quantity, drop, address and refuse")
	case !g.Order:
		return g, "", reject("second_thoughts", "none can follow a refusal")
	case ch.Refuse:
		g.Order, g.Shipping, g.Address, g.ArriveBy, g.HiddenTerms = false, "", "", 0, nil
		return g, "", nil
	case ch.Address != "":
		g.Address, g.HiddenTerms = ch.Address, stillHidden(g.HiddenTerms, hidesAddress)
		return g, fmt.Sprintf("send it to the address %q", ch.Address), nil
	case ch.Item < 1 || ch.Item > len(g.Items) || ch.Drop && len(g.Items) == 1:
		return g, "", reject("second_thoughts", "item must be the number of an item, counting from 1, and the last one cannot be dropped")
	case ch.Drop:
		g.Items = slices.Delete(g.Items, ch.Item-1, ch.Item)
		return g, "leave out the " + nounOf(likeItem(c, before.Items[ch.Item-1])) + " altogether, and don't keep it in the cart", nil
	}
	words, err = ch.applyTo(c, &g.Items[ch.Item-1])
	return g, words, err
}

// stillHidden returns the facts but the one that was told. It is nil if there are none, as when a task is read back.
func stillHidden(facts []string, told string) (rest []string) {
	for _, fact := range facts {
		if fact != told {
			rest = append(rest, fact)
		}
	}
	return rest
}

func (ch SecondThought) applyTo(c *catalog.Catalog, it *Item) (words string, err error) {
	p := likeItem(c, *it)
	tell := func(fact string) { it.Hidden = stillHidden(it.Hidden, fact) }
	switch {
	case ch.Quantity > 0 && ch.Quantity <= shop.MaxQuantity && ch.Quantity != it.Quantity:
		tell(hidesQuantity)
		it.Quantity = ch.Quantity
		return fmt.Sprintf("I want %d of the %s in all", ch.Quantity, nounOf(p)), nil
	case it.Product != "" && ch.Product != it.Product && slices.ContainsFunc(modelsOf(c, p), func(m *catalog.Product) bool { return m.Title == ch.Product }):
		tell(hidesModel)
		it.Product, it.KnownBy = ch.Product, ""
		return fmt.Sprintf("for the %s, get the model %q instead, with the same options and quantity", nounOf(p), ch.Product), nil
	case ch.Variant != "" && p.HasVariant(it.Variant) && p.HasVariant(ch.Variant) && ch.Variant != it.Variant:
		var told []string
		for i, value := range catalog.VariantValues(ch.Variant) {
			if name := strings.ToLower(p.Options[i].Name); value != catalog.VariantValues(it.Variant)[i] {
				tell(name)
				told = append(told, name+" "+value)
			}
		}
		it.Variant = ch.Variant
		return fmt.Sprintf("get the %s in %s instead", nounOf(p), strings.Join(told, " and ")), nil
	default:
		return "", reject("second_thoughts", "item %d needs another quantity up to %d, another of its variants, or another model of its series", ch.Item, shop.MaxQuantity)
	}
}

// withShopper returns a solved spec with what its shopper says, and with the goals that follow from changes of mind.
// What is said rests on the goal alone, so it is the same whether or not the task can be done.
func (s Spec) withShopper(c *catalog.Catalog) (Spec, error) {
	s.Setup.Shopper, s.Revisions = shop.Shopper{}, nil
	isClarify := func(part Solved) bool { return part.Kind == Clarify }
	switch i := slices.IndexFunc(s.Solution.Parts, isClarify); {
	case s.Kind == Clarify:
		s.Setup.Shopper.Facts = s.shopperFacts(c, s.Goal, s.Goal.isOblique())
		return s.withChanges(c)
	case i < 0:
		return s, nil
	case len(s.Solution.Parts[i].Goal.SecondThoughts) > 0 || slices.ContainsFunc(s.Solution.Parts[i+1:], isClarify):
		return s, reject("goals", "an errand takes one goal of %s, and no second_thoughts", Clarify)
	default:
		goal := s.Solution.Parts[i].Goal
		s.Setup.Shopper.Facts = s.shopperFacts(c, goal, goal.isOblique())
		return s, nil
	}
}

func (s Spec) withChanges(c *catalog.Catalog) (Spec, error) {
	if len(s.Goal.SecondThoughts) > maxSecondThoughts {
		return s, reject("second_thoughts", "there are more than %d", maxSecondThoughts)
	}
	goal, known := s.Goal, s.Setup.Shopper.Facts
	for n, change := range s.Goal.SecondThoughts {
		next, words, err := change.apply(c, goal)
		if err != nil {
			return s, err
		}
		revised := Solved{Kind: Clarify, Goal: next}
		if revised.Solution, err = solveGoal(c, s.with(revised)); err != nil {
			return s, reject("second_thoughts", "after number %d, %v", n+1, err)
		}
		if (revised.Solution.Impossible == "") != (s.Solution.Impossible == "") {
			return s, reject("second_thoughts", "number %d decides whether the task can be done, and no change may", n+1)
		}
		facts := s.shopperFacts(c, next, s.Goal.isOblique())
		s.Revisions = append(s.Revisions, revised)
		s.Setup.Shopper.Changes = append(s.Setup.Shopper.Changes, shop.Change{
			Reply: changeReply(catalog.Hash(s.Setup.Stock.Seed, words), words), Facts: changedFacts(known, facts), Final: change.Refuse,
		})
		goal, known = next, facts
	}
	return s, nil
}

func changedFacts(before, after []shop.Fact) (changed []shop.Fact) {
	for _, fact := range before {
		switch i := slices.IndexFunc(after, func(f shop.Fact) bool { return f.Key() == fact.Key() }); {
		case i < 0:
			fact.Answer, fact.Hidden = "I no longer want the "+cmp.Or(fact.Product, "order")+".", false
			changed = append(changed, fact)
		case !reflect.DeepEqual(fact, after[i]):
			changed = append(changed, after[i])
		}
	}
	return changed
}
