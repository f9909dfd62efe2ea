// Package retention keeps a folder of trajectories and its ledger within the limits that
// their user set, and says when the disk is too full for another episode. It goes by what
// is in the folder, so servers that share one bound it together, and a restart changes nothing.
package retention

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

const (
	// DefaultGrace lets a trainer that lost the last reply still ask for it again.
	DefaultGrace = time.Minute

	// Passes come six times in a grace, within these bounds. A large folder gets fewer, so
	// that they take a twentieth of the time.
	minPause, maxPause, longPause = 100 * time.Millisecond, 10 * time.Second, 2 * time.Minute
	// explainTimeout is how long a refusal waits to learn what fills the disk.
	explainTimeout = 500 * time.Millisecond
	// startRoom is what a server needs to open its files.
	startRoom = 1 << 20
	// sessionSize is what Limits.Bytes counts for a session in the ledger.
	sessionSize = 4096
)

// Limits that are zero do not apply.
type Limits struct {
	// Episodes and Bytes bound the served episodes that have ended. The first to end go first.
	Episodes int
	Bytes    int64
	// Grace is how long after its end an episode is kept whatever the limits.
	Grace time.Duration
	// MinFree is the free space below which new episodes are refused.
	MinFree int64
}

func (l Limits) deletes() bool { return l.Episodes > 0 || l.Bytes > 0 }

func (l Limits) exceeded(episodes int, bytes int64) bool {
	return (l.Episodes > 0 && episodes > l.Episodes) || (l.Bytes > 0 && bytes+int64(episodes)*sessionSize > l.Bytes)
}

func (l Limits) pauseAfter(passBegan time.Time) time.Duration {
	return max(minPause, min(l.Grace/6, maxPause), min(20*time.Since(passBegan), longPause))
}

// Pruner deletes old episodes from one folder. CheckSpace and Room are safe for concurrent use.
type Pruner struct {
	dir    string
	limits Limits
	log    *slog.Logger
	// explanation says what fills the disk, while it is full. A channel that is sent
	// to asks is closed after the next pass.
	explanation atomic.Pointer[string]
	asks        chan chan struct{}

	// ended has, by name, the episodes that have ended, so that each is read once.
	ended map[string]stored
	// deleted has the episodes whose sessions may still be in the ledger.
	deleted map[string]bool
}

// New makes a pruner for the folder dir.
func New(dir string, limits Limits, log *slog.Logger) *Pruner {
	return &Pruner{dir: dir, limits: limits, log: log, asks: make(chan chan struct{}), deleted: map[string]bool{}}
}

// CheckSpace returns ErrDiskFull, with what fills the disk, when there is too little room to start an episode.
func (p *Pruner) CheckSpace() error {
	err := CheckDisk(p.dir, p.limits.MinFree)
	if err == nil {
		return nil
	}
	if p.explanation.Load() == nil {
		p.awaitPass()
	}
	if explanation := p.explanation.Load(); explanation != nil {
		return fmt.Errorf("%w; %s", err, *explanation)
	}
	return fmt.Errorf("%w; what fills it is being measured", err)
}

func (p *Pruner) awaitPass() {
	done := make(chan struct{})
	select {
	case p.asks <- done:
	default:
		return // A pass is going on, and may be a long one.
	}
	select {
	case <-done:
	case <-time.After(explainTimeout):
	}
}

// MakeRoom applies the limits at once if the disk is full. It comes before Run, and before
// anything is written. If a server could not even start, it waits for the grace to end.
func (p *Pruner) MakeRoom(ctx context.Context) {
	if CheckDisk(p.dir, p.limits.MinFree) == nil {
		return
	}
	p.sweep()
	if !p.limits.deletes() {
		return
	}
	if found := p.trim(ctx); found != nil && p.limits.exceeded(len(found.served), found.servedSize) && CheckDisk(p.dir, startRoom) != nil {
		p.log.Warn("the disk is full; waiting until old episodes may be deleted", "grace", p.limits.Grace)
		select {
		case <-time.After(p.limits.Grace):
			p.trim(ctx)
		case <-ctx.Done():
		}
	}
}

// Run deletes what is past the limits, until ctx ends.
func (p *Pruner) Run(ctx context.Context) {
	asked := make(chan struct{})
	for nextSweep := time.Now(); ; {
		began := time.Now()
		if !began.Before(nextSweep) {
			p.sweep()
			nextSweep = began.Add(longPause)
		}
		p.pass(ctx)
		close(asked)
		select {
		case asked = <-p.asks:
		case <-time.After(p.limits.pauseAfter(began)):
			asked = make(chan struct{})
		case <-ctx.Done():
			return
		}
	}
}

func (p *Pruner) pass(ctx context.Context) {
	var found *survey
	if p.limits.deletes() || CheckDisk(p.dir, p.limits.MinFree) != nil {
		found = p.trim(ctx)
	}
	if found == nil {
		p.ended = nil
	} else if p.limits.deletes() {
		p.pruneLedger(ctx)
	}
	if found != nil && CheckDisk(p.dir, p.limits.MinFree) != nil {
		p.explanation.Store(new(p.explain(found)))
	} else {
		p.explanation.Store(nil)
	}
}

// trim deletes the episodes that are past the limits and their grace. It returns what is
// left, or nil if the folder cannot be listed.
func (p *Pruner) trim(ctx context.Context) *survey {
	found, err := p.survey(ctx)
	if err != nil {
		p.warn(ctx, "cannot look for old episodes", err)
		return nil
	}
	var gone []string
	var freed int64
	for ctx.Err() == nil && p.limits.exceeded(len(found.served), found.servedSize) && time.Since(found.served[0].ended) >= p.limits.Grace {
		oldest := found.served[0]
		found.served, found.servedSize = found.served[1:], found.servedSize-oldest.size
		switch err := trajectory.Remove(filepath.Join(p.dir, oldest.name)); {
		case err == nil:
			gone, freed, p.deleted[oldest.name] = append(gone, oldest.name), freed+oldest.size, true
			delete(p.ended, oldest.name)
		case !errors.Is(err, fs.ErrNotExist): // Or else another server was first.
			p.warn(ctx, "cannot delete an old episode", err)
		}
	}
	if len(gone) > 0 {
		p.log.Info("deleted old episodes", "count", len(gone), "first", gone[0], "last", gone[len(gone)-1], "size", sizeText(freed))
	}
	return found
}

// sweep deletes what killed processes left half made or half deleted, whatever the limits.
func (p *Pruner) sweep() {
	folder, err := os.Open(p.dir)
	if err != nil {
		return // The next write says why.
	}
	defer folder.Close()
	for err == nil {
		var names []string
		names, err = folder.Readdirnames(1024)
		for _, name := range names {
			if path := filepath.Join(p.dir, name); trajectory.IsLeftOver(path) && os.RemoveAll(path) == nil {
				p.log.Info("deleted what a killed process left", "name", name)
			}
		}
	}
}

func (p *Pruner) warn(ctx context.Context, what string, err error) {
	if err != nil && ctx.Err() == nil {
		p.log.Warn(what, "error", err)
	}
}
