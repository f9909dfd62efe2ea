package trajectory

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

// roomyWriters is how many episodes of a Crowd hold descriptors of their own.
const roomyWriters = 1000

// Crowd bounds the descriptors of the episodes that are written to one folder at once. A writer takes
// three. Past the first thousand, it takes none between steps: it opens its files for each, and has a
// hard link to one shared lock. The zero Crowd is ready to use, and a nil one bounds nothing.
type Crowd struct {
	mu             sync.Mutex
	roomy, sharing int
	// shared is held while any writer has a link to it.
	shared *flock.Flock
}

// lock marks a writer's folder as being written until it calls unlock, and may set its crowded.
func (c *Crowd) lock(w *Writer) (unlock func()) {
	if c == nil {
		return lockFolder(w.dir)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.roomy >= roomyWriters && c.share(w.dir) {
		w.crowded = true
		return func() {
			_ = os.Remove(filepath.Join(w.dir, sharedLockFile)) // The folder may be gone.
			c.leave(&c.sharing)
		}
	}
	c.roomy++
	own := lockFolder(w.dir)
	return func() { own(); c.leave(&c.roomy) }
}

// share fails on a file system without hard links or locks.
func (c *Crowd) share(dir string) bool {
	if c.shared == nil {
		// With this name, it is known for a leftover once its process is dead.
		c.shared = flock.New(filepath.Join(filepath.Dir(dir), "..lock-"+rand.Text()+".partial"))
	}
	if c.shared.Lock() != nil || os.Link(c.shared.Path(), filepath.Join(dir, sharedLockFile)) != nil {
		return false
	}
	c.sharing++
	return true
}

func (c *Crowd) leave(count *int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if *count--; c.sharing == 0 && c.shared != nil {
		_ = os.Remove(c.shared.Path()) // If it stays, it is a leftover.
		_ = c.shared.Close()           // Nothing was written to it.
		c.shared = nil
	}
}

// appender adds to a file, which it keeps open unless its writer is crowded.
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
	if err := a.open(os.O_CREATE | os.O_EXCL); err != nil || !a.writer.crowded {
		return err
	}
	return a.close()
}

func (a *appender) Write(p []byte) (int, error) {
	if !a.writer.crowded {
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
