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

	"github.com/dustin/go-humanize"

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

// Pruner deletes old episodes from one folder. It is safe for concurrent use.
type Pruner struct {
	dir    string
	limits Limits
	log    *slog.Logger
	wake   chan struct{}

	mu sync.Mutex
	// ended holds the episodes that Run has yet to see.
	ended []stored

	// Only Run uses these.
	kept []stored
	size int64
}

type stored struct {
	id    string
	ended time.Time
	size  int64
}

// New lists the episodes that are in the folder already. Only folders named like episodes are ever deleted.
func New(dir string, limits Limits, log *slog.Logger) (*Pruner, error) {
	p := &Pruner{dir: dir, limits: limits, log: log, wake: make(chan struct{}, 1)}
	if !p.deletes() {
		return p, nil
	}
	for episode, err := range trajectory.Folders(dir) {
		if err != nil {
			return nil, err
		}
		if id := filepath.Base(episode); trajectory.IsID(id) && episode != dir {
			p.ended = append(p.ended, stored{id: id})
		}
	}
	return p, nil
}

func (p *Pruner) deletes() bool { return p.limits.Episodes > 0 || p.limits.Bytes > 0 }

// CheckSpace returns ErrDiskFull when there is too little room to start an episode.
func (p *Pruner) CheckSpace() error {
	free, known := freeSpace(p.dir)
	if known && free < p.limits.MinFree {
		return fmt.Errorf("%w: %s has %d MB free, and new episodes need %d MB; make room, or restart with --keep or --max-disk",
			ErrDiskFull, p.dir, free>>20, p.limits.MinFree>>20)
	}
	return nil
}

// Listen notes the episodes that end.
func (p *Pruner) Listen(event rollout.Event) {
	if !p.deletes() || event.Step != nil {
		return
	}
	p.mu.Lock()
	p.ended = append(p.ended, stored{id: event.Episode.EpisodeID, ended: time.Now()})
	p.mu.Unlock()
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// Run deletes what is past the limits, until ctx ends.
func (p *Pruner) Run(ctx context.Context) {
	for {
		p.measureEnded(ctx)
		var graceOver <-chan time.Time
		if wait := p.trim(ctx); wait > 0 {
			graceOver = time.After(wait)
		}
		select {
		case <-p.wake:
		case <-graceOver:
		case <-ctx.Done():
			return
		}
	}
}

func (p *Pruner) measureEnded(ctx context.Context) {
	p.mu.Lock()
	ended := p.ended
	p.ended = nil
	p.mu.Unlock()
	for _, episode := range ended {
		if p.limits.Bytes > 0 && ctx.Err() == nil {
			episode.size = diskUse(filepath.Join(p.dir, episode.id))
		}
		p.kept, p.size = append(p.kept, episode), p.size+episode.size
	}
}

// trim deletes the oldest episodes past the limits. It returns how long to wait before it
// can delete more, or 0.
func (p *Pruner) trim(ctx context.Context) time.Duration {
	for ctx.Err() == nil && ((p.limits.Episodes > 0 && len(p.kept) > p.limits.Episodes) || (p.limits.Bytes > 0 && p.size > p.limits.Bytes)) {
		oldest := p.kept[0]
		if wait := time.Until(oldest.ended.Add(p.limits.Grace)); wait > 0 {
			return wait
		}
		if err := p.remove(oldest.id); err != nil && !errors.Is(err, os.ErrNotExist) {
			p.log.Warn("cannot delete an old episode", "error", err)
		}
		p.kept, p.size = p.kept[1:], p.size-oldest.size
	}
	return 0
}

func (p *Pruner) remove(id string) error {
	dir, hidden := filepath.Join(p.dir, id), filepath.Join(p.dir, "."+id)
	if trajectory.IsBeingWritten(dir) {
		return nil // Another process is running it.
	}
	// Hidden first, so that no reader finds half an episode.
	if err := os.Rename(dir, hidden); err != nil {
		return err
	}
	return os.RemoveAll(hidden)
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

// ParseSize reads a limit for Limits.Bytes. It refuses a tiny one, as a "50" whose unit
// was forgotten would delete everything.
func ParseSize(text string) (int64, error) {
	size, err := humanize.ParseBytes(text)
	if err != nil || int64(size) < humanize.MByte {
		return 0, fmt.Errorf("%q must be a size of 1MB or more, with its unit, such as 50GB", text)
	}
	return int64(size), nil
}
