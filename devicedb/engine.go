package devicedb

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/cartproof/cartproof/internal/tempdir"
)

// engine runs the queries of all the snapshots of one Source or Querier. It keeps one connection on one private
// file and patches in only the pages that differ, so a query after a small commit neither rewrites
// the whole database nor parses the schema and the statement again.
type engine struct {
	users atomic.Int64
	turn  chan struct{}

	file    *os.File
	folder  *tempdir.Dir // where the system cannot delete open files: what is left to remove
	session *session
	loaded  image
	lineage lineage
	writes  uint32
}

// lineage names one copy that one Source made. Within it, the image changes only by commits.
type lineage struct {
	source string
	copies uint64
}

func newEngine() *engine {
	return (&engine{turn: make(chan struct{}, 1)}).retain()
}

func (e *engine) retain() *engine {
	e.users.Add(1)
	return e
}

func (e *engine) release() error {
	if e.users.Add(-1) > 0 {
		return nil
	}
	e.turn <- struct{}{}
	defer func() { <-e.turn }()
	return e.shut()
}

func (e *engine) query(ctx context.Context, snap *Snapshot, sql string, args []any) (Rows, error) {
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
	case <-ctx.Done():
		return Rows{}, ctx.Err()
	}
	if snap.closed.Load() {
		return Rows{}, ErrClosed
	}
	if err := e.load(ctx, snap); err != nil {
		return Rows{}, errors.Join(err, e.shut())
	}
	return e.session.query(ctx, sql, args)
}

func (e *engine) load(ctx context.Context, snap *Snapshot) error {
	im := snap.image
	if e.session != nil && &im.pages[0] == &e.loaded.pages[0] {
		return nil
	}
	related := snap.lineage == e.lineage
	e.lineage = snap.lineage
	if e.session != nil && im.sameLayout(e.loaded) {
		if err := e.patch(im); err != nil || related {
			return err
		}
		// SQLite trusts the schema cookie, but an unrelated database may have the same one.
		if e.session.stillFits(ctx) {
			return nil
		}
	}
	if err := e.shut(); err != nil {
		return err
	}
	return e.open(ctx, im)
}

func (e *engine) open(ctx context.Context, im image) (err error) {
	if e.folder, err = tempdir.New(tempdir.Snapshot); err != nil {
		return fmt.Errorf("queries need a temporary folder; set TMPDIR: %w", err)
	}
	path := filepath.Join(e.folder.Path, "snapshot.db")
	if e.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
		return err
	}
	if err := e.patch(im); err != nil {
		return err
	}
	if e.session, err = openSession(ctx, path); err != nil {
		return err
	}
	// Deleted while open, the app's data does not outlast the process however that ends.
	if e.folder.Remove() == nil {
		e.folder = nil
	}
	return nil
}

// patchBatch is how much is gathered for one write.
const patchBatch = 256 << 10

var patchBuffers = sync.Pool{New: func() any { return new([patchBatch + maxPageSize]byte) }}

// patch makes the file hold im.
func (e *engine) patch(im image) error {
	// A new change counter makes SQLite drop its cached pages, and version 1 makes it look for no log.
	e.writes++
	buffer := patchBuffers.Get().(*[patchBatch + maxPageSize]byte)
	defer patchBuffers.Put(buffer)
	run, runStart := append(buffer[:0], im.pages[0].Value()...), 0
	run[offWriteVersion], run[offReadVersion] = 1, 1
	binary.BigEndian.PutUint32(run[offChangeCounter:], e.writes)
	binary.BigEndian.PutUint32(run[offValidFor:], e.writes)
	binary.BigEndian.PutUint32(run[offPageCount:], uint32(len(im.pages)))
	for i := 1; i <= len(im.pages); i++ {
		differs := i < len(im.pages) && (i >= len(e.loaded.pages) || im.pages[i] != e.loaded.pages[i])
		if len(run) > 0 && (!differs || len(run) >= patchBatch) {
			if _, err := e.file.WriteAt(run, int64(runStart)*int64(im.pageSize)); err != nil {
				return fmt.Errorf("queries need room in the temporary folder: %w", err)
			}
			run = run[:0]
		}
		if differs {
			if len(run) == 0 {
				runStart = i
			}
			run = append(run, im.pages[i].Value()...)
		}
	}
	if len(im.pages) < len(e.loaded.pages) {
		if err := e.file.Truncate(im.size()); err != nil {
			return err
		}
	}
	e.loaded = im
	return nil
}

func (e *engine) shut() (err error) {
	if e.session != nil {
		err = e.session.close()
	}
	if e.file != nil {
		err = errors.Join(err, e.file.Close())
	}
	if e.folder != nil {
		err = errors.Join(err, e.folder.Remove())
	}
	e.session, e.file, e.folder, e.loaded = nil, nil, nil, image{}
	return err
}
