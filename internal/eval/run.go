package eval

import (
	"context"
	"fmt"
	"iter"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// giveUpAfter is how many void episodes in a row retire a front end. A dead phone
// fails fast, and would otherwise take most of the jobs and void them.
const giveUpAfter = 5

// Run plays every job, each on the next free front end, and tells done of each
// episode, one call at a time. It stops early when ctx ends, when done fails, or
// when every front end has been retired.
func Run(ctx context.Context, workers []*rollout.Worker, jobs iter.Seq2[Job, error], done func(Job, trajectory.Metadata) error) error {
	group, ctx := errgroup.WithContext(ctx)
	queue := make(chan Job)
	group.Go(func() error { return feed(ctx, jobs, queue) })

	var oneAtATime sync.Mutex
	report := func(job Job, meta trajectory.Metadata) error {
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		return done(job, meta)
	}
	var retired atomic.Int64
	for _, worker := range workers {
		group.Go(func() error {
			voids := 0
			for job := range queue {
				if ctx.Err() != nil {
					return context.Cause(ctx)
				}
				meta, err := Play(ctx, worker, job)
				if err == nil {
					err = report(job, meta)
				}
				if err != nil {
					return err
				}
				if voids++; meta.Fault == nil {
					voids = 0
				}
				if voids < giveUpAfter {
					continue
				}
				if retired.Add(1) < int64(len(workers)) {
					return nil
				}
				return fmt.Errorf("stopped after %d void episodes in a row on %s; the last: %w", voids, meta.Device, meta.Fault)
			}
			return context.Cause(ctx)
		})
	}
	return group.Wait()
}

func feed(ctx context.Context, jobs iter.Seq2[Job, error], queue chan<- Job) error {
	defer close(queue)
	for job, err := range jobs {
		if err != nil {
			return err
		}
		select {
		case queue <- job:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}
