package retention

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// stored is one episode's folder, or one session in the ledger.
type stored struct {
	name string
	// ended is zero while it runs, and if it cannot be read.
	ended  time.Time
	size   int64
	served bool
}

// survey is what a folder holds at one moment.
type survey struct {
	// served has the episodes that the limits apply to, in the order of their ends.
	served     []stored
	servedSize int64
	// others are of runs, are running, or cannot be read and so may be either.
	others    int
	otherSize int64
}

func (p *Pruner) survey(ctx context.Context) (*survey, error) {
	found, ended := &survey{}, make(map[string]stored, len(p.ended))
	for dir, err := range trajectory.Folders(p.dir) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		episode, known := p.ended[filepath.Base(dir)]
		if !known {
			episode = inspect(dir)
		}
		if !episode.ended.IsZero() {
			ended[episode.name] = episode
		}
		if episode.served && trajectory.IsID(episode.name) && dir != p.dir {
			found.served, found.servedSize = append(found.served, episode), found.servedSize+episode.size
		} else {
			found.others, found.otherSize = found.others+1, found.otherSize+episode.size
		}
	}
	p.ended = ended
	sortByEnd(found.served)
	return found, nil
}

func sortByEnd(all []stored) {
	slices.SortStableFunc(all, func(a, b stored) int { return a.ended.Compare(b.ended) })
}

func inspect(dir string) stored {
	episode := stored{name: filepath.Base(dir)}
	// The lock outlasts the metadata's end, while a compact record drops its files.
	if meta, err := trajectory.ReadMetadata(dir); err == nil && !meta.Running() && !trajectory.IsBeingWritten(dir) {
		episode.served, episode.ended = meta.Served(), meta.StartedAt
		if meta.EndedAt != nil {
			episode.ended = *meta.EndedAt
		} else if steps, err := os.Stat(filepath.Join(dir, trajectory.StepsFile)); err == nil {
			episode.ended = steps.ModTime() // Its process was killed.
		}
	}
	episode.size = diskUse(dir)
	return episode
}
