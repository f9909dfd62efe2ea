package agents

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
)

// slipPercent is how often the demonstrator tries a slip.
const slipPercent = 25

var errNoElements = errors.New(`this agent reads elements, and the observation has none; use mode "dom" or "both"`)

// playExpert returns the script of an agent that asks the expert at every step, within the task's own turns.
func playExpert(slips bool) func(*plan) Want {
	return func(p *plan) Want {
		p.take(p.followRoute()) // The agent needs none of these steps, but they say how long it takes.
		p.MaxTurns = 0
		p.newAgent = func(attempt *Attempt, reach access) rollout.Agent {
			agent := &expertAgent{tracker: tracker{access: reach, session: attempt.start}, task: p.task}
			if slips {
				agent.rng = rand.New(rand.NewPCG(catalog.Hash(0, p.task.ID), 1))
			}
			return agent
		}
		return success()
	}
}

// expertAgent tracks the store, and so needs no hints, which
// evaluation tasks refuse. Only in an episode that another began does it ask for them.
type expertAgent struct {
	tracker
	task tasks.Task
	// rng is nil for an agent that makes no slips.
	rng *rand.Rand
}

func (a *expertAgent) Act(ctx context.Context, shown action.Observation) (json.RawMessage, error) {
	at, err := a.locate(ctx, shown)
	if err != nil {
		return nil, err
	}
	if a.access.PrefixSteps > 0 {
		return a.takeHint(ctx)
	}
	step, err := at.Next(a.task.Spec.Aims)
	if err != nil {
		return nil, err
	}
	if slip, found := a.slip(at, shown); found {
		step = slip
	}
	return a.take(ctx, at, step)
}

func (a *expertAgent) takeHint(ctx context.Context) (json.RawMessage, error) {
	hint, err := a.access.Worker.Target.Backend.Hint(ctx, a.access.Session.SID, a.screen)
	if err == nil && hint.Action == nil {
		err = errors.New(hint.Reason)
	}
	return hint.Action, err
}

// slip sometimes draws an action that the expert can still recover from in time. It
// draws the sort of control first, so that a list's many titles do not crowd out the rest.
func (a *expertAgent) slip(at *expert.Position, shown action.Observation) (slip expert.Step, found bool) {
	if a.rng == nil || at.Outside || a.rng.IntN(100) >= slipPercent {
		return slip, false
	}
	var ids []string
	byID := map[string][]expert.Step{}
	for _, choice := range at.Choices() {
		if choice.Op.Verb == shop.PlaceOrder || choice.Op.Verb == shop.SendRequest {
			continue // Nothing undoes these.
		}
		id := cmp.Or(choice.ID, string(choice.Op.Verb))
		if byID[id] == nil {
			ids = append(ids, id)
		}
		byID[id] = append(byID[id], choice)
	}
	choices := byID[ids[a.rng.IntN(len(ids))]]
	if slip = choices[a.rng.IntN(len(choices))]; slip.Move == expert.Type {
		slip.Text = cmp.Or(strings.Map(printable, someWords(a.rng, shown.Instruction)), "sale")
	}
	next, err := at.After(slip)
	if err != nil {
		return slip, false
	}
	// The finish needs no turn, and so its place in the count is a turn to spare.
	toGo, err := next.StepsToGo(a.task.Spec.Aims)
	return slip, err == nil && toGo <= shown.MaxTurns-shown.Turn-1
}

// printable keeps what every driver can type.
func printable(r rune) rune {
	if r < ' ' || r > '~' || r == '%' {
		return -1
	}
	return r
}
