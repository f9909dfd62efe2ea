// Package hint says what the expert makes of a session: its next action, how far it has
// to go, and a key for the state.
package hint

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/verify"
	"github.com/cartproof/cartproof/hybrid"
)

// ErrEvaluation refuses a hint.
var ErrEvaluation = errors.New("hints are refused on evaluation tasks; use the split train-pool, or tasks of your own that share no subject with an evaluation split")

// For returns the hint for a session and the screen that shows it. Whether the task
// may have hints is for the caller to decide.
func For(task tasks.Task, session shop.Session, shown api.Screen) (api.Hint, error) {
	at := expert.Locate(session, shown)
	hint, err := next(task, &at, session, shown)
	if err == nil && hint.Action != nil {
		hint.StepsToGo, err = at.StepsToGo(task.Spec.Aims)
	}
	return hint, err
}

// Next is For without StepsToGo, which costs as much as the whole rest of the episode.
func Next(task tasks.Task, session shop.Session, shown api.Screen) (api.Hint, error) {
	return next(task, new(expert.Locate(session, shown)), session, shown)
}

func next(task tasks.Task, at *expert.Position, session shop.Session, shown api.Screen) (api.Hint, error) {
	row, winnable := verify.Assess(task, session)
	hint := api.Hint{Progress: *row.Progress, StateKey: stateKey(task, *at, shown, row.Status)}
	if slices.ContainsFunc(session.Events, func(e shop.Event) bool { return e.TurnKind.Finishes() }) {
		hint.Reason = "The task has been finished."
		return hint, nil
	}
	if !winnable {
		hint.Reason = "The episode cannot be won: an order was placed or changed that should not have been, or not yet."
		return hint, nil
	}
	step, err := at.Next(task.Spec.Aims)
	if err != nil {
		return api.Hint{}, err
	}
	if hint.Action, err = at.Action(step, shown.Elements); err != nil {
		return api.Hint{}, err
	}
	hint.Reason = step.Reason()
	return hint, nil
}

// stateKey digests all that later screens and the verdict depend on.
func stateKey(task tasks.Task, at expert.Position, shown api.Screen, status hybrid.Status) string {
	s, digest := at.Session, sha256.New()
	state := &s.State
	acted := slices.ContainsFunc(s.Events, func(e shop.Event) bool { return e.TurnKind == api.TurnDevice })
	fmt.Fprintln(digest, task.ID, status, s.Last().TurnKind.Finishes(), acted, at.Outside, at.Offset, state.Popup, s.PopupIsToCome())
	fmt.Fprintf(digest, "%#v\n", []any{state.Page, state.Notice, state.Shipping, state.Promo, state.Address})
	fmt.Fprintf(digest, "%q %q %v %v\n", s.RecentSearches(), state.Wishlist, state.Cart, s.NewOrders())
	fmt.Fprintf(digest, "%q\n", state.Requests)
	if ui := &s.Setup.UI; !ui.IsClassic() {
		fmt.Fprintf(digest, "%s %d %v %q %q %#v\n", ui.Name, state.PopupPage, at.Sideways, state.View.Key(), state.View.Fields, state.Query())
	}
	fmt.Fprintln(digest, s.Setup.Hazards, state.Hazards)
	for _, page := range state.Trail {
		fmt.Fprintf(digest, "%#v\n", page)
	}
	for _, e := range shown.Elements {
		if e.Editable {
			fmt.Fprintf(digest, "%s %q %t\n", e.ID(), e.Text, e.Focused)
		}
	}
	fmt.Fprint(digest, task.Spec.Memory(s))
	return hex.EncodeToString(digest.Sum(nil)[:16])
}
