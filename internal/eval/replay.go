package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// ReplayStatus says what came of replaying one episode.
type ReplayStatus string

// ReplayFailed is an unreadable episode or a fault of the replay, and ReplayEmpty one whose own reset had failed.
const (
	ReplaySame    ReplayStatus = "same"
	ReplayDiffers ReplayStatus = "differs"
	ReplayFailed  ReplayStatus = "failed"
	ReplayEmpty   ReplayStatus = "empty"
)

// Replayed is the result for one stored episode.
type Replayed struct {
	EpisodeID  string                 `json:"episode_id"`
	TaskID     string                 `json:"task_id,omitempty"`
	Device     string                 `json:"device"`
	Status     ReplayStatus           `json:"status"`
	Difference *trajectory.Difference `json:"difference,omitempty"`
	Error      string                 `json:"error,omitempty"`
}

// Replay starts an environment, and plays each episode under dir again on its next free
// worker. report is called one at a time, and its error stops the rest.
func Replay(ctx context.Context, dir string, options env.Options, report func(Replayed) error) (err error) {
	// Listed first, as the replays may be written to the same folder.
	folders, err := trajectory.List(dir)
	if len(folders) == 0 {
		return fmt.Errorf("%w; name the --out folder of a run", cmp.Or(err, fmt.Errorf("%s holds no episodes", dir)))
	}
	queue := make(chan string, len(folders))
	for _, folder := range folders {
		queue <- folder
	}
	close(queue)
	e, err := env.Start(ctx, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.Close(ctx)) }()
	group, playing := errgroup.WithContext(ctx)
	var reporting sync.Mutex
	for _, worker := range e.Workers() {
		group.Go(func() error {
			var strikes fault.Strikes
			for folder := range queue {
				result, cause := replayOn(playing, worker, folder)
				reporting.Lock()
				err := context.Cause(playing)
				if err == nil {
					err = report(result)
				}
				reporting.Unlock()
				if err != nil {
					return err
				}
				if strikes.Add(cause) {
					return fmt.Errorf("stopped after %d faults in a row on %s; the last: %w", fault.MaxStrikes, result.Device, cause)
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func replayOn(ctx context.Context, worker *rollout.Worker, folder string) (Replayed, *fault.Fault) {
	result := Replayed{EpisodeID: filepath.Base(folder), Device: worker.Frontend.Name(), Status: ReplaySame}
	stored, err := trajectory.Read(folder)
	if err == nil {
		result.TaskID = stored.Metadata.ID
		result.Difference, err = worker.Replay(ctx, stored)
	}
	switch {
	case errors.Is(err, rollout.ErrNoStart):
		result.Status = ReplayEmpty
	case err != nil:
		result.Status, result.Error = ReplayFailed, err.Error()
	case result.Difference != nil:
		result.Status = ReplayDiffers
	}
	cause, _ := errors.AsType[*fault.Fault](err)
	return result, cause
}
