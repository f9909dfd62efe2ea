package settle

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cartproof/cartproof/internal/rollout/fault"
)

const (
	firstBackoff = 250 * time.Microsecond
	maxBackoff   = 200 * time.Millisecond
	firstRepair  = 50 * time.Millisecond
	// Reads that keep failing get this share of the deadline, and at least minReads tries.
	patienceShare = 6
	minReads      = 3
)

// pending is an error that looking again may cure.
type pending struct {
	// ifItLasts is the fault that it becomes.
	ifItLasts  *fault.Fault
	failedRead bool
	// pause is the least time that is worth waiting before the next try.
	pause time.Duration
}

func (p *pending) Error() string { return p.ifItLasts.Message }

// Lag says that the device was read, but has not come to rest.
func Lag(format string, args ...any) error {
	return &pending{ifItLasts: fault.New(fault.NotSettled, format, args...)}
}

// Watch is a Lag that only time can cure, so that the next try need not come
// before the pause is over.
func Watch(pause time.Duration, reason string) error {
	return &pending{ifItLasts: fault.New(fault.NotSettled, "%s", reason), pause: pause}
}

// FailedRead says that a read failed and may be tried again. If reads keep
// failing, the step ends with the given fault.
func FailedRead(code fault.Code, err error) error {
	return &pending{ifItLasts: fault.New(code, "%w", err), failedRead: true}
}

// Poll calls try, with a count from 1, until it returns neither a Lag nor a
// FailedRead. It backs off between tries, and any error that it returns is a
// fault. At the deadline that fault wraps context.DeadlineExceeded.
func Poll(parent context.Context, deadline time.Duration, try func(ctx context.Context, count int) error) error {
	ctx, cancel := context.WithTimeout(parent, deadline)
	defer cancel()
	last := fault.New(fault.NotSettled, "the device or the backend did not answer")
	var backoff time.Duration
	var failingSince time.Time
	for count, failures := 1, 0; ; count++ {
		err := try(ctx, count)
		if err == nil {
			return nil
		}
		// A try that the deadline cut short says less than the one before it.
		if ctx.Err() != nil {
			break
		}
		reason, ok := errors.AsType[*pending](err)
		if !ok {
			return fault.Of(err, fault.Internal)
		}
		last = reason.ifItLasts
		if !reason.failedRead {
			failures = 0
		} else if failures++; failures == 1 {
			failingSince = time.Now()
		} else if failures >= minReads && time.Since(failingSince) > deadline/patienceShare {
			return last
		}
		if !sleep(ctx, max(backoff, reason.pause)) {
			break
		}
		backoff = min(max(2*backoff, firstBackoff), maxBackoff, deadline/20)
	}
	if parent.Err() != nil {
		return fault.Of(fmt.Errorf("the step was cut short: %w", context.Cause(parent)), fault.Interrupted)
	}
	return fault.New(last.Code, "after %v, %w", deadline, deadlineError{last})
}

// Schedule says when a step that does not settle is worth a repair: soon, and then
// ever more rarely. It goes by the clock, as one try takes a millisecond on one
// device and seconds on another. The zero value is ready to use.
type Schedule struct {
	next time.Time
	gap  time.Duration
}

// Due is asked after each try that did not settle.
func (s *Schedule) Due() bool {
	now := time.Now()
	if now.Before(s.next) {
		return false
	}
	first := s.gap == 0
	s.gap = max(2*s.gap, firstRepair)
	s.next = now.Add(s.gap)
	return !first
}

// deadlineError reads as its reason, and is also context.DeadlineExceeded.
type deadlineError struct{ reason *fault.Fault }

func (e deadlineError) Error() string { return e.reason.Message }

func (e deadlineError) Unwrap() []error { return []error{e.reason, context.DeadlineExceeded} }

func sleep(ctx context.Context, d time.Duration) bool {
	if d == 0 {
		return true
	}
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return true
	case <-ctx.Done():
		return false
	}
}
