package trajectory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// window is how many names a walk holds. A larger folder is listed again for each window.
const window = 50_000

// aheadPerCore keeps the cores busy beside a long episode, and bounds the memory of a walk.
const aheadPerCore = 4

// Visit is told of one episode's folder, with its summary or why that cannot be read.
type Visit func(dir string, meta Metadata, unreadable error) error

// Walk visits the episodes under out, with their summaries, as Folders lists them.
// It stops at visit's first error.
func Walk(ctx context.Context, out string, visit Visit) error {
	return WalkInParallel(ctx, out, func(dir string, meta Metadata, unreadable error) func() error {
		return func() error { return visit(dir, meta, unreadable) }
	})
}

// WalkInParallel is Walk in two halves. It calls prepare on all cores, at most a few episodes for each
// core ahead, and what that returns one at a time, in order. Nothing runs once it has returned.
func WalkInParallel(ctx context.Context, out string, prepare func(dir string, meta Metadata, unreadable error) (finish func() error)) error {
	type job struct {
		dir    string
		finish chan func() error
	}
	cores := runtime.GOMAXPROCS(0)
	jobs := make(chan job, aheadPerCore*cores)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer close(jobs)
	for range cores {
		workers.Go(func() {
			for job := range jobs {
				if meta, err := ReadMetadata(job.dir); err != nil && IsGone(job.dir) {
					job.finish <- func() error { return nil } // It was deleted after it was listed.
				} else {
					job.finish <- prepare(job.dir, meta, err)
				}
			}
		})
	}
	var pending []job
	finishAllBut := func(most int) error {
		for ; len(pending) > most; pending = pending[1:] {
			if err := context.Cause(ctx); err != nil {
				return err
			}
			if err := (<-pending[0].finish)(); err != nil {
				return err
			}
		}
		return nil
	}
	for dir, unlisted := range Folders(out) {
		if unlisted != nil {
			return cmp.Or(finishAllBut(0), unlisted)
		}
		next := job{dir, make(chan func() error, 1)}
		pending = append(pending, next)
		jobs <- next
		if err := finishAllBut(cap(jobs) - 1); err != nil {
			return err
		}
	}
	return finishAllBut(0)
}

// Folders yields the folders of the episodes under out, oldest first, or out itself if
// it is one. It opens none, and its memory does not grow with their number. A folder is
// an episode's if it is named like one or has a metadata file, and is not hidden.
func Folders(out string) iter.Seq2[string, error] { return folders(out, window) }

func folders(out string, size int) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		if _, err := os.Stat(filepath.Join(out, MetadataFile)); err == nil {
			yield(out, nil)
			return
		}
		for after := ""; ; {
			names, err := namesAfter(out, after, size)
			if err != nil {
				yield("", fmt.Errorf("cannot list trajectories: %w", err))
				return
			}
			for _, name := range names {
				dir := filepath.Join(out, name)
				if (IsID(name) || exists(filepath.Join(dir, MetadataFile))) && !yield(dir, nil) {
					return
				}
			}
			if len(names) < size {
				return
			}
			after = names[size-1]
		}
	}
}

// List collects Folders.
func List(out string) (dirs []string, err error) {
	for dir, err := range Folders(out) {
		if err != nil {
			return nil, err
		}
		dirs = append(dirs, dir)
	}
	return dirs, nil
}

// exists is also true of a path that may not be looked at, so that the read reports why.
func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// namesAfter returns, in order, the first size folders whose names sort after one.
func namesAfter(out, after string, size int) ([]string, error) {
	folder, err := os.Open(out)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	var names []string
	for {
		entries, err := folder.ReadDir(1024)
		for _, entry := range entries {
			if name := entry.Name(); name > after && !strings.HasPrefix(name, ".") && isFolder(out, entry) {
				names = append(names, name)
			}
		}
		if err != nil || len(names) >= 2*size {
			slices.Sort(names)
			names = names[:min(size, len(names))]
		}
		if errors.Is(err, io.EOF) {
			return names, nil
		} else if err != nil {
			return nil, err
		}
	}
}

func isFolder(parent string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	target, err := os.Stat(filepath.Join(parent, entry.Name()))
	return err == nil && target.IsDir()
}
