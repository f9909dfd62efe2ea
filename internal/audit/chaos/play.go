package chaos

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/audit"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/server/fleet"
)

// patience bounds a lease, and the wait for a phone to come out of quarantine.
const patience = 2 * time.Minute

// episode is all that was seen of one episode.
type episode struct {
	attempt agents.Attempt
	session api.Session
	meta    trajectory.Metadata
	// steps begin with the reset.
	steps []step
	// storm is nil in a rehearsal.
	storm  *storm
	struck []dealt
	ended  chan struct{}
	// sent is what the phone had been sent when the last step ended.
	sent injected
}

type step struct {
	trajectory.Step
	injected injected
}

// injected is the phone's own count of input, which owes nothing to the bridge.
type injected struct{ touches, keys int }

// operations counts the requests that the store had when the step had settled.
func (s step) operations() int { return len(s.Witnesses.Backend.Operations) }

// rehearse plays a scene with no fault. It must get the verdict that it has earned.
func (l *lane) rehearse(ctx context.Context, s *scene) (err error) {
	if s.rehearsal, err = l.perform(ctx, s, nil); err != nil {
		return err
	}
	if trial := audit.Judge(s.agent, &s.rehearsal.attempt, s.task, s.rehearsal.meta); trial.Failed() {
		return fmt.Errorf("with no fault, on %s: %s", l.name, trial)
	}
	return nil
}

func (l *lane) play(ctx context.Context, s *scene, blows []blow) (*episode, error) {
	weather := newStorm(ctx, l, blows)
	e, err := l.perform(ctx, s, weather)
	weather.end()
	weather.running.Wait()
	return e, errors.Join(err, l.relay.failure())
}

func (l *lane) perform(ctx context.Context, s *scene, weather *storm) (*episode, error) {
	e := &episode{attempt: s.attempt, storm: weather, ended: make(chan struct{})}
	l.episode = e
	request := fleet.ResetRequest{N: 1, TTL: patience, Wait: patience, Request: rollout.Request{TaskID: s.task.ID, Agent: s.agent.Name, MaxTurns: s.attempt.MaxTurns}}
	if weather != nil && slices.ContainsFunc(weather.waiting, func(b blow) bool { return b.Name == silentTrainer }) {
		request.TTL = shortLease
	}
	defer context.AfterFunc(ctx, func() { l.fleet.ReleaseAll("") })()
	started, err := l.fleet.Reset(ctx, request)
	if err == nil {
		l.drive(ctx, e, started[0])
	}
	switch _, void := errors.AsType[*fault.Fault](err); {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, fleet.ErrBusy):
		return nil, fmt.Errorf("%s never recovered from a fault: %w", l.name, l.fleet.Devices()[0].LastFault)
	case err != nil && !void:
		return nil, fmt.Errorf("%s: %w", l.name, err)
	default:
		return e, nil
	}
}

// drive returns once the episode has ended and its phone is free.
func (l *lane) drive(ctx context.Context, e *episode, start fleet.Episode) {
	id, reply := start.Metadata.EpisodeID, start.Reply
	defer func() { _, _ = l.fleet.Release(id) }() // Mostly there is nothing left to release.
	// The rig's own Env is the one through which a cheater finds the phone.
	agent, err := e.attempt.New(l.run.env)(rollout.Privileged{Task: e.session.Task, Session: e.session, Worker: l.phone.Worker})
	for number := 1; err == nil && !reply.Done; number++ {
		var chosen []byte
		if chosen, err = agent.Act(ctx, *reply.Observation); err != nil {
			return
		}
		if e.storm != nil && !e.storm.begin(number) {
			<-e.ended
			return
		}
		reply, err = l.fleet.Step(id, chosen, nil)
	}
}

// acquired comes between the fleet's lending the phone and the reset.
func (l *lane) acquired() {
	if weather := l.episode.storm; weather != nil {
		if wrap := l.run.WrapFrontend; wrap != nil {
			l.worker.Frontend = wrap(l.worker.Frontend)
		}
		l.storm.Store(weather)
		weather.begin(0)
	}
}

// listen hears of an episode's end before the fleet can probe its phone.
func (l *lane) listen(event rollout.Event) {
	e := l.episode
	e.meta = event.Episode
	if event.Step != nil {
		touches, keys := l.phone.Sim.Injected()
		e.steps = append(e.steps, step{*event.Step, injected{touches - e.sent.touches, keys - e.sent.keys}})
		e.sent, e.session = injected{touches, keys}, l.session
		return
	}
	if e.storm != nil {
		e.struck = e.storm.end()
		l.storm.Store(nil)
		l.worker.Frontend = frontend{l.bridge, l}
	}
	close(e.ended)
}

// keep returns the folder of an episode's trajectory, which it writes if need be.
func (l *lane) keep(ctx context.Context, e *episode) (string, error) {
	if l.run.Out != "" {
		return filepath.Join(l.run.Out, e.meta.EpisodeID), nil
	}
	writer, err := trajectory.Create(l.run.KeepIn, e.meta, trajectory.Start{Task: e.session.Task, Step: e.steps[0].Step})
	if err != nil {
		return "", err
	}
	for _, s := range e.steps[1:] {
		err = errors.Join(err, writer.Append(s.Step))
	}
	closed, _ := l.backend.CloseSession(ctx, e.meta.EpisodeID) // A session that never opened has no evidence.
	return filepath.Join(l.run.KeepIn, e.meta.EpisodeID), errors.Join(err, writer.Finish(e.meta, closed.Evidence))
}
