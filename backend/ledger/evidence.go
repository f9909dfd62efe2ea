package ledger

import (
	"encoding/json"
	"fmt"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// rules names all that gives entries their meaning. Under other rules the same
// entries could tell another story, so they are never replayed there.
const rules = "catalog " + catalog.Version + ", shop " + shop.Version

// evidence is a session's part of the ledger, to be kept with its trajectory.
type evidence struct {
	Format  int     `json:"format"`
	Rules   string  `json:"rules"`
	TaskID  string  `json:"task_id"`
	Entries []entry `json:"entries"`
}

// Replay testifies again from a closed session's evidence: first for the start,
// and then for each turn once its operations are in.
func Replay(task api.Task, data json.RawMessage, read Reader) ([]api.BackendState, error) {
	var proof evidence
	if err := json.Unmarshal(data, &proof); err != nil {
		return nil, fmt.Errorf("reading the evidence: %w", err)
	}
	if err := proof.check(task); err != nil {
		return nil, err
	}
	r, err := newRecord(task, read)
	if err != nil {
		return nil, err
	}
	var states []api.BackendState
	for i := 0; ; i++ {
		end := i == len(proof.Entries)
		if end || proof.Entries[i].isTurn() {
			state, err := r.backendState()
			if err != nil {
				return nil, err
			}
			states = append(states, state)
		}
		if end {
			return states, nil
		}
		r = r.after(proof.Entries[i])
	}
}

func (e evidence) check(task api.Task) error {
	switch {
	case e.Format != Format:
		return fmt.Errorf("the evidence has format %d, and this build reads %d", e.Format, Format)
	case e.Rules != rules:
		return fmt.Errorf("the evidence was made under %q, and this build has %q; use the build that made it", e.Rules, rules)
	case e.TaskID != task.ID:
		return fmt.Errorf("the evidence is of task %q, not %q", e.TaskID, task.ID)
	case len(e.Entries) > MaxOperations+MaxTurns:
		return fmt.Errorf("the evidence has %d entries, more than a session can", len(e.Entries))
	}
	for i, entry := range e.Entries {
		if entry.Kind != kindOperation && !entry.isTurn() {
			return fmt.Errorf("entry %d of the evidence has the unknown kind %q", i+1, entry.Kind)
		}
	}
	return nil
}
