// Package stream serves every verdict over a websocket, as it happens. Readers
// follow one shared log at their own pace, so a slow or dead one costs a rollout
// nothing.
package stream

import (
	"encoding/json"
	"time"

	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// Gap is the type of the event that stands for others which a reader can no longer get.
const Gap rollout.EventType = "gap"

// Event is one message of the stream.
type Event struct {
	// Seq rises with each event. A gap has that of the last event that was missed.
	Seq       uint64            `json:"seq,omitempty"`
	Type      rollout.EventType `json:"type"`
	EpisodeID string            `json:"episode_id"`
	Time      time.Time         `json:"time"`

	TaskID string `json:"task_id,omitempty"`
	// Kind is the task's family or tier.
	Kind    string            `json:"kind,omitempty"`
	Device  string            `json:"device,omitempty"`
	GroupID string            `json:"group_id,omitempty"`
	Owner   string            `json:"owner,omitempty"`
	Labels  map[string]string `json:"labels,omitempty"`
	// Assistance keeps an episode out of success rates. From is a fork's parent, and Prefix marks a step that the agent did not choose.
	Assistance trajectory.Assistance `json:"assistance,omitempty"`
	From       *trajectory.From      `json:"from,omitempty"`
	Prefix     bool                  `json:"prefix,omitempty"`
	// Step is 0 at the start, and at the end the count of steps.
	Step int `json:"step"`

	// A start has Instruction, a step has Action and Caption, and both have the full rows.
	Instruction string          `json:"instruction,omitempty"`
	Action      json.RawMessage `json:"action,omitempty"`
	Caption     string          `json:"caption,omitempty"`
	Verifiers   []hybrid.Result `json:"verifiers,omitzero"`

	// An end has the verdict. A fault has Fault, and so has the step in which it happened.
	*trajectory.Verdict
	Verdicts map[string]hybrid.Status `json:"final_verifier_verdicts,omitempty"`
	Fault    *fault.Fault             `json:"fault,omitempty"`

	// After, in a gap, is the last event that the reader had.
	After *uint64 `json:"after,omitempty"`
}

func newEvent(from rollout.Event) Event {
	meta := from.Episode
	event := Event{
		Type: from.Type, EpisodeID: meta.EpisodeID, Time: time.Now().UTC(), TaskID: meta.ID, Kind: meta.Kind(),
		Device: meta.Device, GroupID: meta.GroupID, Owner: meta.Owner, Labels: meta.Labels, Step: meta.Steps,
		Assistance: meta.Assistance(), From: meta.From,
	}
	if step := from.Step; step != nil {
		event.Verifiers, event.Fault = append([]hybrid.Result{}, step.Verifiers...), step.Fault
	}
	switch from.Type {
	case rollout.EventStart:
		event.Instruction = meta.Instruction
	case rollout.EventStep:
		event.Action, event.Caption, event.Prefix = from.Step.Action, from.Step.Caption(), from.Step.Prefix
	case rollout.EventEnd:
		event.Verdict, event.Verdicts = &meta.Verdict, meta.FinalVerdicts
	case rollout.EventFault:
		event.Fault, event.Verdicts = meta.Fault, meta.FinalVerdicts
	}
	return event
}
