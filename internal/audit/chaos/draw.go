package chaos

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/audit/agents"
)

const (
	// perScenario episodes share a task, an agent and one baseline.
	perScenario = 10
	// A step that settles at once has about so many moments, and a reset so many.
	stepMoments, resetMoments = 16, 20
	// mostTasksTried bounds the search for a task that one of the agents can play.
	mostTasksTried = 500
)

// scenario is one agent on one task, with its baseline: the same episode with no failure.
type scenario struct {
	task     tasks.Task
	agent    agents.Agent
	attempt  agents.Attempt
	baseline *episode
	// moves are a grocer's agent, whose attempt holds only what it has earned.
	moves []move
}

// Scenarios and episodes have random streams of their own, so any can be drawn alone.
const (
	scenarioStream uint64 = iota << 63
	episodeStream
)

func (r *run) rng(purpose uint64, number int) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(r.Selection.Seed), purpose|uint64(number)))
}

// drawScenario picks the oracle two times in five, as only an honest agent can wrongly
// lose a reward. Most scenarios are the shortest of a few, since a failure meets the same
// code in any step.
func (r *run) drawScenario(number int) (shortest *scenario, err error) {
	rng, candidates := r.rng(scenarioStream, number), r.Agents
	if r.Grocer {
		return drawShopper(rng), nil
	}
	if i := slices.IndexFunc(candidates, func(a agents.Agent) bool { return a.Name == agents.OracleName }); i >= 0 && rng.IntN(5) < 2 {
		candidates = candidates[i : i+1]
	}
	for range pick(rng, 1, 4, 4, 4, 4, 4) {
		s, err := r.drawCandidate(slices.Clone(candidates), rng)
		if err != nil {
			return nil, err
		}
		if shortest == nil || s.length() < shortest.length() {
			shortest = s
		}
	}
	return shortest, nil
}

func (s *scenario) length() int { return cmp.Or(s.attempt.Len(), s.task.MaxTurns) }

// drawCandidate draws a task, and any agent that fits it.
func (r *run) drawCandidate(queue []agents.Agent, rng *rand.Rand) (*scenario, error) {
	rng.Shuffle(len(queue), func(i, j int) { queue[i], queue[j] = queue[j], queue[i] })
	first := rng.IntN(r.order.Total)
	for position := first; position < first+mostTasksTried; position++ {
		task, err := r.order.At(position)
		if err == nil {
			task, err = task.Open(r.Variation)
		}
		if err != nil {
			return nil, err
		}
		agent, attempt, err := agents.FirstThatFits(queue, task)
		if err != nil {
			return nil, err
		}
		if attempt != nil {
			return &scenario{task: task, agent: agent, attempt: *attempt}, nil
		}
	}
	return nil, errors.New("none of those agents fits those tasks; name other agents or families")
}

// scheduledFailure is a failure with its place in an episode.
type scheduledFailure struct {
	Failure
	// step is 0 for the reset. moment counts the beginnings and ends of the step's
	// calls to the phone and the store; moment 0 comes before them all.
	step, moment int
	// racing strikes during the call, not before or after it.
	racing bool
	rng    *rand.Rand
}

// draw returns an episode's failures. The first cycles through the list, so that a short
// run has them all. Passing ones are favoured, or few episodes would get as far as
// a reward.
func (r *run) draw(s *scenario, number int) []scheduledFailure {
	rng := r.rng(episodeStream, number)
	round := slices.Concat(r.Failures, slices.DeleteFunc(slices.Clone(r.Failures), func(f Failure) bool { return f.Class != Passing }))
	chosen := []Failure{round[number%len(round)]}
	for range rng.IntN(4) {
		if f := r.Failures[rng.IntN(len(r.Failures))]; f.Class == Passing || rng.IntN(8) == 0 {
			chosen = append(chosen, f)
		}
	}
	var schedule []scheduledFailure
	for _, f := range chosen {
		if due, ok := s.place(f, rng); ok {
			schedule = append(schedule, due)
		}
	}
	return schedule
}

// place reports false if the scenario has no step that the failure could strike.
func (s *scenario) place(f Failure, rng *rand.Rand) (scheduledFailure, bool) {
	var fitting []int
	for i := range s.baseline.steps {
		if f.suits == nil || f.suits(s.baseline, i) {
			fitting = append(fitting, i)
		}
	}
	if len(fitting) == 0 {
		return scheduledFailure{}, false
	}
	due := scheduledFailure{Failure: f, step: fitting[rng.IntN(len(fitting))], rng: rand.New(rand.NewPCG(rng.Uint64(), 0))}
	if f.suits == nil {
		moments := stepMoments
		if due.step == 0 {
			moments = resetMoments
		}
		due.moment, due.racing = rng.IntN(moments), rng.IntN(3) == 0
	}
	return due, true
}

// Values of Failure.suits.

func anyStep(*episode, int) bool { return true }

func theReset(_ *episode, step int) bool { return step == 0 }

func afterTheReset(_ *episode, step int) bool { return step > 0 }

func anInput(e *episode, step int) bool { return step > 0 && e.steps[step].injected != injected{} }

func aRequest(e *episode, step int) bool {
	return step == 0 || e.steps[step].operations() > e.steps[step-1].operations()
}
