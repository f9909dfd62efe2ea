// Package trajectory stores episodes, one folder each, and reads them back.
// docs/trajectories.md describes the files.
package trajectory

import (
	"bytes"
	"encoding/json"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/uitree"
)

// FormatVersion rises when a stored field changes its meaning or goes away.
const FormatVersion = 1

// compactVersion is that of a Compact episode once it has ended. It lacks the files of
// version 1, whose readers must refuse it.
const compactVersion = 2

// maxBrackets keeps an action from nesting a stored line deeper than parsers go.
const maxBrackets = 100

// The files in an episode's folder.
const (
	MetadataFile = "metadata.json"
	StartFile    = "start.json"
	StepsFile    = "steps.jsonl"
	ResultsFile  = "verifier_results.jsonl"
	EvidenceFile = "evidence.json"
	CompactFile  = "episode.jsonl.gz"
)

// Metadata sums up one episode. Unless it is running, it has either a terminal reward or a fault.
type Metadata struct {
	FormatVersion int    `json:"format_version"`
	EpisodeID     string `json:"episode_id"`
	api.TaskSummary
	EnvID      string            `json:"env_id"`
	Device     string            `json:"device"`
	GroupID    string            `json:"group_id,omitempty"`
	Agent      string            `json:"agent,omitempty"`
	Owner      string            `json:"owner,omitempty"`
	Labels     map[string]string `json:"labels,omitempty"`
	Mode       action.Mode       `json:"mode"`
	CoordSpace string            `json:"coord_space"`
	// Marks says that the screenshots show the index of each element.
	Marks bool `json:"marks,omitempty"`
	// ScreenshotQuality is 0 for PNG files, and ScreenshotMaxSide for those that were not shrunk.
	ScreenshotQuality int `json:"screenshot_quality,omitempty"`
	ScreenshotMaxSide int `json:"screenshot_max_side,omitempty"`
	// Dialect is empty in episodes of releases that had only the default. History is nil for the dialect's own.
	Dialect            action.Dialect `json:"dialect,omitempty"`
	History            *int           `json:"history,omitempty"`
	SystemPromptDigest string         `json:"system_prompt_digest,omitempty"`
	// Record is empty in episodes of releases that had only Full.
	Record Record `json:"record,omitempty"`
	// Origin is empty in episodes of releases that did not store it; see Served.
	Origin Origin `json:"origin,omitempty"`

	// Variation and AskedLevel are the options ui, hazards and level, and Shop is what the
	// backend made of them. It is zero in episodes of releases that had only the classic shop.
	api.Variation
	AskedLevel int      `json:"asked_level,omitempty"`
	Shop       api.Shop `json:"shop,omitzero"`

	// InlineTask says that the reset brought its own task.
	InlineTask bool `json:"inline_task,omitempty"`
	// From is a fork's parent, and StepsLeft how many steps the expert left. Either played the first PrefixSteps.
	From        *From `json:"from,omitempty"`
	StepsLeft   int   `json:"steps_left,omitempty"`
	PrefixSteps int   `json:"prefix_steps,omitempty"`
	// Hinted says that a hint was taken.
	Hinted bool `json:"hinted,omitempty"`

	StartedAt time.Time `json:"started_at"`
	// EndedAt is nil while the episode runs, and if its process was killed.
	EndedAt *time.Time `json:"ended_at"`
	Steps   int        `json:"steps"`
	// RefundedTurns counts the steps that did not count against MaxTurns.
	RefundedTurns int `json:"refunded_turns,omitempty"`
	// Claim is how the agent finished, if it did: complete or infeasible.
	Claim api.TurnKind `json:"claim,omitempty"`

	Verdict
	Fault *fault.Fault `json:"fault"`
	// FinalVerdicts maps each verifier's id to its status at the last step.
	FinalVerdicts map[string]hybrid.Status `json:"final_verifier_verdicts"`
	DeviceDB      DeviceDB                 `json:"device_db"`
	// Shaping sums the primary rows' rewards over the steps. It is never added in.
	Shaping Shaping `json:"shaping"`

	StartStateHash string            `json:"start_state_hash"`
	EnvFingerprint string            `json:"env_fingerprint"`
	Versions       map[string]string `json:"versions"`
}

// Running reports whether the episode has yet to end. One whose process died has a fault.
func (m Metadata) Running() bool {
	return m.TerminalReward == nil && m.Fault == nil && m.EndedAt == nil
}

// InBrowser reports whether the episode was played in a browser, and not on a phone.
func (m Metadata) InBrowser() bool { return m.Versions["browser"] != "" }

// Origin says what kind of program wrote an episode.
type Origin string

// FromRun stands for every program but a server: run, the audits and the Go library.
const (
	FromServer Origin = "serve"
	FromRun    Origin = "run"
)

// Served reports whether a server wrote the episode. Without an origin, a run's is
// known by the labels that it resumes by.
func (m Metadata) Served() bool {
	if m.Origin != "" {
		return m.Origin == FromServer
	}
	return !IsID(m.Labels["run"]) || m.Labels["slot"] == ""
}

// DeviceDB says whether an episode has a second witness.
type DeviceDB string

// A browser has no database, and nor has an app whose profile names none. One that
// cannot be read is a fault, and never NotEvaluated.
const (
	Evaluated    DeviceDB = "evaluated"
	NotEvaluated DeviceDB = "not_evaluated"
)

// Verdict is the gate's verdict. Every field is null until the end, and after a fault.
type Verdict struct {
	TerminalReward *float64        `json:"terminal_reward"`
	Score          *float64        `json:"score"`
	Progress       *float64        `json:"progress"`
	Outcome        *hybrid.Outcome `json:"outcome"`
	FailureCode    *string         `json:"failure_code"`
}

// VerdictOf returns a verdict as it is stored and served.
func VerdictOf(v hybrid.Verdict) Verdict {
	stored := Verdict{TerminalReward: &v.Reward, Score: &v.Score, Progress: &v.Progress, Outcome: &v.Outcome}
	if v.FailureCode != "" {
		stored.FailureCode = &v.FailureCode
	}
	return stored
}

// Shaping is reported beside the reward.
type Shaping struct {
	Efficiency float64 `json:"efficiency"`
	Format     float64 `json:"format"`
	Safety     float64 `json:"safety"`
}

// Add takes in one step's shaping. It rounds, so that ten steps cost 0.1 exactly.
func (s *Shaping) Add(r hybrid.Reward) {
	sum := func(a, b float64) float64 { return math.Round((a+b)*1e6) / 1e6 }
	*s = Shaping{Efficiency: sum(s.Efficiency, r.Efficiency), Format: sum(s.Format, r.Format), Safety: sum(s.Safety, r.Safety)}
}

// Start is the task, and step 0: what the reset showed and proved.
type Start struct {
	Task api.Task `json:"task"`
	// SystemPrompt is the user's own, if there is one.
	SystemPrompt string `json:"system_prompt,omitempty"`
	Step         Step   `json:"reset"`
}

// Step is one action and what came of it.
type Step struct {
	Number int `json:"step"`
	// Action is as the agent sent it, or a string of that if it was not JSON.
	Action json.RawMessage `json:"action"`
	// Parsed is how Action was understood then, or nil if it was not. Readers use it
	// and never parse again, so that a new parser cannot change an old episode.
	Parsed *action.Action `json:"parsed_action,omitempty"`
	// Continues marks a later action of the reply that the step before has too. The agent did not see the screen between them.
	Continues bool `json:"continues,omitempty"`
	// Prefix marks a step that a fork's parent or the expert took, and Hinted one that followed a hint.
	Prefix bool `json:"prefix,omitempty"`
	Hinted bool `json:"hinted,omitempty"`
	// Gesture is what was sent to the device, if anything was.
	Gesture *action.Gesture `json:"gesture,omitempty"`
	// Refunded marks typing or Enter that shares the turn of the tap that focused its field.
	Refunded bool `json:"refunded,omitempty"`
	// InvalidAction says why the action was refused, if it was.
	InvalidAction string `json:"mistake,omitempty"`
	// Declined marks a request for approval that the shopper did not give.
	Declined bool `json:"declined,omitempty"`

	// Observation was served after the action. It is nil after a fault. In the
	// files, ScreenshotFile stands for its picture.
	Observation    *action.Observation `json:"observation,omitempty"`
	ScreenshotFile string              `json:"screenshot_file,omitempty"`
	// Pixels is the size of that screen on the device, whatever the episode's coordinates.
	Pixels action.Size `json:"pixels,omitzero"`
	// Window is the part of it that the app in front has, and Outside says that this is the launcher.
	Window  uitree.Rect `json:"window,omitzero"`
	Outside bool        `json:"outside,omitempty"`
	// ScreenDigest and StateDigest stand for its elements and for the backend's state, to prove a replay by.
	ScreenDigest string `json:"screen_digest,omitempty"`
	StateDigest  string `json:"state_digest,omitempty"`

	// Situation, Witnesses and the backend's evidence are all that the gate used.
	Situation hybrid.Situation  `json:"situation"`
	Witnesses *hybrid.Witnesses `json:"witnesses,omitempty"`
	// Verifiers are the full rows. In the files they are in ResultsFile.
	Verifiers []hybrid.Result `json:"-"`
	Fault     *fault.Fault    `json:"fault,omitempty"`

	Seconds Phases `json:"seconds"`
	Cost    Cost   `json:"cost"`
}

// ActionOf keeps whatever an agent sent as one valid JSON value of bounded size.
func ActionOf(raw []byte) json.RawMessage {
	raw = action.Shorten(raw)
	// Brackets in a string nest nothing.
	isShallow := bytes.HasPrefix(raw, []byte(`"`)) || bytes.Count(raw, []byte("["))+bytes.Count(raw, []byte("{")) <= maxBrackets
	var compact bytes.Buffer
	if len(raw) <= action.MaxSize && utf8.Valid(raw) && isShallow && json.Compact(&compact, raw) == nil {
		return compact.Bytes()
	}
	text, _ := encode(strings.ToValidUTF8(string(raw[:min(len(raw), action.MaxSize)]), "?"), "") // A string always encodes.
	return bytes.TrimSpace(text)
}

// Phases is where a step's time went, in seconds.
type Phases struct {
	Turn       float64 `json:"turn"`
	Act        float64 `json:"act"`
	Settle     float64 `json:"settle"`
	Screenshot float64 `json:"screenshot"`
}

// resultLine is one line of ResultsFile.
type resultLine struct {
	Step int `json:"step"`
	hybrid.Result
}

// Cost is the work that settling took.
type Cost struct {
	Tries           int   `json:"tries"`
	FailedReads     int   `json:"failed_reads"`
	SnapshotBytes   int64 `json:"snapshot_bytes"`
	SnapshotRetries int   `json:"snapshot_retries"`
}

// AsksShopper reports whether the step put a question or a confirmation to the shopper.
func (s Step) AsksShopper() bool {
	return s.Parsed != nil && s.InvalidAction == "" && (s.Parsed.Type == action.AskUser || s.Parsed.Type == action.NeedsConfirmation)
}

// CancelsReply reports whether the actions that follow in the step's reply are left undone.
func (s Step) CancelsReply() bool { return s.InvalidAction != "" || s.Declined }
