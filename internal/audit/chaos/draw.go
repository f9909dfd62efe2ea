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
	// perScene episodes share a task, an agent and one rehearsal.
	perScene = 10
	// A step that settles at once has about so many moments, and a reset so many.
	stepMoments, resetMoments = 16, 20
	// mostTasksTried bounds the search for a task that one of the agents can play.
	mostTasksTried = 500
)

// scene is one agent on one task, with how that went when nothing struck.
type scene struct {
	task      tasks.Task
	agent     agents.Agent
	attempt   agents.Attempt
	rehearsal *episode
}

// Scenes and episodes have dice of their own, so any can be drawn alone.
const (
	sceneDice uint64 = iota << 63
	episodeDice
)

func (r *run) dice(purpose uint64, number int) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(r.Selection.Seed), purpose|uint64(number)))
}

// cast returns the oracle two scenes in five, as only an honest agent can be robbed
// of a reward. Most scenes are the shortest of a few, since a fault meets the same
// code in any step.
func (r *run) cast(number int) (shortest *scene, err error) {
	dice, troupe := r.dice(sceneDice, number), r.Agents
	if i := slices.IndexFunc(troupe, func(a agents.Agent) bool { return a.Name == agents.OracleName }); i >= 0 && dice.IntN(5) < 2 {
		troupe = troupe[i : i+1]
	}
	for range pick(dice, 1, 4, 4, 4, 4, 4) {
		s, err := r.audition(slices.Clone(troupe), dice)
		if err != nil {
			return nil, err
		}
		if shortest == nil || s.length() < shortest.length() {
			shortest = s
		}
	}
	return shortest, nil
}

func (s *scene) length() int { return cmp.Or(s.attempt.Len(), s.task.MaxTurns) }

// audition draws a task, and any agent that has a trick for it.
func (r *run) audition(queue []agents.Agent, dice *rand.Rand) (*scene, error) {
	dice.Shuffle(len(queue), func(i, j int) { queue[i], queue[j] = queue[j], queue[i] })
	first := dice.IntN(r.order.Total)
	for position := first; position < first+mostTasksTried; position++ {
		task, err := r.order.At(position)
		if err != nil {
			return nil, err
		}
		for _, agent := range queue {
			attempt, err := agent.Attempt(task)
			if err != nil {
				return nil, err
			}
			if attempt != nil {
				return &scene{task: task, agent: agent, attempt: *attempt}, nil
			}
		}
	}
	return nil, errors.New("none of those agents has a trick for those tasks; name other agents or families")
}

// blow is a fault with its place in an episode.
type blow struct {
	Fault
	// step is 0 for the reset. moment counts the beginnings and ends of the step's
	// calls to the phone and the store; moment 0 comes before them all.
	step, moment int
	// racing strikes during the call, not before or after it.
	racing bool
	dice   *rand.Rand
}

// draw returns an episode's blows. The first goes round the faults, so that a short
// run has them all. Passing ones are favoured, or few episodes would get as far as
// a reward.
func (r *run) draw(s *scene, number int) []blow {
	dice := r.dice(episodeDice, number)
	round := slices.Concat(r.Faults, slices.DeleteFunc(slices.Clone(r.Faults), func(f Fault) bool { return f.Class != Passing }))
	chosen := []Fault{round[number%len(round)]}
	for range dice.IntN(4) {
		if f := r.Faults[dice.IntN(len(r.Faults))]; f.Class == Passing || dice.IntN(8) == 0 {
			chosen = append(chosen, f)
		}
	}
	var blows []blow
	for _, f := range chosen {
		if b, ok := s.place(f, dice); ok {
			blows = append(blows, b)
		}
	}
	return blows
}

// place reports false if the scene has no step that the fault could strike.
func (s *scene) place(f Fault, dice *rand.Rand) (blow, bool) {
	var fitting []int
	for i := range s.rehearsal.steps {
		if f.aim == nil || f.aim(s.rehearsal, i) {
			fitting = append(fitting, i)
		}
	}
	if len(fitting) == 0 {
		return blow{}, false
	}
	b := blow{Fault: f, step: fitting[dice.IntN(len(fitting))], dice: rand.New(rand.NewPCG(dice.Uint64(), 0))}
	if f.aim == nil {
		moments := stepMoments
		if b.step == 0 {
			moments = resetMoments
		}
		b.moment, b.racing = dice.IntN(moments), dice.IntN(3) == 0
	}
	return b, true
}

// The aims of faults that lie in wait for one kind of step.

func anyStep(*episode, int) bool { return true }

func theReset(_ *episode, step int) bool { return step == 0 }

func afterTheReset(_ *episode, step int) bool { return step > 0 }

func anInput(e *episode, step int) bool { return step > 0 && e.steps[step].injected != injected{} }

func aRequest(e *episode, step int) bool {
	return step == 0 || e.steps[step].operations() > e.steps[step-1].operations()
}
