package settle

import (
	"context"
	"time"

	"github.com/cartproof/cartproof/hybrid"
)

// awaitNewRows keeps a subset from passing only because it lags: a database that
// has recorded nothing is a subset of anything. So it must get the rows that this
// step gave the backend. It may drop them later, as a cache does. If they never
// come, it has neither confirmed nor contradicted them, and that is a fault.
func (r *attempt) awaitNewRows(now hybrid.Witnesses) error {
	if r.Previous == nil {
		return nil
	}
	for _, name := range now.Subsets {
		if r.Database.Mirrors[name].OnDemand {
			continue
		}
		_, added, _ := hybrid.Difference(now.Backend.Tables[name], r.Previous.Backend.Tables[name])
		if _, missing, _ := hybrid.Difference(added, now.Device.Tables[name]); len(missing) > 0 {
			return Lag("the device's %s still lack the backend's new row %.200s; if the app fetches such rows only when it shows them, set on_demand for this mirror", name, missing[0])
		}
	}
	return nil
}

// mayStillSave reports whether the step's own action changed the backend's mirror. A
// difference may then be a write that is late, however long it lasts, and is no disagreement.
func (r *attempt) mayStillSave(now hybrid.Witnesses) bool {
	mirror := func(w hybrid.Witnesses) string { return hybrid.Account{Tables: w.Backend.Tables}.Canonical() }
	return r.Acted && r.Previous != nil && mirror(now) != mirror(*r.Previous)
}

// WaitUntil lets the last action of an episode arrive, in an app that cannot prove
// that it has. A request that came after the verdict could have turned it either way.
func WaitUntil(ctx context.Context, until time.Time) error {
	if !sleep(ctx, max(time.Until(until), 0)) {
		return context.Cause(ctx)
	}
	return nil
}
