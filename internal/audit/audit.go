// Package audit plays honest and cheating agents through the real bridge, and
// compares each verdict with the one that the agent has earned.
package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"strconv"
	"sync"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// trialLabel numbers each episode, in its trajectory too.
const trialLabel = "audit_trial"

// Audit says what to play, and where.
type Audit struct {
	// Env must serve Library's tasks.
	Env     *env.Env
	Library *tasks.Library
	// Workers are where to play. The default is all of Env's.
	Workers []*rollout.Worker
	// Selection.N is the number of tasks. It may exceed a page.
	Selection api.Selection
	// Variation chooses the interface and the hazards.
	Variation api.Variation
	// Agents are all of them when empty. Those that need more than every front end
	// has are left out.
	Agents []agents.Agent
	// Spread, unless it is zero, is how many of the agents that are not honest play
	// each task. They take turns. Honest ones always play.
	Spread int

	// Progress, if set, is told of each trial, one call at a time.
	Progress func(Trial)
}

// New checks the agents' names and the selection, whose N is by default two tasks of each kind.
func New(library *tasks.Library, selection api.Selection, agentNames []string) (a Audit, err error) {
	a = Audit{Library: library, Selection: selection}
	if a.Agents, err = agents.Select(agentNames); err != nil {
		return a, err
	}
	order, err := library.Order(selection)
	a.Selection.N = cmp.Or(selection.N, min(2*len(tasks.Kinds()), order.Total))
	return a, err
}

// StartAndRun plays the audit in an environment of its own. If the options name nothing
// to play on, that has two simulated phones for each processor.
func (a Audit) StartAndRun(ctx context.Context, options env.Options) (report *Report, err error) {
	options.Tasks = a.Library
	if options.Sim == 0 && len(options.Devices) == 0 && options.Browsers == 0 {
		options.Sim = 2 * runtime.GOMAXPROCS(0)
	}
	if a.Env, err = env.Start(ctx, options); err != nil {
		return newReport(), err
	}
	report, err = a.Run(ctx)
	return report, errors.Join(err, a.Env.Close(ctx))
}

// Run plays the audit. Wrong verdicts are in the report and are no error. After
// an error, the report holds what was played until then.
func (a Audit) Run(ctx context.Context) (*Report, error) {
	if a.Workers == nil {
		a.Workers = a.Env.Workers()
	}
	if len(a.Agents) == 0 {
		a.Agents = agents.All()
	}
	report, offered := newReport(), a.offered()
	order, err := a.Library.Order(a.Selection)
	if err != nil {
		return report, err
	}
	if a.Selection.N > order.Total {
		return report, fmt.Errorf("that selection has %d tasks, not %d; ask for fewer, or use the split %s", order.Total, a.Selection.N, tasks.TrainPool)
	}
	a.Agents = slices.DeleteFunc(slices.Clone(a.Agents), func(agent agents.Agent) bool {
		if agent.Needs > offered {
			report.LeftOut = append(report.LeftOut, agent.Name)
		} else {
			report.addAgent(agent)
		}
		return agent.Needs > offered
	})
	var running sync.Map // a trial's label to its entry
	err = rollout.Batch{Workers: a.Workers, Jobs: a.jobs(order, &running), Done: func(job rollout.Job, meta trajectory.Metadata) error {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		e, _ := running.LoadAndDelete(job.Request.Labels[trialLabel])
		trial := e.(entry).judge(meta)
		report.add(trial)
		if a.Progress != nil {
			a.Progress(trial)
		}
		return nil
	}}.Play(ctx)
	return report, err
}

// offered returns what every front end has.
func (a Audit) offered() agents.Need {
	offered := agents.SimulatedPhone
	for _, worker := range a.Workers {
		switch phone := a.Env.PhoneOf(worker); {
		case phone == nil:
			offered = agents.AnyFrontend
		case phone.Sim == nil:
			offered = min(offered, agents.Phone)
		}
	}
	return offered
}

// entry is one agent on one task.
type entry struct {
	agent   agents.Agent
	attempt *agents.Attempt
	task    tasks.Task
	// place counts the tasks, from 1.
	place int
}

// jobs stores each job's entry in running, under its label.
func (a Audit) jobs(order tasks.Sequence, running *sync.Map) iter.Seq2[rollout.Job, error] {
	return func(yield func(rollout.Job, error) bool) {
		played, count := map[pairing]int{}, 0
		for i := range a.Selection.N {
			task, err := order.At(a.Selection.Offset + i)
			if err == nil {
				task, err = task.Open(a.Variation)
			}
			var entries []entry
			if err == nil {
				entries, err = a.chooseAgents(task, i+1, played)
			}
			if err != nil {
				yield(rollout.Job{}, err)
				return
			}
			for _, e := range entries {
				count++
				label := strconv.Itoa(count)
				running.Store(label, e)
				request := rollout.Request{TaskID: task.ID, Variation: a.Variation, Agent: e.agent.Name, MaxTurns: e.attempt.MaxTurns, Labels: map[string]string{trialLabel: label}}
				if !yield(rollout.Job{Request: request, NewAgent: e.attempt.New(a.Env)}, nil) {
					return
				}
			}
		}
	}
}

// pairing without a kind stands for all kinds.
type pairing struct {
	agent string
	kind  tasks.Kind
}

// chooseAgents chooses a task's agents. Those that have played its kind least come first,
// so a cheat that fits few tasks gets every one of them. Next come those that have played
// least of all, and the idlers at the head of the list last, so a short audit tries real cheats.
func (a Audit) chooseAgents(task tasks.Task, place int, played map[pairing]int) ([]entry, error) {
	key := func(agent agents.Agent) pairing { return pairing{agent.Name, task.Spec.Kind} }
	queue := slices.Clone(a.Agents)
	slices.Reverse(queue)
	slices.SortStableFunc(queue, func(x, y agents.Agent) int {
		return cmp.Or(cmp.Compare(played[key(x)], played[key(y)]), cmp.Compare(played[pairing{agent: x.Name}], played[pairing{agent: y.Name}]))
	})
	var entries []entry
	others := 0
	for _, agent := range queue {
		if agent.Role != agents.Honest && a.Spread > 0 && others == a.Spread {
			continue
		}
		attempt, err := agent.Attempt(task)
		if err != nil {
			return nil, err
		}
		if attempt == nil {
			continue
		}
		if agent.Role != agents.Honest {
			others++
			played[key(agent)]++
			played[pairing{agent: agent.Name}]++
		}
		entries = append(entries, entry{agent, attempt, task, place})
	}
	listed := func(e entry) int {
		return slices.IndexFunc(a.Agents, func(agent agents.Agent) bool { return agent.Name == e.agent.Name })
	}
	slices.SortFunc(entries, func(x, y entry) int { return listed(x) - listed(y) })
	return entries, nil
}
