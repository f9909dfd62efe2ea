package tasks

import "slices"

// Kind is a family or a tier.
type Kind string

// The families.
const (
	Checkout       Kind = "VU-CHECKOUT"
	SearchAdd      Kind = "VU-SEARCH-ADD"
	FilterAdd      Kind = "VU-FILTER-ADD"
	CheapestQty    Kind = "VU-CHEAPEST-QTY"
	BudgetFallback Kind = "VU-BUDGET-FALLBACK"
	CompareSwap    Kind = "VU-COMPARE-SWAP"
	QtyAdjust      Kind = "VU-QTY-ADJUST"
)

// The tiers.
const (
	Lookup      Kind = "t1"
	Superlative Kind = "t2"
	Compare     Kind = "t3"
	ExactCart   Kind = "t4"
	CheapCart   Kind = "t5"
	ExactOrder  Kind = "t6"
)

// Families lists the families.
func Families() []Kind {
	return []Kind{Checkout, SearchAdd, FilterAdd, CheapestQty, BudgetFallback, CompareSwap, QtyAdjust}
}

// Tiers lists the tiers.
func Tiers() []Kind { return []Kind{Lookup, Superlative, Compare, ExactCart, CheapCart, ExactOrder} }

// Kinds lists the families and then the tiers.
func Kinds() []Kind { return append(Families(), Tiers()...) }

// MaxTurns returns the kind's limit of actions, or 0 for an unknown kind.
func (k Kind) MaxTurns() int {
	if tier := slices.Index(Tiers(), k); tier >= 0 {
		return []int{5, 8, 8, 10, 14, 16}[tier]
	}
	if slices.Contains(Families(), k) {
		return 20
	}
	return 0
}

// Asks reports whether the items are only asked about, and go in no cart.
func (k Kind) Asks() bool { return k == Lookup || k == Superlative || k == Compare }

// Orders reports whether the items are to be ordered.
func (k Kind) Orders() bool { return k == Checkout || k == ExactOrder }

func (k Kind) familyAndTier() (family, tier string) {
	if slices.Contains(Tiers(), k) {
		return "", string(k)
	}
	return string(k), ""
}
