package chaos

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/failures"
)

// lastingDeadline is how long a step waits for a failure that will never pass.
const lastingDeadline = 400 * time.Millisecond

// injector injects one episode's failures, each at its step and moment. A moment is the
// beginning or end of a call to the phone or the store; several goroutines report them.
type injector struct {
	ctx       context.Context
	testPhone *testPhone
	phone     *sim.Phone
	// over is closed when the episode has ended; running is what may outlive that.
	over    chan struct{}
	running sync.WaitGroup

	mu           sync.Mutex
	waiting      []scheduledFailure
	active       []activeFailure
	step, moment int
	// deadlineShortened is whether a lasting failure has shortened the deadline.
	deadlineShortened bool
	silent            bool
	delays            failures.Delays
	// scripts and requests count the calls of the phone's shell and of the storefront.
	scripts, requests int
	interceptions     map[side][]*interception
	served            []call
}

// activeFailure is a failure that has been injected, in that step.
type activeFailure struct {
	Failure
	step   int
	struck func() bool
}

type interception struct {
	interceptor interceptor
	left        int
	taken       bool
}

func newInjector(ctx context.Context, tp *testPhone, schedule []scheduledFailure) *injector {
	return &injector{ctx: ctx, testPhone: tp, phone: tp.phone.Sim, waiting: schedule, over: make(chan struct{}), interceptions: map[side][]*interception{}}
}

func (in *injector) unlessOver(work func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	select {
	case <-in.over:
	default:
		work()
	}
}

// begin is called before a step, and reports whether the trainer goes on to take it.
func (in *injector) begin(step int) (goesOn bool) {
	in.unlessOver(func() {
		in.step, in.moment = step, 0
		if slices.ContainsFunc(in.waiting, func(due scheduledFailure) bool { return due.lasting && due.step == step }) {
			in.testPhone.profile.Settle.Deadline, in.deadlineShortened = lastingDeadline, true
		}
		in.injectDue()
		goesOn = !in.silent
	})
	return goesOn
}

// tick marks a moment. It first calls count, if that is set, with the lock held.
func (in *injector) tick(count func()) {
	in.unlessOver(func() {
		if count != nil {
			count()
		}
		in.moment++
		in.injectDue()
	})
}

// injectDue injects the failures whose moment has come, or whose step ended before it.
func (in *injector) injectDue() {
	in.waiting = slices.DeleteFunc(in.waiting, func(due scheduledFailure) bool {
		if due.step > in.step || (due.step == in.step && due.moment > in.moment) {
			return false
		}
		inject := func() { in.active = append(in.active, activeFailure{due.Failure, in.step, due.inject(in, due.rng)}) }
		if due.racing {
			in.after(upTo(time.Millisecond, due.rng), inject)
		} else {
			inject()
		}
		return true
	})
}

// after does work later, with the lock, unless the episode ends first.
func (in *injector) after(delay time.Duration, work func()) {
	in.running.Go(func() {
		in.pause(delay)
		in.unlessOver(work)
	})
}

func (in *injector) pause(delay time.Duration) {
	select {
	case <-time.After(delay):
	case <-in.over:
	}
}

// route returns the interceptor that a call is to take, or nil.
func (in *injector) route(to side) (taken interceptor) {
	in.tick(func() {
		if to == storefront {
			in.requests++
		}
		if i := slices.IndexFunc(in.interceptions[to], func(d *interception) bool { return d.left > 0 }); i >= 0 {
			d := in.interceptions[to][i]
			d.left, d.taken, taken = d.left-1, true, d.interceptor
		}
	})
	return taken
}

// end leaves the phone healthy, and returns the failures that really struck.
func (in *injector) end() (struck []activeFailure) {
	in.unlessOver(func() {
		close(in.over)
		struck = slices.DeleteFunc(in.active, func(d activeFailure) bool { return !d.struck() })
		in.phone.ClearFailures()
		in.testPhone.profile.Settle.Deadline = in.testPhone.deadline
	})
	return struck
}
