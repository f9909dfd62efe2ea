// Package retention keeps a folder of trajectories within the limits that its user
// set, and says when the disk is too full for another episode. With no limit it
// deletes nothing.
package retention

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

const (
	// DefaultMinFree leaves room for the episodes that are running to be recorded.
	DefaultMinFree = 256 << 20
	// DefaultGrace lets a trainer that lost the last reply still ask for it again.
	DefaultGrace = time.Minute

	// blockSize is what a file or a folder takes at least, on common file systems.
	blockSize = 4096
)

// ErrDiskFull refuses a new episode.
var ErrDiskFull = errors.New("the disk is full")

// Limits that are zero do not apply.
type Limits struct {
	// Episodes and Bytes bound the episodes that have ended. The oldest go first.
	Episodes int
	Bytes    int64
	// Grace is how long after its end an episode is kept whatever the limits.
	Grace time.Duration
	// MinFree is the free space below which new episodes are refused.
	MinFree int64
}

// Keeper watches one folder. It is safe for concurrent use.
type Keeper struct {
	dir    string
	limits Limits
	log    *slog.Logger
	wake   chan struct{}

	mu    sync.Mutex
	fresh []stored

	// Only Run uses these.
	kept []stored
	size int64
}

type stored struct {
	id    string
	ended time.Time
	size  int64
}

// New takes stock of the folder. Only folders named like episodes are ever deleted.
func New(dir string, limits Limits, log *slog.Logger) (*Keeper, error) {
	k := &Keeper{dir: dir, limits: limits, log: log, wake: make(chan struct{}, 1)}
	if !k.deletes() {
		return k, nil
	}
	dirs, err := trajectory.List(dir)
	for _, episode := range dirs {
		if id := filepath.Base(episode); trajectory.IsID(id) && episode != dir {
			k.fresh = append(k.fresh, stored{id: id})
		}
	}
	return k, err
}

func (k *Keeper) deletes() bool { return k.limits.Episodes > 0 || k.limits.Bytes > 0 }

// Admit returns ErrDiskFull when there is too little room to start an episode.
func (k *Keeper) Admit() error {
	free, known := freeSpace(k.dir)
	if known && free < k.limits.MinFree {
		return fmt.Errorf("%w: %s has %d MB free, and new episodes need %d MB; make room, or restart with --keep or --max-disk",
			ErrDiskFull, k.dir, free>>20, k.limits.MinFree>>20)
	}
	return nil
}

// Listen notes the episodes that end.
func (k *Keeper) Listen(event rollout.Event) {
	if !k.deletes() || event.Step != nil {
		return
	}
	k.mu.Lock()
	k.fresh = append(k.fresh, stored{id: event.Episode.EpisodeID, ended: time.Now()})
	k.mu.Unlock()
	select {
	case k.wake <- struct{}{}:
	default:
	}
}

// Run deletes what is past the limits, until ctx ends.
func (k *Keeper) Run(ctx context.Context) {
	for {
		k.weighFresh(ctx)
		var graceOver <-chan time.Time
		if wait := k.trim(ctx); wait > 0 {
			graceOver = time.After(wait)
		}
		select {
		case <-k.wake:
		case <-graceOver:
		case <-ctx.Done():
			return
		}
	}
}

func (k *Keeper) weighFresh(ctx context.Context) {
	k.mu.Lock()
	fresh := k.fresh
	k.fresh = nil
	k.mu.Unlock()
	for _, episode := range fresh {
		if k.limits.Bytes > 0 && ctx.Err() == nil {
			episode.size = diskUse(filepath.Join(k.dir, episode.id))
		}
		k.kept, k.size = append(k.kept, episode), k.size+episode.size
	}
}

// trim says how long to wait before it can delete more, or 0.
func (k *Keeper) trim(ctx context.Context) time.Duration {
	for ctx.Err() == nil && ((k.limits.Episodes > 0 && len(k.kept) > k.limits.Episodes) || (k.limits.Bytes > 0 && k.size > k.limits.Bytes)) {
		oldest := k.kept[0]
		if wait := time.Until(oldest.ended.Add(k.limits.Grace)); wait > 0 {
			return wait
		}
		// Hidden first, so that no reader finds half an episode.
		hidden := filepath.Join(k.dir, "."+oldest.id)
		err := os.Rename(filepath.Join(k.dir, oldest.id), hidden)
		if err == nil {
			err = os.RemoveAll(hidden)
		}
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			k.log.Warn("cannot delete an old episode", "error", err)
		}
		k.kept, k.size = k.kept[1:], k.size-oldest.size
	}
	return 0
}

func diskUse(dir string) int64 {
	total := int64(blockSize)
	entries, _ := os.ReadDir(dir) // A folder that is gone takes no room.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			total += (info.Size() + blockSize - 1) / blockSize * blockSize
		}
	}
	return total
}
