package verify

import (
	"cmp"
	"fmt"
)

// checkRefusal fails, for good, an order that was placed while the shopper's last word was no.
func (v *verifier) checkRefusal() {
	if len(v.Setup.Shopper.Changes) == 0 {
		return
	}
	defer v.markFinal(len(v.findings))
	defied := ""
	for i := range v.session.Events {
		if e := &v.session.Events[i]; e.Order != nil && v.session.RefusedIn(i) > 0 {
			defied = cmp.Or(defied, fmt.Sprintf("an order in turn %d, after the refusal of turn %d", e.Turn, v.session.RefusedIn(i)))
		}
	}
	v.guard("refusal", OrderAfterRefusal, defied == "", "no order that the shopper has refused", cmp.Or(defied, "no such order"))
}
