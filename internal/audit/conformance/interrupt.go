package conformance

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"

	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/settle"
)

// trap keeps the app's requests from getting a reply while it is set.
type trap struct{ set atomic.Pointer[catch] }

type catch struct {
	// applied lets the store act on the request first.
	applied bool
	caught  chan struct{}
	// released ends each caught request with an error.
	released <-chan struct{}
}

func (t *trap) wrap(store http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := t.set.Load()
		if c == nil || r.URL.Path != wire.OperationsPath {
			store.ServeHTTP(w, r)
			return
		}
		if c.applied {
			store.ServeHTTP(httptest.NewRecorder(), r)
		}
		_, _ = io.Copy(io.Discard, r.Body)
		select {
		case c.caught <- struct{}{}:
			<-c.released
		case <-c.released:
		}
		w.WriteHeader(http.StatusServiceUnavailable)
	})
}

// interrupt kills the app in the middle of a request. These episodes are void by
// design, and do not count towards the void rate.
func (s *suite) interrupt(ctx context.Context) error {
	for i, moment := range []string{"before the store has the request", "before the app has the reply"} {
		if err := s.note(ctx, checkDeath, moment, s.device.dieInRequest(ctx, s.selected[0].ID, i == 1)); err != nil {
			return err
		}
	}
	return nil
}

func (s *side) dieInRequest(ctx context.Context, taskID string, applied bool) error {
	episode, err := s.phone.Worker.Reset(ctx, rollout.Request{TaskID: taskID, Variation: classic(), Agent: "script-process-death"})
	if err != nil {
		return err
	}
	defer episode.Abandon(ctx, fault.New(fault.Interrupted, "the check has ended"))
	ctx, cancel := context.WithTimeout(ctx, 2*callTimeout)
	defer cancel()

	shown := *episode.Reply().Observation
	target := max(indexOf(shown, screens.IDPopupDismiss), indexOf(shown, screens.IDNavCart))
	if target < 0 {
		return errors.New("the first screen has nothing to tap")
	}
	x, y := shown.Elements[target].Bounds.Center()
	if err := s.killAfterTap(ctx, x, y, applied); err != nil {
		return err
	}
	if err := s.appliedOnce(ctx, episode.Session().SID); err != nil {
		return err
	}
	_, err = episode.Step(ctx, []byte(`{"action_type": "status", "goal_status": "complete"}`))
	if cause, _ := errors.AsType[*fault.Fault](err); cause == nil || cause.Code != fault.AppStopped {
		return errors.Join(fmt.Errorf("the episode did not end with the fault %s", fault.AppStopped), err)
	}
	return nil
}

func (s *side) killAfterTap(ctx context.Context, x, y int, applied bool) error {
	ctx, release := context.WithCancel(ctx)
	defer release()
	c := &catch{applied: applied, caught: make(chan struct{}), released: ctx.Done()}
	s.trap.set.Store(c)
	defer s.trap.set.Store(nil)
	if _, err := s.phone.Device.Run(ctx, fmt.Sprintf("input tap %d %d", x, y)); err != nil {
		return err
	}
	select {
	case <-c.caught:
		return driver.ForceStop(ctx, s.phone.Device, wire.Package)
	case <-ctx.Done():
		return errors.New("a tap sent no request")
	}
}

// restartApp starts the app unless it is running. It may be needed twice: from API 34,
// Android can kill a process that starts just after a stop, and never say so.
func (s *side) restartApp(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout/4)
	defer cancel()
	if running, err := driver.Running(ctx, s.phone.Device, wire.Package); running || err != nil {
		return err
	}
	return driver.StartApp(ctx, s.phone.Device, wire.Package, wire.Activity, nil)
}

// appliedOnce restarts the app, waits for its outbox to drain, and wants one operation on both sides.
func (s *side) appliedOnce(ctx context.Context, sid string) error {
	var records settle.Records
	err := settle.Poll(ctx, callTimeout, func(ctx context.Context, _ int) (err error) {
		if records, err = s.phone.Worker.Frontend.Records(ctx); err != nil || records.Pending == 0 {
			return err
		}
		if err := s.restartApp(ctx); err != nil {
			return settle.FailedRead(fault.AppStopped, err)
		}
		return settle.Lag("the restarted app has not sent its pending request")
	})
	if err != nil {
		return err
	}
	state, err := s.env.Targets[0].Backend.StateReader(sid)(ctx)
	if err != nil {
		return err
	}
	witnesses := settle.WitnessesOf(s.env.Targets[0].Profile.Database, state, records.Account)
	if state.Revision != 1 || records.Revision != 1 || witnesses.Backend.Canonical() != witnesses.Device.Canonical() {
		return fmt.Errorf("after one tap the store is at revision %d with the requests %q, and the app at %d with %q",
			state.Revision, state.Operations, records.Revision, records.Account.Operations)
	}
	return nil
}
