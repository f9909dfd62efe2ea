package rollout

import (
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// Reply is what a trainer is told after a reset or a step.
type Reply struct {
	Observation *action.Observation `json:"observation"`
	// Verifiers say nothing of what the task expects until Done.
	Verifiers []hybrid.Result `json:"verifiers"`
	// DeviceDB tells why there is no ROOM_DEVICE_DB row, where there is none.
	DeviceDB  trajectory.DeviceDB `json:"device_db"`
	Done      bool                `json:"done"`
	Truncated bool                `json:"truncated"`
	// InvalidAction is whether this step's action was refused. The observation's message says why.
	InvalidAction bool `json:"invalid_action"`
	trajectory.Verdict
}

// ReplyTo returns the reply to one step of an episode. It is the same whether the
// step has just been taken or is read from its files.
func ReplyTo(meta trajectory.Metadata, step trajectory.Step) Reply {
	reply := Reply{Observation: step.Observation, DeviceDB: meta.DeviceDB, Done: meta.TerminalReward != nil && step.Number == meta.Steps}
	reply.InvalidAction = step.InvalidAction != ""
	if reply.Done {
		reply.Truncated, reply.Verdict = step.Situation.Truncated, meta.Verdict
	}
	reply.Verifiers = make([]hybrid.Result, len(step.Verifiers))
	for i, row := range step.Verifiers {
		if !reply.Done && !hybrid.IsBuiltIn(row.VerifierID) {
			row = row.Redacted()
		}
		reply.Verifiers[i] = row
	}
	return reply
}
