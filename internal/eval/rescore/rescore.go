// Package rescore judges stored episodes again, from their evidence alone, with
// today's verifiers and gate. It only reads.
package rescore

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/cartproof/cartproof/backend"
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// Status says what became of one episode.
type Status string

// The statuses.
const (
	Same Status = "same"
	// GateOnly is Same for an episode of another backend, whose own rows had to be
	// taken as stored.
	GateOnly Status = "gate_only"
	Differs  Status = "differs"
	// Void episodes were never paid, and so have no verdict to give again.
	Void       Status = "void"
	Unreadable Status = "unreadable"
)

// Finding is the result for one episode.
type Finding struct {
	EpisodeID   string       `json:"episode_id"`
	TaskID      string       `json:"task_id,omitempty"`
	Status      Status       `json:"status"`
	Differences []Difference `json:"differences,omitempty"`
	// Error says why the episode is Unreadable.
	Error string `json:"error,omitempty"`
}

// Difference is one value that came out otherwise.
type Difference struct {
	Step int `json:"step"`
	// Field is a verifier's id or a field of the metadata.
	Field    string `json:"field"`
	Stored   string `json:"stored"`
	Rescored string `json:"rescored"`
}

// Episode judges the episode in a folder.
func Episode(dir string) Finding {
	finding := Finding{EpisodeID: filepath.Base(dir)}
	stored, err := trajectory.Read(dir)
	if err == nil {
		finding.TaskID = stored.Metadata.ID
		finding.Status, finding.Differences, err = replay(stored)
	}
	if err != nil {
		finding.Status, finding.Error = Unreadable, err.Error()
	}
	return finding
}

// court judges an episode's steps in order.
type court struct {
	stored *trajectory.Episode
	// state has an entry for each turn. It is nil for another backend's episode.
	state       []api.BackendState
	situation   hybrid.Situation
	turn        int
	differences []Difference
}

func replay(stored *trajectory.Episode) (status Status, differences []Difference, err error) {
	if stored.Metadata.Fault != nil && stored.Metadata.TerminalReward == nil {
		return Void, nil, nil
	}
	c := court{stored: stored}
	status = GateOnly
	if isOurs(stored) {
		if stored.Evidence == nil {
			return "", nil, errors.New(trajectory.EvidenceFile + " is missing")
		}
		status = Same
		if c.state, err = backend.Rescore(stored.Task, stored.Evidence); err != nil {
			return "", nil, err
		}
	}
	for number := range stored.Steps {
		if err := c.hear(number); err != nil {
			return "", nil, fmt.Errorf("step %d: %w", number, err)
		}
	}
	if len(c.differences) > 0 {
		status = Differs
	}
	return status, c.differences, nil
}

// isOurs also goes by the profile's name, so that a damaged task is reported and
// does not pass for another backend's.
func isOurs(stored *trajectory.Episode) bool {
	_, err := tasks.FromAPI(stored.Task)
	return err == nil || stored.Metadata.EnvID == "store"
}

func (c *court) hear(number int) error {
	step, isLast := c.stored.Steps[number], number == len(c.stored.Steps)-1
	// The situation is what the agent did, which no new rule can change.
	c.situation = step.Situation
	if number > 0 && !c.situation.Truncated {
		c.turn++
	}
	rows, witnesses := step.Verifiers, step.Witnesses
	if c.state != nil {
		if c.turn >= len(c.state) {
			return fmt.Errorf("the evidence ends before turn %d", c.turn)
		}
		state := c.state[c.turn]
		if witnesses != nil {
			// An operation that came between two steps is filed under the earlier turn,
			// though only the later step saw it. That one is judged in its place.
			if !isLast && len(state.Operations) > len(witnesses.Backend.Operations) {
				return nil
			}
			witnesses = new(*witnesses)
			witnesses.Backend = hybrid.Account{Tables: state.Mirror, Operations: state.Operations}
		}
		for _, row := range state.Verifiers {
			rows = c.replace(number, rows, c.situation.Enforce(row.Completed()))
		}
	}
	if witnesses != nil {
		row, err := hybrid.CheckDatabase(*witnesses)
		if err != nil {
			return err
		}
		rows = c.replace(number, rows, row)
	} else if c.situation.HasDatabase {
		return errors.New("the device's rows are missing")
	}
	verdict, err := hybrid.Gate(rows, c.situation)
	if err != nil {
		return err
	}
	if isLast {
		c.comparePay(number, verdict)
	} else if verdict != nil {
		c.compare(number, "done", "false", "true")
	}
	return nil
}

// replace puts a fresh row in the place of the stored one, and notes if they differ.
func (c *court) replace(step int, rows []hybrid.Result, fresh hybrid.Result) []hybrid.Result {
	replaced, stored := []hybrid.Result{fresh}, "no row"
	for _, row := range rows {
		if row.VerifierID == fresh.VerifierID {
			stored = verdictOf(row)
		} else {
			replaced = append(replaced, row)
		}
	}
	c.compare(step, fresh.VerifierID, stored, verdictOf(fresh))
	return replaced
}

func verdictOf(row hybrid.Result) string {
	if row.Code() == "" {
		return string(row.Status)
	}
	return string(row.Status) + " " + row.Code()
}

func (c *court) comparePay(step int, verdict *hybrid.Verdict) {
	var pay trajectory.Verdict
	if verdict != nil {
		pay = trajectory.VerdictOf(*verdict)
	}
	meta := c.stored.Metadata
	c.compare(step, "terminal_reward", number(meta.TerminalReward), number(pay.TerminalReward))
	c.compare(step, "score", number(meta.Score), number(pay.Score))
	c.compare(step, "progress", number(meta.Progress), number(pay.Progress))
	c.compare(step, "outcome", word(meta.Outcome), word(pay.Outcome))
	c.compare(step, "failure_code", word(meta.FailureCode), word(pay.FailureCode))
}

func (c *court) compare(step int, field, stored, rescored string) {
	if stored != rescored {
		c.differences = append(c.differences, Difference{step, field, stored, rescored})
	}
}

const null = "null"

func number(value *float64) string {
	if value == nil {
		return null
	}
	return strconv.FormatFloat(*value, 'g', -1, 64)
}

func word[T ~string](value *T) string {
	if value == nil {
		return null
	}
	return string(*value)
}
