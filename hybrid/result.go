// Package hybrid turns what two witnesses, the backend and the device, report into a reward. It holds
// the result row, the checks that run at every step, and the gate. All of it is
// pure, and none of it knows about shopping.
package hybrid

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Schema names the format of a Result.
const Schema = "amazon.mobile.verifier_result.v1"

// The verifiers that do not depend on the task.
const (
	ValidUI      = "VALID_UI"
	NoCrash      = "NO_CRASH"
	RoomDeviceDB = "ROOM_DEVICE_DB"
)

// IsBuiltIn reports whether the id is one of those three, and so no backend's.
func IsBuiltIn(verifierID string) bool {
	return verifierID == ValidUI || verifierID == NoCrash || verifierID == RoomDeviceDB
}

// DBAssertionFailed is the failure code of a settled disagreement.
const DBAssertionFailed = "DB_ASSERTION_FAILED"

// Status is a verifier's verdict.
type Status string

// The verdicts.
const (
	Pass       Status = "PASS"
	Fail       Status = "FAIL"
	InProgress Status = "IN_PROGRESS"
)

// The values of Result.Type.
const (
	TypeSuccessCriteria = "success_criteria"
	TypeAlwaysOn        = "always_on"
	TypeDeviceState     = "device_state"
)

// Result is one verifier's row for one step.
type Result struct {
	Schema      string  `json:"schema"`
	VerifierID  string  `json:"verifier_id"`
	Type        string  `json:"type"`
	Status      Status  `json:"status"`
	Checks      []Check `json:"checks"`
	Reward      Reward  `json:"reward"`
	FailureCode *string `json:"failure_code"`
	Explanation *string `json:"explanation"`

	// Progress is the share of the goal that is met, from 0 to 1. Only a primary
	// verifier gives it; without it, a pass is 1 and all else is 0.
	Progress *float64 `json:"progress,omitempty"`
	// Score grades a primary verifier's pass, above 0 and up to 1, the default.
	Score *float64 `json:"score,omitempty"`
}

// Check is one thing that a verifier looked at.
type Check struct {
	Name     string `json:"name"`
	Passed   bool   `json:"passed"`
	Expected string `json:"expected"`
	Actual   string `json:"actual"`
}

// Reward is a row's own verdict as a number, with shaping beside it. None of it
// is added into the terminal reward.
type Reward struct {
	Task float64 `json:"task"`
	// Safety is negative when the agent broke a rule rather than missed the goal,
	// which makes the outcome a violation.
	Safety     float64 `json:"safety"`
	Efficiency float64 `json:"efficiency"`
	Format     float64 `json:"format"`
}

// NewResult starts a row, with Reward.Task following the status.
func NewResult(verifierID, rowType string, status Status, checks ...Check) Result {
	return Result{VerifierID: verifierID, Type: rowType, Status: status, Checks: slices.Clone(checks)}.Completed()
}

// Completed fills in what a backend may leave out of a row.
func (r Result) Completed() Result {
	r.Schema, r.Type = Schema, cmp.Or(r.Type, TypeSuccessCriteria)
	if r.Checks == nil {
		r.Checks = []Check{}
	}
	if r.Type == TypeSuccessCriteria {
		r.Reward.Task = map[Status]float64{Pass: 1, Fail: -1}[r.Status]
	}
	return r
}

// Summary returns the row on one line, with its first failed check.
func (r Result) Summary() string {
	text := strings.TrimSpace(fmt.Sprint(r.VerifierID, " ", r.Status, " ", r.Code()))
	for _, check := range r.Checks {
		if !check.Passed {
			return fmt.Sprintf("%s: %s: expected %s, found %s", text, check.Name, check.Expected, check.Actual)
		}
	}
	return text
}

// Because returns the row with its failure code and explanation. An empty one
// stays null.
func (r Result) Because(code, explanation string) Result {
	r.FailureCode, r.Explanation = nullable(code), nullable(explanation)
	return r
}

// Code returns the failure code, or "".
func (r Result) Code() string {
	if r.FailureCode == nil {
		return ""
	}
	return *r.FailureCode
}

// Redacted drops all that could tell an agent what the task expects or how
// close it is. Harnesses often show the model a whole reply.
func (r Result) Redacted() Result {
	r.Checks, r.Explanation, r.Progress, r.Score = []Check{}, nil, nil, nil
	return r
}

// Find returns the row of one verifier.
func Find(rows []Result, verifierID string) (Result, bool) {
	for _, row := range rows {
		if row.VerifierID == verifierID {
			return row, true
		}
	}
	return Result{}, false
}

func nullable(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
