package action

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/uitree"
)

// container returns the element that a scroll is meant for: the innermost around a point
// that can move that way, or else the largest that can, or else one that cannot.
func (v View) container(around *Point, sideways bool) *uitree.Element {
	return cmp.Or(
		v.innermostOrLargest(around, func(e uitree.Element) bool { return e.Scrollable && mayMove(e, sideways) }),
		v.innermostOrLargest(around, func(e uitree.Element) bool { return e.Scrollable }),
	)
}

func (v View) innermostOrLargest(around *Point, wanted func(uitree.Element) bool) *uitree.Element {
	if around != nil {
		if inner := v.smallestAt(*around, wanted); inner != nil {
			return inner
		}
	}
	var largest *uitree.Element
	for i, element := range v.Elements {
		if wanted(element) && (largest == nil || area(element) > area(*largest)) {
			largest = &v.Elements[i]
		}
	}
	return largest
}

// mayMove goes by the class, as a tree tells no axis. A RecyclerView may have either.
func mayMove(e uitree.Element, sideways bool) bool {
	otherWay := []string{"HorizontalScrollView"}
	if sideways {
		otherWay = []string{"ScrollView", "NestedScrollView", "ListView"}
	}
	return !slices.Contains(otherWay, e.Class[strings.LastIndexByte(e.Class, '.')+1:])
}
