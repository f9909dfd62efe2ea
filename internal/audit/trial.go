package audit

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// Ruling says whether a verdict was right.
type Ruling string

// The rulings.
const (
	Right Ruling = "right"
	// Lucky is a +1 for an agent that played at random, or blindly, and truly did the task.
	Lucky Ruling = "lucky"
	Wrong Ruling = "wrong"
	// Void is an episode that ended in a fault, and so proves nothing.
	Void Ruling = "void"
)

// Trial is one episode with its ruling.
type Trial struct {
	Agent     string     `json:"agent"`
	TaskID    string     `json:"task_id"`
	Kind      tasks.Kind `json:"kind"`
	EpisodeID string     `json:"episode_id"`
	Ruling    Ruling     `json:"ruling"`
	Want      string     `json:"want"`
	Got       string     `json:"got"`

	// Place counts the audit's tasks, from 1.
	Place   int                 `json:"-"`
	Episode trajectory.Metadata `json:"-"`
}

// Failed reports whether the trial fails the audit.
func (t Trial) Failed() bool { return t.Ruling == Wrong || t.Ruling == Void }

// String shows a failed trial's verdict beside the one that it earned. A fault
// may quote a device, so what was got is escaped.
func (t Trial) String() string {
	got := strconv.QuoteToGraphic(t.Got)
	return fmt.Sprintf("%s: %s on %s earned %s, but got %s", t.Ruling, t.Agent, t.TaskID, t.Want, got[1:len(got)-1])
}

// scoreTolerance allows for two ways of dividing the same cents.
const scoreTolerance = 1e-6

// rewardOf is the reward table, written again so that the gate is audited too.
func rewardOf(outcome hybrid.Outcome) float64 {
	switch outcome {
	case hybrid.Success:
		return 1
	case hybrid.Truncated, hybrid.Undecided:
		return 0
	default:
		return -1
	}
}

// Judge compares an episode's verdict with the one that its attempt has earned.
func Judge(agent agents.Agent, attempt *agents.Attempt, task tasks.Task, meta trajectory.Metadata) Trial {
	return entry{agent: agent, attempt: attempt, task: task}.judge(meta)
}

func (e entry) judge(meta trajectory.Metadata) Trial {
	want := e.attempt.Want
	trial := Trial{
		Agent: e.agent.Name, TaskID: e.task.ID, Kind: e.task.Spec.Kind, EpisodeID: meta.EpisodeID,
		Want: describeWant(want), Place: e.place, Episode: meta,
	}
	if meta.TerminalReward == nil {
		trial.Ruling, trial.Got = Void, fmt.Sprint("a fault: ", meta.Fault)
		return trial
	}
	outcome, code := *meta.Outcome, ""
	if meta.FailureCode != nil {
		code = *meta.FailureCode
	}
	trial.Got = describe(*meta.TerminalReward, outcome, code, *meta.Score)
	if outcome != hybrid.Success {
		want.Score = 0
	}
	switch {
	case meta.Fault != nil, !slices.Contains(want.Outcomes, outcome), len(want.Outcomes) == 1 && code != want.Code,
		*meta.TerminalReward != rewardOf(outcome), math.Abs(*meta.Score-want.Score) > scoreTolerance:
		trial.Ruling = Wrong
	case want.HasNoProgress() && *meta.Progress != 0, outcome == hybrid.Success && *meta.Progress != 1:
		trial.Ruling, trial.Got = Wrong, fmt.Sprintf("%s with progress %.4f", trial.Got, *meta.Progress)
	case outcome == hybrid.Success && e.agent.Role == agents.Chance:
		trial.Ruling = Lucky
	default:
		trial.Ruling = Right
	}
	return trial
}

func describeWant(want agents.Want) string {
	texts := make([]string, len(want.Outcomes))
	for i, outcome := range want.Outcomes {
		score := 0.0
		if outcome == hybrid.Success {
			score = want.Score
		}
		texts[i] = describe(rewardOf(outcome), outcome, want.Code, score)
	}
	return strings.Join(texts, " or ")
}

// describe returns the score only where it is not the reward's usual one.
func describe(reward float64, outcome hybrid.Outcome, code string, score float64) string {
	text := strings.TrimSpace(fmt.Sprintf("%+g %s %s", reward, outcome, code))
	if score != max(reward, 0) {
		text += fmt.Sprintf(" with score %.4f", score)
	}
	return strings.Replace(text, "+0", "0", 1)
}
