// Package rescore judges stored episodes again, from their evidence alone, with
// this version's verifiers and gate. It only reads.
package rescore

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/cartproof/cartproof/backend"
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/action"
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
	// Void and Running episodes have no verdict to check.
	Void       Status = "void"
	Running    Status = "running"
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
	meta, err := trajectory.ReadMetadata(dir)
	return judge(dir, meta, err)
}

// Folder judges the episodes under out on all cores, and reports each in order.
func Folder(ctx context.Context, out string, report func(Finding) error) error {
	return trajectory.WalkInParallel(ctx, out, func(dir string, meta trajectory.Metadata, unreadable error) func() error {
		finding := judge(dir, meta, unreadable)
		return func() error {
			if finding.Status == Unreadable && trajectory.IsGone(dir) {
				return nil
			}
			return report(finding)
		}
	})
}

func judge(dir string, meta trajectory.Metadata, err error) Finding {
	finding := Finding{EpisodeID: filepath.Base(dir)}
	var stored *trajectory.Episode
	if err == nil {
		stored, err = trajectory.ReadRest(dir, meta, trajectory.ToJudge)
	}
	if err == nil {
		finding.TaskID = stored.Metadata.ID
		finding.Status, finding.Differences, err = replay(stored)
	}
	if err != nil {
		finding.Status, finding.Error = Unreadable, err.Error()
	}
	return finding
}

// replayer judges an episode's steps in order.
type replayer struct {
	stored *trajectory.Episode
	// state has an entry for each turn. It is nil for another backend's episode.
	state       []api.BackendState
	situation   hybrid.Situation
	turn        int
	differences []Difference
}

func replay(stored *trajectory.Episode) (status Status, differences []Difference, err error) {
	if stored.Metadata.Running() {
		return Running, nil, nil
	}
	if stored.Metadata.Fault != nil && stored.Metadata.TerminalReward == nil {
		return Void, nil, nil
	}
	r := replayer{stored: stored}
	status = GateOnly
	if isOurs(stored) {
		if stored.Evidence == nil {
			return "", nil, errors.New(trajectory.EvidenceFile + " is missing")
		}
		status = Same
		if r.state, err = backend.Rescore(stored.Task, stored.Evidence); err != nil {
			return "", nil, err
		}
	}
	for number := range stored.Steps {
		if err := r.judgeStep(number); err != nil {
			return "", nil, fmt.Errorf("step %d: %w", number, err)
		}
	}
	if len(r.differences) > 0 {
		status = Differs
	}
	return status, r.differences, nil
}

// isOurs also goes by the profile's name, so that a damaged task is reported and
// does not pass for another backend's.
func isOurs(stored *trajectory.Episode) bool {
	if stored.Metadata.EnvID == "store" {
		return true
	}
	_, err := tasks.FromAPI(stored.Task)
	return err == nil
}

func (r *replayer) judgeStep(number int) error {
	step, isLast := r.stored.Steps[number], number == len(r.stored.Steps)-1
	// The situation is what the agent did. Older trajectories count an open_app that did
	// nothing in it, and only another gesture can have left the app.
	acted := r.situation.Acted || (step.Gesture != nil && step.Gesture.Type != action.OpenApp)
	r.situation = step.Situation
	r.situation.Acted = r.situation.Acted && acted
	if number > 0 && !r.situation.Truncated {
		r.turn++
	}
	rows, witnesses := step.Verifiers, step.Witnesses
	if r.state != nil {
		if r.turn >= len(r.state) {
			return fmt.Errorf("the evidence ends before turn %d", r.turn)
		}
		state := r.state[r.turn]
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
			rows = r.replace(number, rows, r.situation.Enforce(row.Completed()))
		}
	}
	if witnesses != nil {
		row, err := hybrid.CheckDatabase(*witnesses)
		if err != nil {
			return err
		}
		rows = r.replace(number, rows, row)
	} else if r.situation.HasDatabase {
		return errors.New("the device's rows are missing")
	}
	verdict, err := hybrid.Gate(rows, r.situation)
	if err != nil {
		return err
	}
	if isLast {
		r.compareVerdict(number, verdict)
	} else if verdict != nil {
		r.compare(number, "done", "false", "true")
	}
	return nil
}

// replace puts a fresh row in the place of the stored one, and notes if they differ.
func (r *replayer) replace(step int, rows []hybrid.Result, fresh hybrid.Result) []hybrid.Result {
	replaced, stored := []hybrid.Result{fresh}, "no row"
	for _, row := range rows {
		if row.VerifierID == fresh.VerifierID {
			stored = verdictOf(row)
		} else {
			replaced = append(replaced, row)
		}
	}
	r.compare(step, fresh.VerifierID, stored, verdictOf(fresh))
	return replaced
}

func verdictOf(row hybrid.Result) string {
	return strings.TrimSpace(string(row.Status) + " " + row.Code())
}

func (r *replayer) compareVerdict(step int, verdict *hybrid.Verdict) {
	var rescored trajectory.Verdict
	if verdict != nil {
		rescored = trajectory.VerdictOf(*verdict)
	}
	meta := r.stored.Metadata
	r.compare(step, "terminal_reward", text(meta.TerminalReward), text(rescored.TerminalReward))
	r.compare(step, "score", text(meta.Score), text(rescored.Score))
	r.compare(step, "progress", text(meta.Progress), text(rescored.Progress))
	r.compare(step, "outcome", text(meta.Outcome), text(rescored.Outcome))
	r.compare(step, "failure_code", text(meta.FailureCode), text(rescored.FailureCode))
}

func (r *replayer) compare(step int, field, stored, rescored string) {
	if stored != rescored {
		r.differences = append(r.differences, Difference{step, field, stored, rescored})
	}
}

func text[T any](value *T) string {
	if value == nil {
		return "null"
	}
	return fmt.Sprint(*value)
}
