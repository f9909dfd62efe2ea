package eval

import (
	"slices"
	"strings"

	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// PlayedByHand reports whether a person played the episode, on the dashboard.
func PlayedByHand(meta trajectory.Metadata) bool { return meta.Labels["played"] == "by-hand" }

// IsBookkeeping reports whether a label is one that cartproof sets to number episodes
// or choose their tasks, and so says nothing of the agent.
func IsBookkeeping(label string) bool {
	return strings.HasPrefix(label, tasksPrefix) || slices.Contains([]string{runLabel, slotLabel, repeatLabel, "audit_trial", "openenv_episode_id"}, label)
}
