package ledger

import (
	"encoding/json"
	"fmt"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// currentRules names all that gives entries their meaning.
const currentRules = "catalog " + catalog.Version + ", shop " + shop.Version

// checkRules accepts a build's own rules and every earlier version of them, since a
// new version must replay old entries as they were first applied: see shop.Version.
func checkRules(stored, own string) error {
	const format = "catalog %d, shop %d"
	parse := func(rules string) (c, s int) {
		if _, err := fmt.Sscanf(rules, format, &c, &s); err != nil || fmt.Sprintf(format, c, s) != rules {
			return 0, 0
		}
		return c, s
	}
	c, s := parse(stored)
	ownCatalog, ownShop := parse(own)
	if c < 1 || s < 1 || c > ownCatalog || s > ownShop {
		return fmt.Errorf("%q, the rules of a later or unknown release; this build knows up to %q, so upgrade it or use the build that made it", stored, own)
	}
	return nil
}

// evidence is a session's part of the ledger, to be kept with its trajectory.
type evidence struct {
	Format  int     `json:"format"`
	Rules   string  `json:"rules"`
	TaskID  string  `json:"task_id"`
	Entries []entry `json:"entries"`
}

// Replay works out the backend states from a closed session's evidence: first for the start,
// and then for each turn once its operations are in.
func Replay(task api.Task, data json.RawMessage, read Reader) ([]api.BackendState, error) {
	return replay(task, data, read, record.backendState)
}

// Sessions returns the session at each of Replay's moments.
func Sessions(task api.Task, data json.RawMessage, read Reader) ([]shop.Session, error) {
	return replay(task, data, read, func(r record) shop.Session { return r.session })
}

func replay[State any](task api.Task, data json.RawMessage, read Reader, stateOf func(record) State) ([]State, error) {
	var stored evidence
	if err := json.Unmarshal(data, &stored); err != nil {
		return nil, fmt.Errorf("reading the evidence: %w", err)
	}
	if err := stored.check(task, currentRules); err != nil {
		return nil, err
	}
	r, err := newRecord(task, read)
	if err != nil {
		return nil, err
	}
	var states []State
	for _, e := range stored.Entries {
		if e.isTurn() {
			states = append(states, stateOf(r))
		}
		r = r.after(e)
	}
	return append(states, stateOf(r)), nil
}

func (e evidence) check(task api.Task, own string) error {
	switch unknown := checkRules(e.Rules, own); {
	case e.Format != Format:
		return fmt.Errorf("the evidence has format %d, and this build reads %d", e.Format, Format)
	case unknown != nil:
		return fmt.Errorf("the evidence was made under %w", unknown)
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
