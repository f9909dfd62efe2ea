package conformance

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/audit"
	"github.com/cartproof/cartproof/internal/audit/agents"
)

func (s *suite) selectTasks() ([]string, error) {
	if s.Tasks < 0 || s.Tasks > api.MaxPage {
		return nil, fmt.Errorf("the suite plays from 1 to %d tasks, not %d", api.MaxPage, s.Tasks)
	}
	list, err := s.library.Select(api.Selection{Seed: s.Seed, N: s.Tasks})
	ids := make([]string, len(list.Tasks))
	for i, task := range list.Tasks {
		ids[i] = task.ID
	}
	return ids, err
}

// playAgents has the oracle and one other agent play each task. The others take turns.
func (s *suite) playAgents(ctx context.Context) error {
	oracle, err := agents.Named(agents.OracleName)
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(agents.All(), func(agent agents.Agent) bool {
		// The random agent aims at pixels, which hold other things on another screen.
		needsSim := agent.Needs == agents.SimulatedPhone || agent.Role == agents.Chance
		return agent.Name == oracle.Name || (needsSim && s.device.phone.Sim == nil)
	})
	// Tamperers are listed last, and matter most here: only the device's database shows them up.
	slices.Reverse(others)
	played := map[string]int{}
	for i, id := range s.taskIDs {
		slices.SortStableFunc(others, func(a, b agents.Agent) int { return cmp.Compare(played[a.Name], played[b.Name]) })
		other, err := s.firstThatFits(others, id)
		if err != nil {
			return err
		}
		played[other.Name]++
		for _, agent := range []agents.Agent{oracle, other} {
			if err := s.playAgent(ctx, agent, i); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *suite) firstThatFits(queue []agents.Agent, taskID string) (agents.Agent, error) {
	task, err := s.library.Get(taskID)
	if err != nil {
		return agents.Agent{}, err
	}
	for _, agent := range queue {
		if attempt, err := agent.Attempt(task); attempt != nil || err != nil {
			return agent, err
		}
	}
	return agents.Agent{}, fmt.Errorf("only the oracle plays %s", taskID)
}

func (s *suite) playAgent(ctx context.Context, agent agents.Agent, taskIndex int) error {
	var trial audit.Trial
	for _, side := range []*side{s.reference, s.device} {
		_, err := audit.Audit{
			Env: side.env, Library: s.library, Agents: []agents.Agent{agent},
			Selection: api.Selection{Seed: s.Seed, Offset: taskIndex, N: 1},
			Progress:  func(t audit.Trial) { trial = t },
		}.Run(ctx)
		if err != nil {
			return err
		}
	}
	var problem error
	if trial.Failed() {
		problem = fmt.Errorf("got %s, not %s", trial.Got, trial.Want)
	}
	check := checkOthers
	if agent.Name == agents.OracleName {
		check = checkOracle
	}
	subject := agent.Name + " on " + trial.TaskID
	if err := s.note(ctx, check, subject, problem); err != nil {
		return err
	}
	return s.compare(ctx, subject)
}
