// Package index searches a folder of trajectories. It reads the folder only once
// somebody asks, newest first, and forgets it when nobody has asked for a while:
// a server that is not watched pays nothing for it.
package index

import (
	"context"
	"errors"
	"io/fs"
	"sync"
	"syscall"
	"time"

	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

const (
	// forgetAfter is how long the index outlives the last search.
	forgetAfter = 10 * time.Minute
	// The folder is listed again after rescanRest times as long as that last took,
	// and at most once in rescanEvery.
	rescanEvery = 2 * time.Second
	rescanRest  = 50
)

// Index is safe for concurrent use.
type Index struct {
	folder  Folder
	live    func() []trajectory.Metadata
	ctx     context.Context
	stop    context.CancelFunc
	working sync.WaitGroup

	mu sync.Mutex
	// table is nil while nobody is looking.
	table *table
	asked time.Time

	// The inbox has a lock of its own, so that no step waits for a search.
	inboxMu sync.Mutex
	inbox   []trajectory.Metadata
	wanted  bool
}

// New reads nothing yet. live returns the episodes that are running.
func New(folder Folder, live func() []trajectory.Metadata) *Index {
	x := &Index{folder: folder, live: live}
	x.ctx, x.stop = context.WithCancel(context.Background())
	return x
}

// Close stops the reading.
func (x *Index) Close() {
	x.mu.Lock()
	x.stop()
	x.mu.Unlock()
	x.working.Wait()
}

// Ended tells of an episode's end sooner than the folder would. It does not block.
func (x *Index) Ended(meta trajectory.Metadata) {
	x.inboxMu.Lock()
	defer x.inboxMu.Unlock()
	if x.wanted {
		x.inbox = append(x.inbox, meta)
	}
}

// Search answers at once, from what has been read so far.
func (x *Index) Search(q Query) Page {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.asked = time.Now()
	if x.table == nil {
		x.table = newTable()
		if x.ctx.Err() == nil {
			x.working.Go(x.follow)
		}
	}
	t := x.table
	x.emptyInbox()
	for _, meta := range x.live() {
		t.put(meta.EpisodeID, meta)
	}
	page := q.run(t.episodes())
	page.Unread, page.Reading, page.Unreadable = t.unread, !t.read, len(t.problems)
	if len(t.problems) > 0 {
		page.Problem = t.problems[0].Error()
	}
	return page
}

// emptyInbox needs x.mu. The inbox fills only while there is a table.
func (x *Index) emptyInbox() {
	x.inboxMu.Lock()
	ended := x.inbox
	x.inbox, x.wanted = nil, x.table != nil
	x.inboxMu.Unlock()
	if x.table != nil {
		for _, meta := range ended {
			x.table.put(meta.EpisodeID, meta)
		}
	}
}

// follow keeps the table up with the folder, which other processes may write to
// and delete from, until nobody is looking.
func (x *Index) follow() {
	for {
		rest := max(rescanEvery, rescanRest*x.scan())
		select {
		case <-x.ctx.Done():
			return
		case <-time.After(rest):
		}
		if x.forgetIfUnused() {
			return
		}
	}
}

func (x *Index) forgetIfUnused() bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	if time.Since(x.asked) > forgetAfter {
		x.table = nil
	}
	x.emptyInbox()
	return x.table == nil
}

func (x *Index) edit(change func(*table)) {
	x.mu.Lock()
	defer x.mu.Unlock()
	change(x.table)
}

// scan reads what is new in the folder, and says how long listing it took.
func (x *Index) scan() time.Duration {
	// Counted first, so that an episode which starts during the listing is not taken for gone.
	x.edit(func(t *table) { t.scan++ })
	began := time.Now()
	names, err := x.folder.names()
	took := time.Since(began)
	var problems []error
	if err != nil {
		problems = append(problems, err)
	}
	x.edit(func(t *table) { names = t.stale(names) })
	for i, name := range names {
		if x.ctx.Err() != nil {
			break
		}
		path, _ := x.folder.Path(name)
		switch meta, err := trajectory.ReadMetadata(path); {
		case err == nil:
			x.edit(func(t *table) { t.put(name, meta); t.unread = len(names) - i - 1 })
		case !IsAbsent(err):
			problems = append(problems, err)
		}
	}
	x.edit(func(t *table) { t.unread, t.read, t.problems = 0, true, problems })
	return took
}

// IsAbsent reports whether a read failed because there is no episode there.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
