package rollout

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/prompt"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// Reset starts an episode, proves that both witnesses show the task's start, and
// then plays the request's prefix, if it has one.
//
// If the task or the prefix is refused, the error is an *api.StatusError and there is
// no episode. Any other error is a *fault.Fault, and comes with the void episode.
func (worker *Worker) Reset(ctx context.Context, request Request) (*Episode, error) {
	e, err := worker.begin(ctx, request)
	switch {
	case err != nil:
	case request.Fork != nil:
		err = e.replay(ctx, request.Fork)
		e.request.Fork = nil // Its screens need not stay in memory.
	case request.StepsLeft > 0:
		err = e.followExpert(ctx, request.StepsLeft)
	}
	return e, err
}

func (worker *Worker) begin(ctx context.Context, request Request) (*Episode, error) {
	defer worker.Queue.Enter(ctx)()
	e := newEpisode(worker, request)
	var step trajectory.Step
	err := e.start(ctx, &step)
	// Not errors.As: a refusal later in the reset is inside a fault, and is one.
	if refusal, ok := err.(*api.StatusError); ok { //nolint:errorlint
		if e.session.SID != "" {
			_, _ = e.closeSession(ctx) // Left open, it expires.
		}
		return nil, refusal
	}
	if err != nil {
		step.Fault, step.Observation = interrupted(ctx, err), nil
	}
	if err := e.recordStart(step); err != nil && step.Fault == nil {
		step.Fault, step.Observation = fault.New(fault.RecordFailed, "%w", err), nil
	}
	e.remember(step)
	e.publish(EventStart, &step)
	if step.Fault != nil {
		return e, e.void(ctx, step.Fault)
	}
	return e, nil
}

// Probe makes a reset that is neither recorded nor published, and releases it. It uses
// every part that an episode does, so it tells whether the worker works, and its fingerprint.
func (worker *Worker) Probe(ctx context.Context, selection api.Selection) (trajectory.Metadata, error) {
	selection.N = 1
	unrecorded := Worker{Frontend: worker.Frontend, Target: worker.Target}
	var taskID string
	for task, err := range api.EachTask(ctx, worker.Target.Backend, selection) {
		if err != nil {
			return trajectory.Metadata{}, fault.New(fault.BackendFailed, "%w", err)
		}
		taskID = task.ID
	}
	episode, err := unrecorded.Reset(ctx, Request{TaskID: taskID})
	if err != nil {
		return trajectory.Metadata{}, err
	}
	episode.Abandon(ctx, fault.New(fault.Released, "a probe"))
	return episode.Metadata(), nil
}

func newEpisode(worker *Worker, request Request) *Episode {
	request.Mode = cmp.Or(request.Mode, action.DOM)
	request.Dialect = cmp.Or(request.Dialect, action.AndroidWorld)
	target := *cmp.Or(request.Target, &worker.Target)
	deviceDB := trajectory.NotEvaluated
	if target.Profile.Database != nil && worker.Frontend.HasDatabase() {
		deviceDB = trajectory.Evaluated
	}
	now := time.Now().UTC()
	e := &Episode{
		worker: worker, target: target, request: request, chat: prompt.NewChat(request.Prompt()),
		meta: trajectory.Metadata{
			FormatVersion:      trajectory.FormatVersion,
			EpisodeID:          trajectory.NewID(now),
			TaskSummary:        api.TaskSummary{ID: request.TaskID},
			EnvID:              target.Profile.EnvID,
			Device:             worker.Frontend.Name(),
			GroupID:            request.Group,
			Agent:              request.Agent,
			Owner:              request.Owner,
			Labels:             request.Labels,
			Mode:               request.Mode,
			CoordSpace:         request.Space.String(),
			Marks:              request.Picture.Marks && request.Mode.HasScreenshot(),
			Record:             cmp.Or(worker.Record, trajectory.Full),
			Origin:             cmp.Or(worker.Origin, trajectory.FromRun),
			StartedAt:          now,
			DeviceDB:           deviceDB,
			Dialect:            request.Dialect,
			History:            request.History,
			SystemPromptDigest: request.SystemPromptDigest(),
			Variation:          request.Variation,
			AskedLevel:         request.Level,
			InlineTask:         request.Task != nil,
			StepsLeft:          request.StepsLeft,
			ScreenshotQuality:  request.Picture.JPEGQuality,
			ScreenshotMaxSide:  request.Picture.MaxSide,
		},
	}
	if fork := request.Fork; fork != nil {
		e.meta.From = &trajectory.From{EpisodeID: fork.Parent.Metadata.EpisodeID, Step: fork.Step}
	}
	return e
}

func (e *Episode) adopt(session api.Session) {
	e.session = session
	e.meta.TaskSummary, e.meta.Shop = session.Task.TaskSummary, session.Task.Shop
	e.meta.MaxTurns = cmp.Or(e.request.MaxTurns, session.Task.MaxTurns)
	e.turns.stated = e.meta.MaxTurns
	e.situation = hybrid.Situation{
		Primary:     session.Task.PrimaryVerifier(),
		HasDatabase: e.meta.DeviceDB == trajectory.Evaluated,
	}
}

func (e *Episode) start(ctx context.Context, step *trajectory.Step) (err error) {
	defer fault.Recover(&err)
	fork := e.request.Fork
	if fork != nil && fork.Parent.Metadata.EnvID != e.meta.EnvID {
		return refuse("the stored episode is of the profile %q, not of %q", fork.Parent.Metadata.EnvID, e.meta.EnvID)
	}
	session, err := e.target.Backend.Open(ctx, e.request.open(e.meta.EpisodeID))
	if refusal, ok := errors.AsType[*api.StatusError](err); ok && refusal.Refused() {
		return refusal
	} else if err != nil {
		return fault.New(fault.BackendFailed, "opening a session: %w", err)
	}
	e.adopt(session)
	if e.meta.MaxTurns < 1 {
		return fault.New(fault.BackendFailed, "the backend's task has no max_turns")
	}
	if fork != nil && !session.Task.Is(fork.Parent.Task) {
		return mismatch(&trajectory.Difference{Want: fmt.Sprintf("the task %q", fork.Parent.Task.Instruction), Got: "another task of that id"})
	}
	if refusal := e.request.unmet(session.Task); refusal != nil {
		return refusal
	}
	e.expectScreenshots()
	began := time.Now()
	versions, err := e.worker.Frontend.Reset(ctx, e.target.Profile, e.session)
	step.Seconds.Act = time.Since(began).Seconds()
	if err != nil {
		return fault.Of(err, fault.ResetFailed)
	}
	e.fingerprint(versions)

	reading, verdict, err := e.judge(ctx, step, "")
	if err != nil {
		return err
	}
	if verdict != nil {
		return fault.New(fault.ResetFailed, "the task is decided before it starts: %s", firstFailure(step.Verifiers))
	}
	if row, _ := hybrid.Find(reading.State.Verifiers, e.situation.Primary); row.Status != hybrid.InProgress {
		return fault.New(fault.ResetFailed, "%s is %s before the first action", row.VerifierID, row.Status)
	}
	e.meta.StartStateHash = digest(hybrid.Account{Tables: reading.State.Mirror}.Canonical(), string(reading.State.State))
	switch {
	case fork != nil:
		return e.proveStep(*step, nil)
	case e.request.StepsLeft > 0:
		return e.checkExpert(ctx)
	default:
		return nil
	}
}

// open sends a fork's task whole, as its id may mean another task by now, or none.
func (r Request) open(sid string) api.OpenRequest {
	switch {
	case r.Fork != nil:
		return api.OpenRequest{SID: sid, TaskID: r.Fork.Parent.Task.ID, Task: &r.Fork.Parent.Task}
	case r.Task != nil:
		return api.OpenRequest{SID: sid, Definition: r.Task, Variation: r.Variation}
	default:
		return api.OpenRequest{SID: sid, TaskID: r.TaskID, Variation: r.Variation}
	}
}

// unmet refuses a task that is not what the options ask for, as it would be recorded under them.
func (r Request) unmet(task api.Task) *api.StatusError {
	switch ignored := task.Shop.Ignored(r.Variation); {
	case r.Fork != nil:
		return nil
	case ignored != "":
		return api.Unsupported(ignored)
	case r.Level == 0 || r.Level == task.Level:
		return nil
	case task.Level == 0:
		return refuse("level: the task %s has no level; leave it out", task.ID)
	default:
		return refuse("level: the task %s is of level %d, not %d; leave it out", task.ID, task.Level, r.Level)
	}
}

// Summary returns the task that the request would play. A backend tells that only by
// opening a session, which needs no device.
func (r Request) Summary(ctx context.Context, backend Backend) (api.TaskSummary, error) {
	session, err := backend.Open(ctx, r.open("summary-"+trajectory.NewID(time.Now())))
	if err != nil {
		return api.TaskSummary{}, err
	}
	_, _ = backend.CloseSession(ctx, session.SID) // Left open, it expires.
	return session.Task.TaskSummary, nil
}

// fingerprint names everything that could move a verdict.
func (e *Episode) fingerprint(frontend map[string]string) {
	versions := map[string]string{}
	maps.Copy(versions, e.session.Versions)
	maps.Copy(versions, frontend)
	versions["gate"] = hybrid.GateVersion
	versions["profile"] = e.target.Profile.Version()
	e.meta.Versions, e.meta.EnvFingerprint = versions, digest(versions)
}

func digest(parts ...any) string {
	// fmt prints a map in the order of its keys.
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:8])
}

func firstFailure(rows []hybrid.Result) string {
	for _, row := range rows {
		if row.Status == hybrid.Fail && row.VerifierID != hybrid.ValidUI {
			return row.Summary()
		}
	}
	return "no verifier says why"
}

// expectScreenshots tells a front end that can make screenshots as they are served, ahead of time.
func (e *Episode) expectScreenshots() {
	frontend, can := e.worker.Frontend.(interface{ ExpectScreenshots(*action.Picture) })
	switch {
	case can && e.request.Mode.HasScreenshot():
		frontend.ExpectScreenshots(new(e.request.Picture.Source()))
	case can:
		frontend.ExpectScreenshots(nil)
	}
}
