package server

import (
	"io"

	"github.com/danielgtaylor/huma/v2"

	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/uitree"
)

// writeReply takes the quick way for the replies that are both large and frequent.
func writeReply(w io.Writer, body any) error {
	if chat, isPrompt := body.(Prompt); isPrompt {
		return trajectory.WriteLines(w, &chat)
	}
	step, isStep := body.(rollout.Reply)
	switch {
	case !isStep || step.Observation == nil:
		return huma.DefaultJSONFormat.Marshal(w, body)
	case step.Observation.Elements != nil:
		return trajectory.WriteLines(w, &step)
	}
	// In mode cua, these fields take the place of the one that is tagged omitzero.
	type pictureOnly struct {
		action.Observation
		Elements []uitree.Element `json:"elements,omitempty"`
	}
	return trajectory.WriteLines(w, &struct {
		Observation pictureOnly `json:"observation"`
		rollout.Reply
	}{pictureOnly{Observation: *step.Observation}, step})
}
