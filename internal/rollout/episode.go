package rollout

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/prompt"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// closeTimeout bounds the closing of a void episode's session.
const closeTimeout = 3 * time.Second

// ErrEnded is the error of a step in an episode that has its reward.
var ErrEnded = errors.New("the episode has ended")

// Episode is one attempt at one task. It is not safe for concurrent use.
type Episode struct {
	worker  *Worker
	target  Target
	request Request
	session api.Session
	writer  *trajectory.Writer

	meta      trajectory.Metadata
	situation hybrid.Situation
	turns     turns
	// view is the screen that the agent was last shown.
	view action.View
	// outside is whether that is the launcher, and appView is what the app showed last.
	outside bool
	appView action.View
	// hinted is whether a hint has been taken since the last step.
	hinted bool
	last   trajectory.Step
	// unrecorded has the steps, without their screens, of an episode that has no folder.
	unrecorded []trajectory.Step
	chat       prompt.Chat
	// pending counts the reply's actions after the one being taken, and told holds the messages of those before it.
	pending int
	told    string
	// acted is when the last device action was performed.
	acted time.Time
}

// Metadata sums up the episode so far.
func (e *Episode) Metadata() trajectory.Metadata { return e.meta }

// Session returns the backend's session with the whole task, which must never
// reach a policy.
func (e *Episode) Session() api.Session { return e.session }

// Ended reports whether the episode has its reward or is void.
func (e *Episode) Ended() bool { return e.meta.EndedAt != nil }

// whyOver returns the error of a call that needs the episode to go on, or nil if it does.
func (e *Episode) whyOver() error {
	switch {
	case e.meta.Fault != nil:
		return e.meta.Fault
	case e.Ended():
		return ErrEnded
	default:
		return nil
	}
}

// Reply returns the reply to the latest step, or to the reset.
func (e *Episode) Reply() Reply { return ReplyTo(e.meta, e.last) }

// Abandon voids the episode, unless it has ended.
func (e *Episode) Abandon(ctx context.Context, cause *fault.Fault) {
	if !e.Ended() {
		_ = e.void(ctx, cause) // It returns cause.
	}
}

// remember adds a step to the episode's summary.
func (e *Episode) remember(step trajectory.Step) {
	e.last, e.meta.Steps = step, step.Number
	if step.Prefix {
		e.meta.PrefixSteps = step.Number
	}
	if e.worker.Out == "" {
		e.unrecorded = append(e.unrecorded, step.WithoutScreen())
	}
	if step.AsksShopper() {
		e.chat.AwaitShopper()
	}
	if step.Observation != nil && e.pending == 0 {
		e.chat.Show(*step.Observation, "")
	}
	// A new map, as listeners may still hold the last one.
	e.meta.FinalVerdicts = make(map[string]hybrid.Status, len(step.Verifiers))
	for _, row := range step.Verifiers {
		e.meta.FinalVerdicts[row.VerifierID] = row.Status
		if row.VerifierID == e.situation.Primary {
			e.meta.Shaping.Add(row.Reward)
		}
	}
}

// finish ends the episode with a reward, which counts only once it is on disk.
func (e *Episode) finish(verdict hybrid.Verdict, evidence json.RawMessage) error {
	meta := e.meta
	meta.EndedAt = new(time.Now().UTC())
	meta.Verdict = trajectory.VerdictOf(verdict)
	if e.writer != nil {
		if err := e.writer.Finish(meta, evidence); err != nil {
			return fault.New(fault.RecordFailed, "%w", err)
		}
	}
	e.meta = meta
	return nil
}

// void ends the episode with no reward, and returns cause as an error.
func (e *Episode) void(ctx context.Context, cause *fault.Fault) error {
	e.meta.EndedAt, e.meta.Fault = new(time.Now().UTC()), cause
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
	defer cancel()
	// A session may be open though its reply was lost. The backend may be what
	// failed; the episode is void either way.
	closed, _ := e.closeSession(ctx)
	if e.writer != nil {
		// If this fails, the metadata that was written at the start still says void.
		_ = e.writer.Finish(e.meta, closed.Evidence)
	}
	e.publish(EventFault, nil)
	return cause
}

func (e *Episode) closeSession(ctx context.Context) (closed api.Closed, err error) {
	defer fault.Recover(&err)
	if closed, err = e.target.Backend.CloseSession(ctx, cmp.Or(e.session.SID, e.meta.EpisodeID)); err != nil {
		return closed, fault.New(fault.BackendFailed, "closing the session: %w", err)
	}
	return closed, nil
}

func (e *Episode) recordStart(step trajectory.Step) (err error) {
	defer fault.Recover(&err)
	if e.worker.Out != "" {
		e.writer, err = e.worker.Descriptors.Create(e.worker.Out, e.meta, trajectory.Start{Task: e.session.Task, SystemPrompt: e.request.SystemPrompt, Step: step})
	}
	return err
}

func (e *Episode) record(step trajectory.Step) (err error) {
	defer fault.Recover(&err)
	if e.writer == nil {
		return nil
	}
	if err := e.writer.Append(step); err != nil {
		return fault.New(fault.RecordFailed, "%w", err)
	}
	return nil
}

func (e *Episode) publish(kind EventType, step *trajectory.Step) {
	// What is on disk stands, whatever a listener does.
	defer fault.Recover(new(error))
	if e.worker.Listen != nil {
		e.worker.Listen(Event{Type: kind, Episode: e.meta, Step: step})
	}
}

// interrupted blames the caller, not the part that was cut short, when ctx has ended.
func interrupted(ctx context.Context, err error) *fault.Fault {
	if ctx.Err() != nil {
		return fault.Of(fmt.Errorf("the episode was cut short: %w", context.Cause(ctx)), fault.Interrupted)
	}
	return fault.Of(err, fault.Internal)
}
