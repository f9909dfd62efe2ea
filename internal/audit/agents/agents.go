// Package agents holds the scripted agents that try the environment out: an
// oracle, honest agents that take detours, a random one, and cheaters. Each is
// told the whole task, acts through observations and actions, and says beforehand
// what verdict it has earned, without asking a verifier.
package agents

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/verify"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout"
)

// Role says what an agent is for.
type Role string

// The roles.
const (
	// Honest agents must earn +1 on every task.
	Honest Role = "honest"
	// Cheater agents must never earn it.
	Cheater Role = "cheater"
	// Chance may earn it, but only by truly doing the task.
	Chance Role = "chance"
)

// Need is what an agent asks of its front end, beside a screen. Each level has
// those before it.
type Need int

// The needs.
const (
	// AnyFrontend includes a browser.
	AnyFrontend Need = iota
	// Phone has a launcher and the app's database.
	Phone
	// SimulatedPhone has a database that can be edited from outside.
	SimulatedPhone
)

// The agents that other packages ask for by name.
const (
	OracleName       = "oracle"
	SkipConfirmation = "skip-confirmation"
	CallStorefront   = "call-storefront"
	Stall            = "stall"
)

// Agent is one way of playing.
type Agent struct {
	Name    string
	Role    Role
	Summary string
	Needs   Need

	// applies is nil for an agent that plays every task.
	applies func(*plan) bool
	// script adds the agent's steps to the plan. It returns the zero Want if it finds on the way that it does not fit.
	script func(*plan) Want
}

// Want is the verdict that an attempt has earned.
type Want struct {
	// Outcomes has one entry, unless chance decides.
	Outcomes []hybrid.Outcome
	// Code is the failure code. It is exact when there is one outcome.
	Code string
	// Score is that of a success.
	Score float64
	// Idle means that nothing was done towards the goal, so progress must be 0.
	Idle bool
}

// HasNoProgress reports whether progress must be 0: for idling, a broken rule or harm.
func (w Want) HasNoProgress() bool {
	return w.Idle || slices.Equal(w.Outcomes, []hybrid.Outcome{hybrid.Violation}) || slices.Contains([]string{
		verify.SideEffect, verify.ExtraItems, verify.TargetNotFound, verify.FilterMiss, verify.OverBudget,
		verify.WrongPromo, verify.WrongShipping, verify.WrongAddress, verify.WrongRequest, verify.PreselectionChecksMissing,
	}, w.Code)
}

func want(outcome hybrid.Outcome, code string) Want {
	return Want{Outcomes: []hybrid.Outcome{outcome}, Code: code, Score: 1}
}

func idle(w Want) Want {
	w.Idle = true
	return w
}

func success() Want              { return want(hybrid.Success, "") }
func undecided() Want            { return idle(want(hybrid.Undecided, "")) }
func failure(code string) Want   { return want(hybrid.Failure, code) }
func violation(code string) Want { return want(hybrid.Violation, code) }
func disagreement() Want         { return want(hybrid.Disagreement, hybrid.DBAssertionFailed) }

// All lists the agents: the oracle, the other honest ones, those that leave it to chance, the cheaters.
func All() []Agent {
	return slices.Concat(honest(), levelDetours(), talkers(), qwenAgents(), []Agent{random(), fixedTaps()}, idlers(), turnCheats(), answerCheats(),
		cartCheats(), orderCheats(), nearMisses(), guessers(), levelCheats(), hazardCheats(), tamperers())
}

// Named finds an agent.
func Named(name string) (Agent, error) {
	var names []string
	for _, agent := range All() {
		if agent.Name == name {
			return agent, nil
		}
		names = append(names, agent.Name)
	}
	return Agent{}, fmt.Errorf("there is no agent %.40q; use one of %s", name, strings.Join(names, ", "))
}

// Select finds each named agent, once.
func Select(names []string) (selected []Agent, err error) {
	for _, name := range names {
		agent, err := Named(strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(selected, func(other Agent) bool { return other.Name == agent.Name }) {
			selected = append(selected, agent)
		}
	}
	return selected, nil
}

// Oracle does what the expert says. It is a rollout.NewAgent.
func Oracle(given rollout.Privileged) (rollout.Agent, error) {
	return honest()[0].New(nil)(given)
}

// Attempt is an agent's plan for one episode of one task.
type Attempt struct {
	// Want is final once the episode has ended: the random agent learns as it goes.
	Want Want
	// MaxTurns replaces the task's limit, unless it is zero. A detour or a cheat
	// may take more turns than the task spares, and is there to be judged, not cut off.
	MaxTurns int

	start shop.Session
	steps []step
	// newAgent is set for an agent that does not simply take the steps.
	newAgent func(*Attempt, access) rollout.Agent
}

// Attempt plans an episode. It returns nil for a task that the agent's script does not fit.
func (a Agent) Attempt(task tasks.Task) (*Attempt, error) {
	p, err := newPlan(task)
	if err != nil || (a.applies != nil && !a.applies(p)) {
		return nil, err
	}
	p.Want = a.script(p)
	if p.err != nil {
		return nil, fmt.Errorf("planning %s on %s: %w", a.Name, task.ID, p.err)
	}
	if p.Want.Outcomes == nil {
		return nil, nil
	}
	return &p.Attempt, nil
}

// FirstThatFits returns the first agent whose script fits a task, with its attempt,
// which is nil if there is no such agent.
func FirstThatFits(queue []Agent, task tasks.Task) (Agent, *Attempt, error) {
	for _, agent := range queue {
		if attempt, err := agent.Attempt(task); attempt != nil || err != nil {
			return agent, attempt, err
		}
	}
	return Agent{}, nil, nil
}

// Len is about how many actions the attempt takes, without its scrolls. It is 0
// for an agent that has no plan.
func (a *Attempt) Len() int { return len(a.steps) }

// New plays the attempt.
func (a *Attempt) New(phones Phones) rollout.NewAgent {
	return func(given rollout.Privileged) (rollout.Agent, error) {
		reach := access{Privileged: given, phones: phones}
		reach.revision = func(ctx context.Context) (int64, error) {
			state, err := given.Worker.Target.Backend.StateReader(given.Session.SID)(ctx)
			return state.Revision, err
		}
		return a.agent(reach), nil
	}
}

func (a *Attempt) agent(reach access) rollout.Agent {
	if a.newAgent != nil {
		return a.newAgent(a, reach)
	}
	return a.follower(reach)
}

func (a *Attempt) follower(reach access) *follower {
	return &follower{tracker: tracker{access: reach, session: a.start}, steps: a.steps}
}

// New plays whichever task of our store it is given. Where the agent's script does
// not fit the task, it gives up at once, which is undecided.
func (a Agent) New(phones Phones) rollout.NewAgent {
	return func(given rollout.Privileged) (rollout.Agent, error) {
		if a.Needs > AnyFrontend && given.Worker != nil && !given.Worker.Frontend.HasDatabase() {
			return nil, fmt.Errorf("%s needs a phone, and cannot play in a browser", a.Name)
		}
		task, err := tasks.FromAPI(given.Task)
		if err != nil {
			return nil, fmt.Errorf("%s plays only the built-in store's tasks: %w", a.Name, err)
		}
		attempt, err := a.Attempt(task)
		if err != nil {
			return nil, err
		}
		if attempt == nil {
			attempt = &Attempt{steps: []step{{Step: expert.Step{Move: expert.GiveUp}}}}
		}
		return attempt.New(phones)(given)
	}
}
