package devicedb

import (
	"context"
	"time"

	"github.com/cartproof/cartproof/adb"
)

// Plan is the first round trip of the next snapshot, which is usually the only one. It is for a caller
// who has a program on the device, and can send the script along with a request of its own.
type Plan struct {
	// Under and Setup make the shell that Script needs, as in [adb.Device.NewSession].
	Under, Setup []string
	// Script only reads, so it does no harm if its output is never used.
	Script string

	made time.Time
}

// Plan returns the next snapshot's plan, in place of any earlier one, or nil if no snapshot can be taken.
func (s *Source) Plan() *Plan {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	if s.invalid != nil || s.engine == nil {
		return nil
	}
	r := &s.replica
	s.plan = &Plan{Under: r.ways[r.way].under, Setup: r.setup(), Script: r.opening().command(), made: time.Now()}
	return s.plan
}

// SnapshotFrom returns a state that the database had at some moment since the plan's script began, given what that
// printed. The output is checked as any other is. If it proves nothing, or if there has been another plan,
// a snapshot or a Forget since, the Source asks the device itself.
func (s *Source) SnapshotFrom(ctx context.Context, plan *Plan, out adb.Output) (*Snapshot, error) {
	return s.snapshot(ctx, &plannedReply{plan, out})
}

type plannedReply struct {
	plan *Plan
	out  adb.Output
}

// begin returns the reply to an attempt's opening script, and a time before that was sent.
func (r *replica) begin(ctx context.Context, planned *plannedReply) (rep reply, sent time.Time, err error) {
	if planned == nil {
		sent = time.Now()
		rep, err = r.run(ctx, r.opening())
		return rep, sent, err
	}
	r.stats.Bytes += int64(len(planned.out.Stdout) + len(planned.out.Stderr))
	sections, err := parseReply(planned.out.Stdout, r.mark)
	return reply{sections, planned.out.Stderr}, planned.plan.made, err
}
