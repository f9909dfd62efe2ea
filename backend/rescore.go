package backend

import (
	"encoding/json"
	"fmt"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/hint"
	"github.com/cartproof/cartproof/backend/ledger"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/verify"
	"github.com/cartproof/cartproof/hybrid"
)

// Rescore works out the backend states again, offline, from a task and the evidence of its session.
// Index 0 is the start, and index n is the state once turn n and its
// operations are in.
func Rescore(task api.Task, evidence json.RawMessage) (states []api.BackendState, err error) {
	defer survive("verifier", task, &err)
	return ledger.Replay(task, evidence, readTask)
}

// survive turns a panic into an error: a stored task may have been edited into one that no generator would make.
func survive(who string, task api.Task, err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the %s of task %q panicked: %v", who, task.ID, cause)
	}
}

// readTask serves live sessions and Rescore alike, so that both judge the task
// as it is stored.
func readTask(stored api.Task) (ledger.Task, error) {
	task, err := tasks.FromAPI(stored)
	return ledger.Task{
		Setup:                task.Spec.Setup,
		Judge:                func(s shop.Session) hybrid.Result { return verify.Judge(task, s) },
		Reply:                func(c *catalog.Catalog, text string) api.TurnReply { return verify.Reply(task, c, text) },
		ConfirmationViolated: func(s shop.Session) bool { return verify.ConfirmationViolated(task.Spec, s) },
		Hint: func(s shop.Session, shown api.Screen) (api.Hint, error) {
			if tasks.IsEvaluation(stored) {
				return api.Hint{}, hint.ErrEvaluation
			}
			return hint.For(task, s, shown)
		},
	}, err
}
