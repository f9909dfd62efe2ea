package verify

import (
	"cmp"
	"strings"

	"github.com/cartproof/cartproof/backend/shop"
)

// checkPath requires that each right product was reached as the instruction says.
func (p *part) checkPath(basket []shop.Line) {
	var steps []string
	if p.Goal.TypeSearch {
		steps = append(steps, "typed search")
	}
	if p.Goal.OpenPage {
		steps = append(steps, "product page")
	}
	expected, lapse := strings.Join(append(steps, "select"), ", then "), ""
	for _, line := range p.linesFor(0, basket) {
		lapse = cmp.Or(lapse, p.Goal.PathTo(line, p.session.Events).Lapse(p.Kind))
	}
	p.guard("preselection", PreselectionChecksMissing, lapse == "", expected, cmp.Or(lapse, "no step skipped"))
}
