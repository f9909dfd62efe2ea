// Package index searches a folder of trajectories. It reads the folder only once
// somebody asks, newest first, and forgets it when nobody has asked for a while:
// a server that is not watched spends nothing on it.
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
	// The folder is listed again after rescanFactor times as long as that last took,
	// and at most once in rescanEvery.
	rescanEvery  = 2 * time.Second
	rescanFactor = 50
)

// Index is safe for concurrent use.
type Index struct {
	folder  Folder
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

// New reads nothing yet.
func New(folder Folder) *Index {
	x := &Index{folder: folder}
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

// Update takes in an episode of this process, sooner than a scan would. It does not block.
func (x *Index) Update(meta trajectory.Metadata) {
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
	page := q.run(t.episodes())
	page.Unread, page.Reading, page.Unreadable = t.unread, !t.read, len(t.problems)
	if len(t.problems) > 0 {
		page.Problem = t.problems[0].Error()
	}
	return page
}

// emptyInbox is called with x.mu held. The inbox fills only while there is a table.
func (x *Index) emptyInbox() {
	x.inboxMu.Lock()
	updates := x.inbox
	x.inbox, x.wanted = nil, x.table != nil
	x.inboxMu.Unlock()
	if x.table != nil {
		for _, meta := range updates {
			x.table.put(meta.EpisodeID, meta, true)
		}
	}
}

// follow keeps the table up with the folder, which other processes may write to
// and delete from, until nobody is looking.
func (x *Index) follow() {
	for unused := false; !unused; unused = x.forgetIfUnused() {
		pause := max(rescanEvery, rescanFactor*x.scan())
		select {
		case <-x.ctx.Done():
			return
		case <-time.After(pause):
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

// scan reads what is new in the folder, and returns how long listing it took.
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
			x.add(name, path, meta)
			x.edit(func(t *table) { t.unread = len(names) - i - 1 })
		case !IsAbsent(err):
			problems = append(problems, err)
		}
	}
	x.edit(func(t *table) { t.unread, t.read, t.problems = 0, true, problems })
	return took
}

// add stores an episode. The files have its counts only from its end, so until then its
// steps are read: at each scan while it runs, and once if it was killed.
func (x *Index) add(name, path string, meta trajectory.Metadata) {
	if meta.EndedAt == nil {
		var known bool
		x.edit(func(t *table) { known = t.byName[name] != nil && t.byName[name].State == Void })
		if known && !meta.Running() {
			return
		}
		// If they cannot be read it is still listed, and its page says why.
		if episode, err := trajectory.Read(path); err == nil {
			meta = episode.Metadata
		}
	}
	x.edit(func(t *table) { t.put(name, meta, false) })
}

// IsAbsent reports whether a read failed because there is no episode there.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
