package rollout

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// ErrNoStart is the error of replaying an episode whose reset failed.
var ErrNoStart = errors.New("the episode's reset failed, so it has nothing to replay")

// Replay plays a stored episode again, to its end or its fault, and returns the first
// difference, if there is one. An error means that nothing can be said.
func (worker *Worker) Replay(ctx context.Context, stored *trajectory.Episode) (*trajectory.Difference, error) {
	last := len(stored.Steps) - 1
	if stored.Steps[last].Observation == nil {
		last--
	}
	if last < 0 {
		return nil, ErrNoStart
	}
	// No model is prompted, so a system prompt that was not kept is not missed.
	unprompted := *stored
	unprompted.Metadata.SystemPromptDigest, unprompted.SystemPrompt = "", ""
	request, err := Options{}.replaying(Fork{&unprompted, last})
	if err != nil {
		return nil, err
	}
	request.Agent = "replay"
	episode, err := worker.Reset(ctx, request)
	if difference, differs := errors.AsType[*trajectory.Difference](err); differs {
		return difference, nil
	} else if err != nil {
		return nil, err
	}
	episode.Abandon(ctx, fault.New(fault.Released, "the stored episode has no more steps"))
	return nil, nil
}

// replay takes the parent's steps, each of which proveStep then checks.
func (e *Episode) replay(ctx context.Context, fork *Fork) error {
	steps, reword := fork.Parent.Steps[:fork.Step+1], e.readsOtherwise(fork.Parent)
	for n := 1; n < len(steps); n++ {
		was := steps[n]
		step := trajectory.Step{Action: was.Action, Parsed: was.Parsed, Continues: was.Continues && !reword, Prefix: true}
		refusal := refusalOf(was)
		if refusal == nil {
			translated, difference := e.translate(fork.Parent, n)
			if difference != nil {
				return e.void(ctx, mismatch(difference))
			}
			if step.Parsed = &translated; reword {
				step.Action = e.reword(translated)
			}
		}
		if !step.Continues {
			e.chat.Answer(step.Action)
		}
		if !reword {
			e.pending = e.pendingAfter(steps, n)
		}
		if err := e.stepInQueue(ctx, step, refusal); err != nil {
			return err
		}
	}
	return nil
}

func (e *Episode) stepInQueue(ctx context.Context, step trajectory.Step, unread error) error {
	defer e.worker.Queue.Enter(ctx)()
	_, err := e.step(ctx, step, unread)
	return err
}

// refusalOf returns why a step's action never reached the device, so that it is invalid
// on every screen. A finish is for the backend to refuse again.
func refusalOf(was trajectory.Step) error {
	if was.Parsed == nil || (was.InvalidAction != "" && was.Gesture == nil && !was.Parsed.Finishes()) {
		return errors.New(cmp.Or(was.InvalidAction, "the reply could not be read"))
	}
	return nil
}

// pendingAfter counts what is left of the reply that step n belongs to. Of actions that an
// invalid or declined one cancelled, only the reply itself tells.
func (e *Episode) pendingAfter(steps []trajectory.Step, n int) (pending int) {
	if !steps[n].CancelsReply() {
		for n++; n < len(steps) && steps[n].Continues; n++ {
			pending++
		}
		return pending
	}
	actions, _ := e.request.Dialect.Read(steps[n].Action)
	for pending = len(actions) - 1; steps[n].Continues; n-- {
		pending--
	}
	return max(pending, 0)
}

// readsOtherwise reports whether the parent's replies would mislead in this episode's prompts.
func (e *Episode) readsOtherwise(parent *trajectory.Episode) bool {
	meta := parent.Metadata
	return meta.Dialect.Name() != e.request.Dialect.Name() || parent.Steps[0].Observation.Screen != e.last.Observation.Screen ||
		(e.request.Mode == action.CUA && meta.Mode != action.CUA)
}

// reword returns an action as this episode's agent would have written it, if one reply can hold it.
func (e *Episode) reword(a action.Action) json.RawMessage {
	a = e.asShown(a)
	text, rest, err := e.Say(a)
	if err != nil || rest != nil {
		return a.JSON()
	}
	return trajectory.ActionOf([]byte(text))
}

// proveStep checks a step that the agent did not choose, before any reward can come of it.
func (e *Episode) proveStep(step trajectory.Step, verdict *hybrid.Verdict) error {
	fork := e.request.Fork
	if fork == nil {
		if verdict != nil || step.InvalidAction != "" {
			return fault.New(fault.BackendFailed, "the expert's action at step %d failed: %s", step.Number, cmp.Or(step.InvalidAction, "it ended the episode"))
		}
		return nil
	}
	parent := fork.Parent
	want := parent.Steps[step.Number]
	// The screen is compared as the parent was shown it.
	if step.Observation = new(*step.Observation); want.Observation.Elements != nil {
		space, _ := action.ParseSpace(parent.Metadata.CoordSpace) // The request was made from it.
		step.Observation.Elements = e.view.In(space)
		step.Observation.Screen = space.Of(e.view.Size)
	}
	if difference := trajectory.Compare(step, want, e.likeness(parent.Metadata, want)); difference != nil {
		return mismatch(difference)
	}
	got, wanted := "no verdict", "no verdict"
	if verdict != nil {
		got = describe(trajectory.VerdictOf(*verdict))
	}
	if ended := endsAt(parent, step.Number); ended && parent.Metadata.TerminalReward == nil {
		return nil // Its verdict was never stored.
	} else if ended {
		wanted = describe(parent.Metadata.Verdict)
	}
	if got != wanted {
		return mismatch(&trajectory.Difference{Step: step.Number, Got: got, Want: wanted})
	}
	return nil
}

func describe(verdict trajectory.Verdict) string {
	text, _ := json.Marshal(verdict) // It is plain data.
	return fmt.Sprintf("the verdict %s", text)
}

func mismatch(difference *trajectory.Difference) *fault.Fault {
	return fault.New(fault.ForkMismatch, "%w", difference)
}

// likeness compares this episode, on its present screen, with a step of another.
func (e *Episode) likeness(other trajectory.Metadata, step trajectory.Step) trajectory.Likeness {
	like := trajectory.Likeness{Rules: true, Frontend: other.InBrowser() == e.meta.InBrowser()}
	for name, version := range e.session.Versions {
		like.Rules = like.Rules && other.Versions[name] == version
	}
	alike := func(name string) bool { return other.Versions[name] == e.meta.Versions[name] }
	like.Rules = like.Rules && alike("gate")
	like.Screen = !slices.ContainsFunc([]string{"app", "executor", "browser"}, func(name string) bool { return !alike(name) }) &&
		step.Pixels == e.view.Size && step.Window == e.view.Window
	return like
}
