package chaos

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/audit"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
)

// Result is what became of one episode.
type Result struct {
	Episode int        `json:"episode"`
	Agent   string     `json:"agent"`
	TaskID  string     `json:"task_id"`
	Kind    tasks.Kind `json:"kind"`
	Steps   int        `json:"steps"`
	// Struck names the failures that really struck.
	Struck []string `json:"struck"`
	// Reward is nil, and Fault is set, if the episode is void.
	Reward *float64     `json:"terminal_reward"`
	Fault  *fault.Fault `json:"fault"`
	// Excused is whether anything happened that may void an episode.
	Excused bool `json:"excused"`
	// Wrong says what went wrong, if anything did; Trajectory is then its folder.
	Wrong      string `json:"wrong,omitempty"`
	Trajectory string `json:"trajectory,omitempty"`
}

// Needless reports whether the episode is void for no good reason.
func (r Result) Needless() bool { return r.Fault != nil && !r.Excused }

// judge trusts nothing that the episode's own settling concluded. It goes by the verdict
// that the agent expects, the baseline, the phone's count of input and what was injected.
func (s *scenario) judge(e *episode) Result {
	result := Result{
		Agent: s.agent.Name, TaskID: s.task.ID, Kind: s.task.Spec.Kind, Steps: e.meta.Steps,
		Struck: []string{}, Reward: e.meta.TerminalReward, Fault: e.meta.Fault,
	}
	for _, d := range e.struck {
		result.Struck, result.Excused = append(result.Struck, d.Name), result.Excused || d.Class != Passing
	}
	if result.Fault != nil && result.Fault.Code == fault.LeaseExpired {
		result.Struck, result.Excused = append(result.Struck, silentTrainer), true
	}
	if result.Fault != nil && e.injector.deadlineShortened && !result.Excused {
		result.Struck, result.Excused = append(result.Struck, shortDeadline), true
	}
	slices.Sort(result.Struck)
	result.Struck = slices.Compact(result.Struck)

	difference := e.differsFrom(s.baseline)
	result.Wrong = cmp.Or(e.performedTwice(), s.wrongReward(e, difference == ""), e.missedFatal())
	// The agent may leave the app, and come back to a new process that has lost its place.
	if !slices.ContainsFunc(e.struck, func(d activeFailure) bool { return d.endsProcess }) {
		result.Wrong = cmp.Or(result.Wrong, difference)
	}
	return result
}

func (s *scenario) wrongReward(e *episode, asBaseline bool) string {
	switch trial := audit.Judge(s.agent, &e.attempt, s.task, e.meta); {
	case trial.Ruling == audit.Wrong:
		return fmt.Sprintf("wrong reward: it earned %s, but got %s", trial.Want, trial.Got)
	case trial.Ruling == audit.Void || !asBaseline:
		return ""
	case !reflect.DeepEqual(e.meta.Verdict, s.baseline.meta.Verdict) || e.meta.Shaping != s.baseline.meta.Shaping:
		return fmt.Sprintf("wrong reward: %s, with another score, progress or shaping than the same actions got with no fault", trial.Got)
	default:
		return ""
	}
}

// differsFrom compares each settled step with the baseline's. The agents choose by
// what they are shown, so the same screens mean the same actions.
func (e *episode) differsFrom(baseline *episode) string {
	for i, got := range e.steps {
		switch {
		case got.Fault != nil:
		case i >= len(baseline.steps):
			return fmt.Sprintf("wrong state: it went on to step %d, and with no fault had ended", i)
		case got.operations() != baseline.steps[i].operations():
			return fmt.Sprintf("wrong state: the store had %d requests after step %d, and with no fault %d", got.operations(), i, baseline.steps[i].operations())
		case !reflect.DeepEqual(got.Observation, baseline.steps[i].Observation):
			return fmt.Sprintf("wrong screen: step %d showed the agent another than it did with no fault", i)
		}
	}
	return ""
}

func (e *episode) performedTwice() string {
	for _, s := range e.steps[1:] {
		if most := inputOf(s.Gesture); s.injected.touches > most.touches || s.injected.keys > most.keys {
			return fmt.Sprintf("performed twice: step %d needs %d touches and %d keys, but the phone got %d and %d",
				s.Number, most.touches, most.keys, s.injected.touches, s.injected.keys)
		}
	}
	return ""
}

// inputOf returns the most that a gesture can take.
func inputOf(g *action.Gesture) injected {
	switch {
	case g == nil || g.Type == action.OpenApp:
		return injected{}
	case g.Type == action.DoubleTap:
		return injected{touches: 2}
	case g.Type == action.InputText && g.Enter:
		return injected{touches: 1, keys: len(g.Text) + 1}
	case g.Type == action.InputText:
		return injected{touches: 1, keys: len(g.Text)}
	case g.At != nil:
		return injected{touches: 1}
	default:
		return injected{keys: 1}
	}
}

// missedFatal finds a fatal failure that did not void the episode. It skips the reset,
// which may try again, and the last step, whose verdict may have come first.
func (e *episode) missedFatal() string {
	for _, d := range e.struck {
		if d.Class == Fatal && e.meta.Fault == nil && d.step > 0 && d.step < e.meta.Steps {
			return fmt.Sprintf("wrong reward: it got a reward although %s struck in step %d", d.Name, d.step)
		}
	}
	return ""
}
