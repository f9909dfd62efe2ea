package trajectory

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

// maxHolding is how many episodes hold descriptors of their own.
const maxHolding = 1000

// DescriptorLimit bounds the descriptors of the episodes that are written to one folder at once. A writer takes
// three. Past the first thousand, it takes none between steps: it opens its files for each, and has a
// hard link to one shared lock. The zero value is ready to use, and a nil one bounds nothing.
type DescriptorLimit struct {
	mu               sync.Mutex
	holding, sharing int
	// shared is held while any writer has a link to it.
	shared *flock.Flock
}

// lock marks a writer's folder as being written until it calls unlock, and may set its reopens.
func (l *DescriptorLimit) lock(w *Writer) (unlock func()) {
	if l == nil {
		return lockFolder(w.dir)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.holding >= maxHolding && l.share(w.dir) {
		w.reopens = true
		return func() {
			_ = os.Remove(filepath.Join(w.dir, sharedLockFile)) // The folder may be gone.
			l.leave(&l.sharing)
		}
	}
	l.holding++
	own := lockFolder(w.dir)
	return func() { own(); l.leave(&l.holding) }
}

// share fails on a file system without hard links or locks.
func (l *DescriptorLimit) share(dir string) bool {
	if l.shared == nil {
		// With this name, it is known for a leftover once its process is dead.
		l.shared = flock.New(filepath.Join(filepath.Dir(dir), "..lock-"+rand.Text()+".partial"))
	}
	if l.shared.Lock() != nil || os.Link(l.shared.Path(), filepath.Join(dir, sharedLockFile)) != nil {
		return false
	}
	l.sharing++
	return true
}

func (l *DescriptorLimit) leave(count *int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if *count--; l.sharing == 0 && l.shared != nil {
		_ = os.Remove(l.shared.Path()) // If it stays, it is a leftover.
		_ = l.shared.Close()           // Nothing was written to it.
		l.shared = nil
	}
}

// appender adds to a file, which it keeps open unless its writer reopens.
type appender struct {
	writer *Writer
	name   string
	file   *os.File
}

func (a *appender) open(flags int) (err error) {
	a.file, err = os.OpenFile(filepath.Join(a.writer.dir, a.name), os.O_WRONLY|os.O_APPEND|flags, fileMode)
	return err
}

func (a *appender) create() error {
	if err := a.open(os.O_CREATE | os.O_EXCL); err != nil || !a.writer.reopens {
		return err
	}
	return a.close()
}

func (a *appender) Write(p []byte) (int, error) {
	if !a.writer.reopens {
		return a.file.Write(p)
	}
	if err := a.open(0); err != nil {
		return 0, err
	}
	n, err := a.file.Write(p)
	return n, errors.Join(err, a.close())
}

func (a *appender) close() error {
	file := a.file
	if a.file = nil; file == nil {
		return nil
	}
	return file.Close()
}
