package cartproof

import (
	"encoding/json"
	"iter"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// Trajectory is one stored episode. It has a Verdict or a Fault, or neither while it runs.
type Trajectory struct {
	EpisodeID string
	Task      Task
	Shop      Shop
	Labels    map[string]string
	// EnvFingerprint names all that could move a verdict. Compare only episodes that share it.
	EnvFingerprint string
	Verdict        *Verdict
	Fault          *Fault
	// Assistance is "fork", "steps_left" or "hint" for an episode that belongs in no success rate. From is a fork's parent.
	Assistance string
	From       *From
	// Steps[0] is the reset, which has no action.
	Steps []Step
	// ScreensDropped is true of a compact record: its observations have no elements, text or screenshot.
	ScreensDropped bool
}

// Shop says where an episode was played: its UI, the Choices on each axis of that, and the Hazards that were applied.
type Shop = api.Shop

// Step is one action, and what came of it.
type Step struct {
	Action Action
	// Prefix marks a step that a fork's parent or the expert took.
	Prefix bool
	// InvalidAction says why the action was refused, if it was.
	InvalidAction string
	// Observation is what the agent saw next. It is empty if the step faulted.
	Observation Observation
	// Verifiers are the full result rows. They give the task's answer away, so keep them from a policy.
	Verifiers []hybrid.Result
}

// ReadTrajectory reads one episode's folder, with its screenshots.
func ReadTrajectory(dir string) (*Trajectory, error) {
	stored, err := trajectory.Read(dir)
	if err != nil {
		return nil, err
	}
	meta := stored.Metadata
	t := &Trajectory{
		EpisodeID: meta.EpisodeID, Task: Task(meta.TaskSummary), Shop: meta.Shop, Labels: meta.Labels, EnvFingerprint: meta.EnvFingerprint,
		Verdict: exportVerdict(meta.Verdict), Fault: exportFault(meta.Fault), Steps: make([]Step, len(stored.Steps)),
		ScreensDropped: stored.ScreensDropped, Assistance: string(meta.Assistance()), From: meta.From,
	}
	for i, step := range stored.Steps {
		t.Steps[i] = Step{Prefix: step.Prefix, InvalidAction: step.InvalidAction, Observation: exportObservation(rollout.Reply{Observation: step.Observation, InvalidAction: step.InvalidAction != ""}), Verifiers: step.Verifiers}
		// A model's text is stored as a JSON string, and the reset's action as null.
		if json.Unmarshal(step.Action, &t.Steps[i].Action) != nil {
			t.Steps[i].Action = Action(step.Action)
		}
		if t.Steps[i].Observation.Screenshot, err = stored.Screenshot(i); err != nil && !stored.ScreensDropped {
			return nil, err
		}
	}
	return t, nil
}

// Trajectories reads the episodes under out one at a time, oldest first. One that cannot
// be read yields its error, and the caller may go on to the next.
func Trajectories(out string) iter.Seq2[*Trajectory, error] {
	return func(yield func(*Trajectory, error) bool) {
		for dir, err := range trajectory.Folders(out) {
			var t *Trajectory
			if err == nil {
				t, err = ReadTrajectory(dir)
				if err != nil && trajectory.IsGone(dir) {
					continue
				}
			}
			if !yield(t, err) {
				return
			}
		}
	}
}
