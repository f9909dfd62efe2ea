package rollout

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/prompt"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// Agent chooses the actions of one episode. An error voids that episode.
type Agent interface {
	Act(ctx context.Context, shown action.Observation) (json.RawMessage, error)
}

// AgentFunc makes a function an Agent.
type AgentFunc func(ctx context.Context, shown action.Observation) (json.RawMessage, error)

// Act calls f.
func (f AgentFunc) Act(ctx context.Context, shown action.Observation) (json.RawMessage, error) {
	return f(ctx, shown)
}

// Privileged is what only our own scripted agents may use: the oracle reads the task,
// and cheaters reach behind the screen. A policy under test gets none of it.
type Privileged struct {
	Task    api.Task
	Session api.Session
	Worker  *Worker
	// PrefixSteps were played before the agent's first.
	PrefixSteps int
	// Chat has only what a policy may see.
	Chat func() prompt.Chat

	episode *Episode
}

// NewAgent makes the agent for one episode.
type NewAgent func(Privileged) (Agent, error)

// Job is one episode to play.
type Job struct {
	Request  Request
	NewAgent NewAgent
}

// Play runs one episode to its end. A void episode is no error: its metadata has
// the fault. The error is the backend's refusal of the task.
func Play(ctx context.Context, worker *Worker, job Job) (trajectory.Metadata, error) {
	episode, err := worker.Reset(ctx, job.Request)
	if episode == nil {
		return trajectory.Metadata{}, err
	}
	if !episode.Ended() {
		if err := drive(ctx, worker, episode, job.NewAgent); err != nil {
			episode.Abandon(ctx, AgentFault(ctx, err))
		}
	}
	return episode.Metadata(), nil
}

// AgentFault is the fault of an episode whose agent returned an error.
func AgentFault(ctx context.Context, err error) *fault.Fault {
	if ctx.Err() != nil {
		return fault.New(fault.Interrupted, "%w", err)
	}
	return fault.New(fault.AgentFailed, "%w", err)
}

func drive(ctx context.Context, worker *Worker, episode *Episode, newAgent NewAgent) error {
	session := episode.Session()
	agent, err := newAgent(Privileged{Task: session.Task, Session: session, Worker: worker, PrefixSteps: episode.meta.PrefixSteps, Chat: episode.Chat, episode: episode})
	if err != nil {
		return fmt.Errorf("starting the agent: %w", err)
	}
	for reply := episode.Reply(); !reply.Done; {
		chosen, err := agent.Act(ctx, *reply.Observation)
		if err != nil {
			return fmt.Errorf("the agent gave no action: %w", err)
		}
		if reply, err = episode.Step(ctx, chosen); err != nil {
			return err
		}
	}
	return nil
}
