// Package api is the backend's private API: its types and its client. Any store
// that answers these five calls can stand behind the bridge and the gate.
//
//	GET    /api/tasks                 Selection, as a query -> TaskList
//	POST   /api/sessions              OpenRequest -> Session
//	POST   /api/sessions/{sid}/turns  Turn -> TurnReply
//	GET    /api/verify/{sid}          -> BackendState
//	DELETE /api/sessions/{sid}        -> Closed
//
// A backend with an expert also answers this one:
//
//	POST   /api/sessions/{sid}/hint   Screen -> Hint
//
// Each needs the bearer key. Any status but 200 carries an ErrorBody.
package api

import (
	"bytes"
	"encoding/json"
	"reflect"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/hybrid"
)

// Selection picks tasks. The same selection always gives the same list.
type Selection struct {
	// Families and Tiers are names, or "all". With neither, every kind is chosen.
	// They travel as the comma lists "family" and "tier". Kinds take turns in the list.
	Families []string
	Tiers    []string
	// Split is "eval" when empty.
	Split string
	// Level, from 1 to 5, keeps only the tasks of that level, and so only the families that have levels.
	Level int
	// Seed orders the tasks.
	Seed int64
	// Offset skips so many tasks. Past its end, a split starts again.
	Offset int
	// N is how many to give, at most MaxPage. Zero asks only for the total.
	N int
}

// MaxPage is the most tasks that one call lists.
const MaxPage = 1000

// TaskList is one page of a selection.
type TaskList struct {
	Tasks []TaskSummary `json:"tasks"`
	// Total counts the selection's distinct tasks.
	Total int `json:"total"`
}

// TaskSummary is what a trainer may know of a task.
type TaskSummary struct {
	ID          string `json:"task_id"`
	Instruction string `json:"instruction"`
	// Family or Tier is set, not both.
	Family   string `json:"family,omitempty"`
	Tier     string `json:"tier,omitempty"`
	Split    string `json:"split,omitempty"`
	MaxTurns int    `json:"max_turns"`
	// Level is from 1 to 5 in the families that have levels.
	Level int `json:"level,omitempty"`
	// Difficulty is optional.
	Difficulty Difficulty `json:"difficulty,omitzero"`
}

// Difficulty is for ordering a curriculum. It must not tell whether the task can be done, or its answer.
type Difficulty struct {
	// Steps counts an expert's actions, the finish included, and Scrolls those of them that scroll.
	Steps   int `json:"steps"`
	Scrolls int `json:"scrolls"`
	// Items counts the products to add, order or ask about, and Conditions the other terms of the instruction.
	Items      int `json:"items"`
	Conditions int `json:"conditions"`
}

// Kind returns the family or the tier.
func (t TaskSummary) Kind() string { return t.Family + t.Tier }

// Task is a whole task. It must never reach a policy.
type Task struct {
	TaskSummary
	// SuccessCriteriaID names the primary verifier, unless Spec has a verifier_id.
	SuccessCriteriaID string `json:"success_criteria_id"`
	// Spec is the backend's own, and enough for it to judge the task again.
	Spec json.RawMessage `json:"task_spec,omitempty"`
	// Shop is zero if the backend has no interfaces or hazards.
	Shop Shop `json:"shop,omitzero"`
}

// PrimaryVerifier returns the id of the verifier that decides the task.
func (t Task) PrimaryVerifier() string {
	var spec struct {
		VerifierID string `json:"verifier_id"`
	}
	if json.Unmarshal(t.Spec, &spec) == nil && spec.VerifierID != "" {
		return spec.VerifierID
	}
	return t.SuccessCriteriaID
}

// Is reports whether two tasks ask the same, however their specs are spelt.
func (t Task) Is(other Task) bool {
	var spec, otherSpec any
	return t.Instruction == other.Instruction && t.SuccessCriteriaID == other.SuccessCriteriaID && (bytes.Equal(t.Spec, other.Spec) ||
		json.Unmarshal(t.Spec, &spec) == nil && json.Unmarshal(other.Spec, &otherSpec) == nil && reflect.DeepEqual(spec, otherSpec))
}

// OpenRequest starts a session. A repeat gets the same session.
type OpenRequest struct {
	// SID is the caller's name for the session: the episode's id.
	SID    string `json:"sid"`
	TaskID string `json:"task_id"`
	// Task is that id's task as an earlier session had it, sent for a fork or a replay. A
	// backend whose ids always mean the same may ignore it.
	Task *Task `json:"task,omitempty"`
	// Definition is a user's own task, in the backend's own form. It takes the place of the id.
	Definition json.RawMessage `json:"definition,omitempty"`
	// Variation is empty beside Task, which has had its own applied.
	Variation
}

// Session is an open session in its task's start state.
type Session struct {
	// SID names the session in later calls. A backend may choose its own.
	SID string `json:"sid"`
	// Token lets one front end use this session and no other.
	Token string `json:"token"`
	// Storefront is the base URL that the reverse tunnel leads to.
	Storefront string `json:"storefront"`
	// URL, if the backend has one, is a page on which a person or an outside browser
	// agent plays the session, and which notes their turns.
	URL  string `json:"url,omitempty"`
	Task Task   `json:"task"`
	// Versions name all that could move a verdict: catalog, generator, verifiers.
	Versions map[string]string `json:"versions"`
	// TakesQuestions says that the backend knows TurnAsk. Otherwise it is sent a TurnConfirm for one.
	TakesQuestions bool `json:"takes_questions,omitempty"`
}

// TurnKind says what the agent did with a turn.
type TurnKind = wire.TurnKind

// The kinds of turn, which package wire describes.
const (
	TurnDevice     = wire.TurnDevice
	TurnWait       = wire.TurnWait
	TurnInvalid    = wire.TurnInvalid
	TurnConfirm    = wire.TurnConfirm
	TurnAsk        = wire.TurnAsk
	TurnComplete   = wire.TurnComplete
	TurnInfeasible = wire.TurnInfeasible
)

// Refunded is the text of a TurnDevice that is not charged.
const Refunded = wire.Refunded

// ScrollPercent is how far one scroll action moves a list, which keeps some of the last view
// in sight. A backend may count on it to tell how many turns a task needs.
const ScrollPercent = 70

// Turn tells the backend of one turn. A repeat gets the first reply, and a number
// that is used again for another turn gets 409.
type Turn struct {
	// Number counts from 1.
	Number int      `json:"turn"`
	Kind   TurnKind `json:"kind"`
	// Text is the agent's answer, its question, or its words with a request for confirmation.
	Text string `json:"text,omitempty"`
}

// TurnReply says how the backend took a turn.
type TurnReply struct {
	// Message is shown to the agent in its next observation.
	Message string `json:"message,omitempty"`
	// Refused makes the turn an invalid action, for the reason in Message: it is
	// used up, and is neither performed nor finishes the task.
	Refused bool `json:"refused,omitempty"`
	// Infeasible means that the text of a TurnComplete says that the task cannot be
	// done, so that the turn counts as a TurnInfeasible.
	Infeasible bool `json:"infeasible,omitempty"`
	// Declined means that the turn asked for approval, and did not get it. What is left
	// of the agent's reply, such as the tap that would order, is not performed.
	Declined bool `json:"declined,omitempty"`
}

// BackendState is the backend's account of a session. It changes only with a turn
// or an operation.
type BackendState struct {
	// Revision counts the operations received.
	Revision int64 `json:"revision"`
	// Verifiers holds the primary verifier's row.
	Verifiers []hybrid.Result `json:"verifiers"`
	// Mirror holds the rows that the device's database should have, with an empty
	// list for an empty table.
	Mirror hybrid.Tables `json:"mirror"`
	// Operations are the ids of the requests received, refused ones too.
	Operations []string `json:"operations"`
	// State is a summary for people. It holds nothing that differs between two
	// sessions that began and went alike.
	State json.RawMessage `json:"state,omitempty"`
}

// Closed is the reply to closing a session, or to closing it again. Its token
// no longer works.
type Closed struct {
	// Evidence is the backend's own record, from which it can work out its states again offline.
	Evidence json.RawMessage `json:"evidence,omitempty"`
}

// ErrorBody is the body of every failed call.
type ErrorBody struct {
	Error ErrorDetail `json:"error"`
}

// ErrorDetail says what went wrong.
type ErrorDetail struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	// Fault means that the rollout must be dropped.
	Fault bool `json:"fault"`
}
