package chaos

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/failures"
)

// lastingDeadline is how long a step waits for a fault that will never pass.
const lastingDeadline = 400 * time.Millisecond

// storm deals one episode's blows. Its moments come from several goroutines.
type storm struct {
	ctx   context.Context
	lane  *lane
	phone *sim.Phone
	// over is closed when the episode has ended; running is what may outlive that.
	over    chan struct{}
	running sync.WaitGroup

	mu           sync.Mutex
	waiting      []blow
	dealt        []dealt
	step, moment int
	// hurried is whether a lasting fault has shortened the deadline.
	hurried bool
	silent  bool
	delays  failures.Delays
	// scripts and requests count the calls of the phone's shell and of the storefront.
	scripts, requests int
	diversions        map[side][]*diversion
	served            []call
}

// dealt is a fault that has been set, in that step.
type dealt struct {
	Fault
	step   int
	struck func() bool
}

type diversion struct {
	detour detour
	left   int
	taken  bool
}

func newStorm(ctx context.Context, l *lane, blows []blow) *storm {
	return &storm{ctx: ctx, lane: l, phone: l.phone.Sim, waiting: blows, over: make(chan struct{}), diversions: map[side][]*diversion{}}
}

func (s *storm) unlessOver(work func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case <-s.over:
	default:
		work()
	}
}

// begin comes before a step, and reports whether the trainer goes on to take it.
func (s *storm) begin(step int) (goesOn bool) {
	s.unlessOver(func() {
		s.step, s.moment = step, 0
		if slices.ContainsFunc(s.waiting, func(b blow) bool { return b.lasting && b.step == step }) {
			s.lane.profile.Settle.Deadline, s.hurried = lastingDeadline, true
		}
		s.dealDue()
		goesOn = !s.silent
	})
	return goesOn
}

// tick is the beginning or the end of a call. It first does any counting.
func (s *storm) tick(count func()) {
	s.unlessOver(func() {
		if count != nil {
			count()
		}
		s.moment++
		s.dealDue()
	})
}

// dealDue includes the blows whose step had too few moments.
func (s *storm) dealDue() {
	s.waiting = slices.DeleteFunc(s.waiting, func(b blow) bool {
		if b.step > s.step || (b.step == s.step && b.moment > s.moment) {
			return false
		}
		deal := func() { s.dealt = append(s.dealt, dealt{b.Fault, s.step, b.strike(s, b.dice)}) }
		if b.racing {
			s.after(upTo(time.Millisecond, b.dice), deal)
		} else {
			deal()
		}
		return true
	})
}

// after does work later, with the lock, unless the episode ends first.
func (s *storm) after(delay time.Duration, work func()) {
	s.running.Go(func() {
		s.pause(delay)
		s.unlessOver(work)
	})
}

func (s *storm) pause(delay time.Duration) {
	select {
	case <-time.After(delay):
	case <-s.over:
	}
}

// route returns the detour that a call is to take, or nil.
func (s *storm) route(to side) (taken detour) {
	s.tick(func() {
		if to == storefront {
			s.requests++
		}
		if i := slices.IndexFunc(s.diversions[to], func(d *diversion) bool { return d.left > 0 }); i >= 0 {
			d := s.diversions[to][i]
			d.left, d.taken, taken = d.left-1, true, d.detour
		}
	})
	return taken
}

// end leaves the phone healthy, and returns the faults that really struck.
func (s *storm) end() (struck []dealt) {
	s.unlessOver(func() {
		close(s.over)
		struck = slices.DeleteFunc(s.dealt, func(d dealt) bool { return !d.struck() })
		s.phone.ClearFailures()
		s.lane.profile.Settle.Deadline = s.lane.deadline
	})
	return struck
}
