package tasks

import (
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
)

// Kind is a family or a tier.
type Kind string

type kindEntry struct {
	name Kind
	def  func() kindDef
}

// kindTable yields every kind, in the order of listings. Each is defined in a file of its own.
func kindTable(yield func(kindEntry) bool) {
	for _, entry := range [...]kindEntry{
		{Checkout, checkout},
		{SearchAdd, searchAdd},
		{FilterAdd, filterAdd},
		{CheapestQty, cheapestQty},
		{BudgetFallback, budgetFallback},
		{CompareSwap, compareSwap},
		{QtyAdjust, qtyAdjust},
		{Reorder, reorder},
		{Research, research},
		{BestDeal, bestDeal},
		{AfterSale, afterSale},
		{Clarify, clarify},
		{Errand, errand},
		{Lookup, lookup},
		{Superlative, superlative},
		{Compare, compare},
		{ExactCart, exactCart},
		{CheapCart, cheapCart},
		{ExactOrder, exactOrder},
	} {
		if !yield(entry) {
			return
		}
	}
}

// Traits are what shared code, the verifiers included, may know of a kind beside its goal.
type Traits struct {
	// Asks means that the items are only asked about, and Orders that they are to be
	// ordered. With neither, they belong in the cart.
	Asks, Orders bool
	// AdjustsLine means that the item is a line of the starting cart, whose quantity is to change.
	AdjustsLine bool
	// Swaps means that the item replaces the product to remove, and must be better than it.
	Swaps bool
	// SoftBudget means that the item's MaxPrice binds only if some product meets it.
	SoftBudget bool
	// ScoresCost means that a cheaper cart gets a higher score.
	ScoresCost bool
}

// kindDef is all that is particular to one kind.
type kindDef struct {
	Traits
	// turns is the limit of actions. A kind with levels has levelTurns instead.
	turns      int
	levelTurns [MaxLevel]int
	shape      shape
	// firstItem draws the first item, if the kind has any, around a product, and drawRest the rest of the goal and the start state.
	firstItem func(*draft, *catalog.Product) Item
	drawRest  func(*draft)
	// spoil tries to make an item, whose solution is the product, impossible. It changes the start state, never the goal.
	spoil func(*draft, Item, *catalog.Product)
	// request words the instruction's main sentence.
	request func(writer) string
	// plan lists what is left to achieve in a feasible task, from any state, up to its finish.
	plan func(*planner)

	// The rest is optional.
	tier bool
	// emptyCart keeps unrelated lines out of the starting cart.
	emptyCart bool
	// best is the sort order that the kind fixes for its items.
	best catalog.Sort
	// closing words what must not change, in place of writer.closingRule.
	closing func(writer) string
	// check rejects a goal that has the kind's shape but breaks a rule of its own.
	check func(Goal) error
	// resolve is the first stage of solving. It edits the solver's copy of the goal until nothing is left
	// to find out, and may block the task, set targets and note needs. Unless it blocks the
	// task, each item without a target is then found by its title or its query.
	resolve func(*solver) error
	// isTooEasy reports whether a solved draft can be won without what the kind is meant to teach.
	isTooEasy func(*draft) bool
	// subjects returns the series and queries that decide a task's split, where its items do not name them.
	subjects func(*catalog.Catalog, Spec) []string
	// tidy fills in what a user's goal may leave out. A kind with levels has no other defaults.
	tidy func(*catalog.Catalog, *Goal)
	// criteria changes an item to the bands and order that choose its product.
	criteria func(*catalog.Catalog, Spec, *Item)
	// solve completes the solution, once every item has its product.
	solve func(*solver) error
}

// def is zero for an unknown kind.
func (k Kind) def() kindDef {
	for entry := range kindTable {
		if entry.name == k {
			return entry.def()
		}
	}
	return kindDef{}
}

// Kinds lists the families and then the tiers.
func Kinds() (kinds []Kind) {
	for entry := range kindTable {
		kinds = append(kinds, entry.name)
	}
	return kinds
}

// Families lists the families.
func Families() []Kind { return slices.DeleteFunc(Kinds(), func(k Kind) bool { return k.def().tier }) }

// Tiers lists the tiers.
func Tiers() []Kind { return slices.DeleteFunc(Kinds(), func(k Kind) bool { return !k.def().tier }) }

// MaxTurns returns the kind's highest limit of actions, or 0 for an unknown kind.
func (k Kind) MaxTurns() int { return max(k.def().turns, k.def().levelTurns[MaxLevel-1]) }

// Traits returns what the kind declares of itself.
func (k Kind) Traits() Traits { return k.def().Traits }

// Asks reports whether the items are only asked about, and go in no cart.
func (k Kind) Asks() bool { return k.def().Asks }

// Orders reports whether the items are to be ordered.
func (k Kind) Orders() bool { return k.def().Orders }

func (k Kind) familyAndTier() (family, tier string) {
	if k.def().tier {
		return "", string(k)
	}
	return string(k), ""
}
