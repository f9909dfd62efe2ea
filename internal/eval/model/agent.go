// Package model lets a model behind an OpenAI-compatible endpoint play
// episodes. A failure of the endpoint is an error, and voids the episode; whatever
// the model itself says is an action, good or bad.
package model

import (
	"context"
	"encoding/json"

	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// New returns agents that ask the client's model. They get nothing of the briefing.
func New(client *Client, mode action.Mode, history int) rollout.NewAgent {
	return func(rollout.Privileged) (rollout.Agent, error) {
		chat := NewChat(mode, history)
		return rollout.AgentFunc(func(ctx context.Context, shown action.Observation) (json.RawMessage, error) {
			chosen, err := client.Ask(ctx, chat.Show(shown, DataURL(shown.Screenshot)))
			if err == nil {
				chat.Answer(trajectory.ActionOf(chosen))
			}
			return chosen, err
		}), nil
	}
}
