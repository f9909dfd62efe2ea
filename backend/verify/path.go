package verify

import (
	"cmp"
	"strings"

	"github.com/cartproof/cartproof/backend/shop"
)

// checkPath requires that each right product was reached as the instruction says.
func (v *verifier) checkPath(basket []shop.Line) {
	var steps []string
	if v.Goal.TypeSearch {
		steps = append(steps, "typed search")
	}
	if v.Goal.OpenPage {
		steps = append(steps, "product page")
	}
	expected, lapse := strings.Join(append(steps, "select"), ", then "), ""
	for _, line := range v.linesFor(0, basket) {
		lapse = cmp.Or(lapse, v.Goal.PathTo(line, v.session.Events).Lapse(v.Kind))
	}
	v.guard("preselection", PreselectionChecksMissing, lapse == "", expected, cmp.Or(lapse, "no step skipped"))
}
