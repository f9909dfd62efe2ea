package conformance

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/audit"
	"github.com/cartproof/cartproof/internal/audit/agents"
)

func (s *suite) selectTasks() error {
	if s.Tasks < 0 || s.Tasks > api.MaxPage {
		return fmt.Errorf("the suite plays from 1 to %d tasks, not %d", api.MaxPage, s.Tasks)
	}
	order, err := s.library.Order(api.Selection{Seed: s.Seed})
	s.selected = make([]tasks.Task, s.Tasks)
	for i := 0; i < s.Tasks && err == nil; i++ {
		s.selected[i], err = order.At(i)
	}
	return err
}

// playAgents has the oracle play each task by index and by coordinates, and then one other agent. The others take turns.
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
	for i, task := range s.selected {
		slices.SortStableFunc(others, func(a, b agents.Agent) int { return cmp.Compare(played[a.Name], played[b.Name]) })
		other, attempt, err := agents.FirstThatFits(others, task)
		if attempt == nil {
			return cmp.Or(err, fmt.Errorf("only the oracle plays %s", task.ID))
		}
		played[other.Name]++
		if err := s.playAgent(ctx, oracle, s.task(i), classic()); err != nil {
			return err
		}
		if err := s.playByCoordinates(ctx, task.ID); err != nil {
			return err
		}
		if err := s.playAgent(ctx, other, s.task(i), classic()); err != nil {
			return err
		}
	}
	return nil
}

// playInterfaces has the oracle play a task in each. The families take turns, as tiers use few controls.
func (s *suite) playInterfaces(ctx context.Context) error {
	oracle, err := agents.Named(agents.OracleName)
	for i := 0; i < len(s.Interfaces) && err == nil; i++ {
		task := s.task(i)
		task.Families = []string{"all"}
		err = s.playAgent(ctx, oracle, task, api.Variation{UI: s.Interfaces[i]})
	}
	return err
}

func (s *suite) task(index int) api.Selection {
	return api.Selection{Seed: s.Seed, Offset: index, N: 1}
}

func (s *suite) playAgent(ctx context.Context, agent agents.Agent, task api.Selection, shop api.Variation) error {
	var trial audit.Trial
	for _, side := range []*side{s.reference, s.device} {
		_, err := audit.Audit{
			Env: side.env, Library: s.library, Agents: []agents.Agent{agent},
			Variation: shop, Selection: task,
			Progress: func(t audit.Trial) { trial = t },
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
	if shop != classic() {
		subject += " in " + shop.UI
	}
	if err := s.note(ctx, check, subject, problem); err != nil {
		return err
	}
	return s.compare(ctx, subject)
}

// classic is the shop whose ids and coordinates the checks know.
func classic() api.Variation { return api.Variation{UI: api.Classic} }
