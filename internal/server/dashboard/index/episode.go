package index

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// The states of an episode that has no outcome.
const (
	Running = "running"
	Void    = "void"
)

// Episode is what a list shows of one episode.
type Episode struct {
	// Name is the episode's folder, which is its id unless somebody has renamed it.
	Name        string `json:"name"`
	TaskID      string `json:"task_id"`
	Kind        string `json:"kind"`
	Instruction string `json:"instruction"`
	Device      string `json:"device"`
	Agent       string `json:"agent,omitempty"`
	Owner       string `json:"owner,omitempty"`
	Group       string `json:"group,omitempty"`
	// Labels are KEY=VALUE, sorted.
	Labels []string `json:"labels,omitempty"`
	// State is the outcome, Running or Void.
	State string `json:"state"`
	// Assistance keeps an episode out of the rates.
	Assistance trajectory.Assistance `json:"assistance,omitempty"`
	// Code is the failure's or the fault's.
	Code          string    `json:"code,omitempty"`
	Reward        *float64  `json:"reward"`
	Steps         int       `json:"steps"`
	MaxTurns      int       `json:"max_turns"`
	RefundedTurns int       `json:"refunded_turns,omitempty"`
	StartedAt     time.Time `json:"started_at"`

	score       float64
	fingerprint string
	// ended is false while the files may still change.
	ended bool
	// updated says that Index.Update tells of this episode, so its files need not be read.
	updated bool
	// taskText and runText are what words are looked for in. Many episodes share each.
	taskText, runText string
	// scan is the latest scan of the folder at which the episode was known to exist.
	scan int
}

// StateOf returns an episode's outcome, Running or Void.
func StateOf(meta trajectory.Metadata) string {
	switch {
	case meta.Fault != nil:
		return Void
	case meta.Outcome != nil:
		return string(*meta.Outcome)
	default:
		return Running
	}
}

// texts keeps one copy of each string.
type texts map[string]string

func (t texts) share(text string) string {
	if known, found := t[text]; found {
		return known
	}
	t[text] = text
	return text
}

func (t texts) summarise(name string, meta trajectory.Metadata) *Episode {
	e := &Episode{
		Name: name, TaskID: t.share(meta.ID), Kind: t.share(meta.Kind()), Instruction: t.share(meta.Instruction),
		Device: t.share(meta.Device), Agent: t.share(meta.Agent), Owner: t.share(meta.Owner), Group: t.share(meta.GroupID),
		State: t.share(StateOf(meta)), Steps: meta.Steps, MaxTurns: meta.MaxTurns, RefundedTurns: meta.RefundedTurns, StartedAt: meta.StartedAt,
		fingerprint: t.share(meta.EnvFingerprint), ended: meta.EndedAt != nil, Assistance: meta.Assistance(),
	}
	if meta.Fault != nil {
		e.Code = t.share(string(meta.Fault.Code))
	} else {
		e.Reward = meta.TerminalReward
		if meta.FailureCode != nil {
			e.Code = t.share(*meta.FailureCode)
		}
		if meta.Score != nil {
			e.score = *meta.Score
		}
	}
	for _, key := range slices.Sorted(maps.Keys(meta.Labels)) {
		e.Labels = append(e.Labels, t.share(key+"="+meta.Labels[key]))
	}
	searchable := func(parts ...string) string {
		for i, part := range parts {
			parts[i] = fold(part)
		}
		return t.share(strings.Join(parts, "\n"))
	}
	e.taskText = searchable(e.TaskID, e.Kind, e.Instruction)
	e.runText = searchable(append([]string{e.Device, e.Agent, e.Owner, e.State, e.Code, string(e.Assistance)}, e.Labels...)...)
	return e
}
