package rollout

import (
	"context"
	"fmt"
	"iter"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// voidsPerWorker, times the number of workers, is how many void episodes in a row
// stop a batch. Whatever their cause, the rest would be void too.
const voidsPerWorker = 5

// Batch is a list of jobs for several workers. Its hooks are called one at a time.
type Batch struct {
	Workers []*Worker
	Jobs    iter.Seq2[Job, error]
	// Done is told of each episode. Its error stops the batch.
	Done func(Job, trajectory.Metadata) error
	// Retired, if set, is told of the last episode of a device that keeps faulting. Such
	// a device fails fast, and would otherwise take most of the jobs and void them.
	Retired func(last trajectory.Metadata)
}

// Play plays every job, each on the next free worker. It stops early when ctx ends,
// when Done fails, when every device is retired, or when every episode is void.
func (b Batch) Play(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	queue := make(chan Job)
	group.Go(func() error { return feed(ctx, b.Jobs, queue) })
	running := &runningBatch{Batch: b}
	for _, worker := range b.Workers {
		group.Go(func() error {
			var strikes fault.Strikes
			for job := range queue {
				if ctx.Err() != nil {
					break
				}
				meta, err := Play(ctx, worker, job)
				if err != nil {
					return err
				}
				retire := strikes.Add(meta.Fault)
				if err := running.report(job, meta, retire); err != nil || retire {
					return err
				}
			}
			return context.Cause(ctx)
		})
	}
	return group.Wait()
}

type runningBatch struct {
	Batch
	mu                   sync.Mutex
	voidsInARow, retired int
}

func (b *runningBatch) report(job Job, meta trajectory.Metadata, retire bool) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.Done(job, meta); err != nil {
		return err
	}
	b.voidsInARow++
	if meta.Fault == nil {
		b.voidsInARow = 0
	}
	if retire {
		b.retired++
	}
	switch {
	case b.retired == len(b.Workers):
		return fmt.Errorf("stopped after %d void episodes in a row on %s; the last: %w", fault.MaxStrikes, meta.Device, meta.Fault)
	case b.voidsInARow >= voidsPerWorker*len(b.Workers):
		return fmt.Errorf("stopped after %d void episodes in a row; the last: %w", b.voidsInARow, meta.Fault)
	case retire && b.Retired != nil:
		b.Retired(meta)
	}
	return nil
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
