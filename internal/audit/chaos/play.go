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

// waitLimit bounds a lease, and the wait for a phone to come out of quarantine.
const waitLimit = 2 * time.Minute

// episode is all that was seen of one episode.
type episode struct {
	attempt agents.Attempt
	moves   []move
	session api.Session
	meta    trajectory.Metadata
	// steps begin with the reset.
	steps []step
	// injector is nil in a baseline.
	injector *injector
	struck   []activeFailure
	ended    chan struct{}
	// sent is what the phone had been sent when the last step ended.
	sent injected
}

type step struct {
	trajectory.Step
	injected injected
}

// injected is the phone's own count of input, which is independent of the bridge.
type injected struct{ touches, keys int }

// operations counts the requests that the store had when the step had settled.
func (s step) operations() int { return len(s.Witnesses.Backend.Operations) }

// playBaseline plays a scenario with no failure. It must get the verdict that it has earned.
func (tp *testPhone) playBaseline(ctx context.Context, s *scenario) (err error) {
	for range grocerBaselines {
		if s.baseline, err = tp.playEpisode(ctx, s, nil); err != nil {
			return err
		}
		if !tp.run.Grocer || s.baseline.meta.Fault == nil {
			break
		}
	}
	if trial := audit.Judge(s.agent, &s.baseline.attempt, s.task, s.baseline.meta); trial.Failed() {
		return fmt.Errorf("with no fault, on %s: %s", tp.name, trial)
	}
	return nil
}

func (tp *testPhone) play(ctx context.Context, s *scenario, schedule []scheduledFailure) (*episode, error) {
	in := newInjector(ctx, tp, schedule)
	e, err := tp.playEpisode(ctx, s, in)
	in.end()
	in.running.Wait()
	return e, errors.Join(err, tp.relay.startError())
}

func (tp *testPhone) playEpisode(ctx context.Context, s *scenario, in *injector) (*episode, error) {
	e := &episode{attempt: s.attempt, moves: s.moves, injector: in, ended: make(chan struct{})}
	tp.episode = e
	request := fleet.ResetRequest{N: 1, TTL: waitLimit, Wait: waitLimit, Request: rollout.Request{TaskID: s.task.ID, Agent: s.agent.Name, MaxTurns: s.attempt.MaxTurns}}
	if !tp.run.Grocer {
		request.Variation = tp.run.Variation
	}
	if in != nil && slices.ContainsFunc(in.waiting, func(due scheduledFailure) bool { return due.Name == silentTrainer }) {
		request.TTL = shortLease
	}
	defer context.AfterFunc(ctx, func() { tp.fleet.ReleaseAll("") })()
	started, err := tp.fleet.Reset(ctx, request)
	if err == nil {
		tp.drive(ctx, e, started[0])
	}
	switch _, void := errors.AsType[*fault.Fault](err); {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, fleet.ErrBusy):
		return nil, fmt.Errorf("%s never recovered from a fault: %w", tp.name, tp.fleet.Devices()[0].LastFault)
	case err != nil && !void:
		return nil, fmt.Errorf("%s: %w", tp.name, err)
	default:
		return e, nil
	}
}

// drive returns once the episode has ended and its phone is free.
func (tp *testPhone) drive(ctx context.Context, e *episode, start fleet.Episode) {
	id, reply := start.Metadata.EpisodeID, start.Reply
	defer func() { _, _ = tp.fleet.Release(id) }() // Mostly there is nothing left to release.
	agent, err := tp.newAgent(e)
	for number := 1; err == nil && !reply.Done; number++ {
		var chosen []byte
		if chosen, err = agent.Act(ctx, *reply.Observation); err != nil {
			return
		}
		if e.injector != nil && !e.injector.begin(number) {
			<-e.ended
			return
		}
		reply, err = tp.fleet.Step(id, chosen, nil)
	}
}

func (tp *testPhone) newAgent(e *episode) (rollout.Agent, error) {
	if e.moves != nil {
		return tp.shopper(e.moves), nil
	}
	// The environment's own worker is the one through which a cheater finds the phone.
	return e.attempt.New(tp.run.env)(rollout.Privileged{Task: e.session.Task, Session: e.session, Worker: tp.phone.Worker})
}

// acquired is called once the fleet has lent the phone, before the reset.
func (tp *testPhone) acquired() {
	if in := tp.episode.injector; in != nil {
		if wrap := tp.run.WrapFrontend; wrap != nil {
			tp.worker.Frontend = wrap(tp.worker.Frontend)
		}
		tp.injector.Store(in)
		in.begin(0)
	}
}

// listen hears of an episode's end before the fleet can probe its phone.
func (tp *testPhone) listen(event rollout.Event) {
	e := tp.episode
	e.meta = event.Episode
	if event.Step != nil {
		touches, keys := tp.phone.Sim.Injected()
		e.steps = append(e.steps, step{*event.Step, injected{touches - e.sent.touches, keys - e.sent.keys}})
		e.sent, e.session = injected{touches, keys}, tp.session
		return
	}
	if e.injector != nil {
		e.struck = e.injector.end()
		tp.injector.Store(nil)
		tp.worker.Frontend = frontend{tp.bridge, tp}
	}
	tp.profile.Settle.Deadline = tp.deadline
	close(e.ended)
}

// keep returns the folder of an episode's trajectory, which it writes if need be.
func (tp *testPhone) keep(ctx context.Context, e *episode) (string, error) {
	if tp.run.Out != "" {
		return filepath.Join(tp.run.Out, e.meta.EpisodeID), nil
	}
	writer, err := trajectory.Create(tp.run.KeepIn, e.meta, trajectory.Start{Task: e.session.Task, Step: e.steps[0].Step})
	if err != nil {
		return "", err
	}
	for _, s := range e.steps[1:] {
		err = errors.Join(err, writer.Append(s.Step))
	}
	closed, _ := tp.backend.CloseSession(ctx, e.meta.EpisodeID) // A session that never opened has no evidence.
	return filepath.Join(tp.run.KeepIn, e.meta.EpisodeID), errors.Join(err, writer.Finish(e.meta, closed.Evidence))
}
