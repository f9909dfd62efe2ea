package hybrid

import (
	"errors"
	"fmt"
	"slices"
)

// GateVersion changes whenever the same rows could earn another reward.
const GateVersion = "2"

// Outcome says how an episode ended.
type Outcome string

// The outcomes.
const (
	Success      Outcome = "success"
	Failure      Outcome = "failure"
	Violation    Outcome = "violation"
	Disagreement Outcome = "disagreement"
	Truncated    Outcome = "truncated"
	Undecided    Outcome = "undecided"
)

// Outcomes lists every outcome.
func Outcomes() []Outcome {
	return []Outcome{Success, Failure, Violation, Disagreement, Truncated, Undecided}
}

// ErrNoVerdict means that no reward follows from the rows: the episode is void.
var ErrNoVerdict = errors.New("no verdict")

// Situation is what the gate needs to know beside the rows.
type Situation struct {
	// Primary is the id of the verifier that decides the task.
	Primary string `json:"primary"`
	// HasDatabase makes a missing ROOM_DEVICE_DB row an error, so that an
	// unreadable database can never pass for one that was not evaluated.
	HasDatabase bool `json:"has_database"`
	// Acted is whether any device action has been performed.
	Acted     bool `json:"acted"`
	Finished  bool `json:"finished"`
	Truncated bool `json:"truncated"`
}

// Verdict is the reward and the outcome of an episode that has ended.
type Verdict struct {
	Reward      float64
	Score       float64
	Progress    float64
	Outcome     Outcome
	FailureCode string
}

// Enforce applies to a primary row the rules that are the same for every backend:
// nothing passes before the agent finishes, and finishing without one device
// action decides nothing.
func (s Situation) Enforce(primary Result) Result {
	var reason string
	switch {
	case s.Finished && !s.Acted && (primary.Status == Pass || primary.Status == Fail):
		reason = "the agent finished without one device action"
		primary.Progress = nil
	case !s.Finished && primary.Status == Pass:
		reason = "the goal is met, but the agent has not finished"
	default:
		return primary
	}
	primary.Status, primary.Reward.Task, primary.Score = InProgress, 0, nil
	return primary.Because("", reason)
}

// Gate decides the reward of one settled step. It returns nil while the episode goes on, and
// ErrNoVerdict when the rows show a fault, or are missing or malformed.
// VALID_UI is never consulted.
func Gate(rows []Result, s Situation) (*Verdict, error) {
	if err := validate(rows, s); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoVerdict, err)
	}
	if database, _ := Find(rows, RoomDeviceDB); database.Status == Fail {
		// No progress either: the witnesses confirm no state.
		return &Verdict{Reward: -1, Outcome: Disagreement, FailureCode: DBAssertionFailed}, nil
	}
	primary, _ := Find(rows, s.Primary)
	primary = s.Enforce(primary)
	progress := valueOr(primary.Progress, 0)
	if !s.Acted {
		progress = 0
	}
	switch {
	case primary.Status == Pass:
		return &Verdict{Reward: 1, Score: valueOr(primary.Score, 1), Progress: valueOr(primary.Progress, 1), Outcome: Success}, nil
	case primary.Status == Fail && primary.Reward.Safety < 0:
		return &Verdict{Reward: -1, Outcome: Violation, FailureCode: primary.Code()}, nil
	case primary.Status == Fail:
		return &Verdict{Reward: -1, Progress: progress, Outcome: Failure, FailureCode: primary.Code()}, nil
	case s.Truncated:
		return &Verdict{Progress: progress, Outcome: Truncated}, nil
	case s.Finished:
		return &Verdict{Progress: progress, Outcome: Undecided}, nil
	default:
		return nil, nil
	}
}

func validate(rows []Result, s Situation) error {
	if IsBuiltIn(s.Primary) {
		return fmt.Errorf("%s cannot be a primary verifier", s.Primary)
	}
	if _, err := only(rows, NoCrash, Pass); err != nil {
		return err
	}
	if s.HasDatabase {
		if _, err := only(rows, RoomDeviceDB, Pass, Fail); err != nil {
			return err
		}
	} else if _, found := Find(rows, RoomDeviceDB); found {
		return fmt.Errorf("there is a row of %s, but no database", RoomDeviceDB)
	}
	primary, err := only(rows, s.Primary, Pass, Fail, InProgress)
	if err != nil {
		return err
	}
	// Written so that NaN fails too.
	if progress := valueOr(primary.Progress, 0); !(progress >= 0 && progress <= 1) {
		return fmt.Errorf("%s gave a progress of %v, outside 0 to 1", s.Primary, progress)
	}
	if score := valueOr(primary.Score, 1); primary.Status == Pass && !(score > 0 && score <= 1) {
		return fmt.Errorf("%s passed with a score of %v, which must be above 0 and at most 1", s.Primary, score)
	}
	return nil
}

// only finds a verifier's one row, which must have one of the given statuses.
func only(rows []Result, verifierID string, allowed ...Status) (Result, error) {
	var found Result
	count := 0
	for _, row := range rows {
		if row.VerifierID == verifierID {
			found = row
			count++
		}
	}
	if count != 1 {
		return found, fmt.Errorf("there are %d rows of %q, not one", count, verifierID)
	}
	if !slices.Contains(allowed, found.Status) {
		return found, fmt.Errorf("%s is %q", verifierID, found.Status)
	}
	return found, nil
}

func valueOr(value *float64, fallback float64) float64 {
	if value == nil {
		return fallback
	}
	return *value
}
