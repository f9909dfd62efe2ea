package settle_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/settle"
)

const deadline = 30 * time.Second

// moment is what both witnesses hold at one time.
type moment struct {
	backend, device int64 // the quantity in the cart
	pending         int
	screenBehind    bool
	lookErr         error
	crashes         []string
	restarted       bool
}

// stage plays a function of the fake clock.
type stage struct {
	began   time.Time
	at      func(elapsed time.Duration) moment
	repairs int
}

func (s *stage) now() moment { return s.at(time.Since(s.began)) }

func tables(quantity int64) hybrid.Tables { return hybrid.Tables{"cart": {{"n": quantity}}} }

func (s *stage) Look(context.Context) (settle.Screen, error) {
	revision := s.now().device
	if s.now().screenBehind {
		revision--
	}
	return settle.Screen{Revision: &revision}, s.now().lookErr
}

func (s *stage) Records(context.Context) (settle.Records, error) {
	m := s.now()
	return settle.Records{Account: hybrid.Account{Tables: tables(m.device)}, Pending: m.pending, Revision: m.device, Restarted: m.restarted}, nil
}

func (s *stage) Crashes(context.Context) ([]string, error) { return s.now().crashes, nil }

func (s *stage) Repair(context.Context) { s.repairs++ }

func (s *stage) state(context.Context) (api.BackendState, error) {
	quantity := s.now().backend
	return api.BackendState{Revision: quantity, Mirror: tables(quantity)}, nil
}

func until(end time.Duration, before, after moment) func(time.Duration) moment {
	return func(elapsed time.Duration) moment {
		if elapsed < end {
			return before
		}
		return after
	}
}

func always(m moment) func(time.Duration) moment { return until(0, m, m) }

func TestLagIsNotDisagreement(t *testing.T) {
	agreed, differs := moment{backend: 2, device: 2}, moment{backend: 2, device: 1}
	waiting := moment{backend: 2, device: 1, pending: 1}
	unreadable := moment{lookErr: settle.FailedRead(fault.ScreenUnreadable, errors.New("null root"))}
	for name, c := range map[string]struct {
		outbox bool
		at     func(time.Duration) moment
		status hybrid.Status
		fault  fault.Code
		within time.Duration
	}{
		"at rest":                 {outbox: true, at: always(agreed), status: hybrid.Pass},
		"a slow reply":            {outbox: true, at: until(20*time.Second, waiting, agreed), status: hybrid.Pass, within: 21 * time.Second},
		"a slow screen":           {outbox: true, at: until(time.Second, moment{backend: 2, device: 1, screenBehind: true}, agreed), status: hybrid.Pass, within: 2 * time.Second},
		"a few failed dumps":      {outbox: true, at: until(time.Second, unreadable, agreed), status: hybrid.Pass, within: 2 * time.Second},
		"a settled difference":    {outbox: true, at: always(differs), status: hybrid.Fail},
		"no reply":                {outbox: true, at: always(waiting), fault: fault.NotSettled, within: deadline},
		"no dump":                 {outbox: true, at: always(unreadable), fault: fault.ScreenUnreadable, within: deadline / 5},
		"a crash":                 {outbox: true, at: always(moment{pending: 1, crashes: []string{"java"}}), fault: fault.AppCrashed, within: time.Second},
		"a crash with no screen":  {outbox: true, at: always(moment{lookErr: settle.Lag("the launcher"), crashes: []string{"java"}}), fault: fault.AppCrashed, within: time.Second},
		"a crash that looks fine": {outbox: true, at: always(moment{crashes: []string{"java"}}), fault: fault.AppCrashed},

		"no outbox, late":         {at: until(25*time.Second, differs, agreed), status: hybrid.Pass, within: 26 * time.Second},
		"no outbox, stands still": {at: always(differs), status: hybrid.Fail, within: deadline},
		"no outbox, moved late":   {at: until(28*time.Second, moment{backend: 2}, differs), fault: fault.NotSettled, within: deadline},
		"no outbox, then unread":  {at: until(28*time.Second, differs, unreadable), fault: fault.ScreenUnreadable, within: deadline},
		"no outbox, process lost": {at: always(moment{backend: 2, device: 1, restarted: true}), fault: fault.AppStopped, within: deadline},
		"no outbox, keeps moving": {
			at:    func(elapsed time.Duration) moment { return moment{backend: -1, device: int64(elapsed / time.Second)} },
			fault: fault.NotSettled, within: deadline,
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := &stage{began: time.Now(), at: c.at}
				witnesses := settle.Reader{Backend: s.state, Device: s, Database: &profile.Database{}, Deadline: deadline}
				if c.outbox {
					witnesses.Database.Outbox = "SELECT"
				}
				reading, err := witnesses.Read(t.Context())
				assert.LessOrEqual(t, time.Since(s.began), c.within)
				if c.fault != "" {
					require.Error(t, err)
					assert.Equal(t, c.fault, fault.Of(err, "").Code)
					assert.Nil(t, reading.Database, "a fault must leave nothing to judge")
					return
				}
				require.NoError(t, err)
				assert.Equal(t, c.status, reading.Database.Status)
				assert.Equal(t, c.within > 0, s.repairs > 0)
			})
		})
	}
}

func TestABackendThatMovesDuringTheReadIsReadAgain(t *testing.T) {
	s := &stage{at: always(moment{device: 2})}
	reads := int64(0)
	witnesses := settle.Reader{
		Device: s, Database: &profile.Database{Outbox: "SELECT"}, Deadline: deadline,
		Backend: func(context.Context) (api.BackendState, error) {
			reads++
			return api.BackendState{Revision: min(reads, 2), Mirror: tables(min(reads, 2))}, nil
		},
	}
	reading, err := witnesses.Read(t.Context())
	require.NoError(t, err)
	assert.Equal(t, hybrid.Pass, reading.Database.Status)
	assert.Equal(t, 2, reading.Cost.Tries)
}

// crashingLate is an app that crashes, and damages its database, just after its log has been read.
type crashingLate struct {
	*stage
	logRead chan struct{}
}

func (c crashingLate) Crashes(context.Context) ([]string, error) {
	select {
	case <-c.logRead:
		return []string{"java"}, nil
	default:
		close(c.logRead)
		return nil, nil
	}
}

func (c crashingLate) Records(ctx context.Context) (settle.Records, error) {
	<-c.logRead
	return c.stage.Records(ctx)
}

func TestADifferenceThatACrashLeftIsAFault(t *testing.T) {
	s := &stage{at: always(moment{backend: 2, device: 1})}
	_, err := settle.Reader{
		Backend: s.state, Device: crashingLate{s, make(chan struct{})}, Database: &profile.Database{Outbox: "SELECT"}, Deadline: deadline,
	}.Read(t.Context())
	assert.True(t, fault.Is(err, fault.AppCrashed), err)
}

func TestTheCallersDeadlineIsNeverADisagreement(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &stage{at: always(moment{backend: 2, device: 1})}
		ctx, cancel := context.WithTimeout(t.Context(), deadline-time.Second)
		defer cancel()
		_, err := settle.Reader{Backend: s.state, Device: s, Database: &profile.Database{}, Deadline: deadline}.Read(ctx)
		require.Error(t, err)
		assert.Equal(t, fault.Interrupted, fault.Of(err, "").Code)
	})
}
