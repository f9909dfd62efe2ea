// Package tempdir makes temporary folders that do not pile up when processes are killed.
// A folder is locked for as long as its process lives, so any other can tell a dead one.
package tempdir

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// Kind says what a folder is for, in its name.
type Kind string

// The kinds. The Python client makes one more, "python", by the same rules.
const (
	Phone       Kind = "phone"
	Ledger      Kind = "ledger"
	Chromium    Kind = "chromium"
	Chaos       Kind = "chaos"
	Robolectric Kind = "robolectric"
	Snapshot    Kind = "snapshot"
)

const ourNames = `^cartproof-(phone|ledger|chromium|chaos|robolectric|snapshot|python)-[a-z0-9_]{8}\.tmp$`

// errLocked means that another process, or another Dir, holds the folder.
var errLocked = errors.New("the folder is in use")

// Dir is a folder that only this user can enter. It is safe for concurrent use.
type Dir struct {
	Path string

	mu   sync.Mutex
	lock *os.File // nil where the system cannot lock a folder
}

// New makes a folder in the system's temporary folder.
func New(kind Kind) (*Dir, error) {
	for {
		d := &Dir{Path: filepath.Join(os.TempDir(), fmt.Sprintf("cartproof-%s-%s.tmp", kind, strings.ToLower(rand.Text()[:8])))}
		switch err := d.create(); {
		case err == nil:
			return d, nil
		case !errors.Is(err, errLocked):
			return nil, err
		}
	}
}

// create returns errLocked if a sweep took the folder between its making and its locking.
func (d *Dir) create() error {
	if err := os.MkdirAll(filepath.Dir(d.Path), 0o700); err != nil {
		return err
	}
	if err := os.Mkdir(d.Path, 0o700); err != nil {
		return err
	}
	held, err := lock(d.Path)
	switch {
	case errors.Is(err, errLocked), errors.Is(err, fs.ErrNotExist):
		return errLocked
	case err != nil && !errors.Is(err, errors.ErrUnsupported):
		return errors.Join(err, os.Remove(d.Path))
	}
	d.unlock()
	d.lock = held
	return nil
}

// Restore makes the folder again, empty, if something has deleted it. It refuses
// anything else that has taken the name, which may be another user's.
func (d *Dir) Restore() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.isThere() {
		return nil
	}
	return d.create()
}

func (d *Dir) isThere() bool {
	if d.lock != nil {
		return isAt(d.lock, d.Path)
	}
	_, err := os.Lstat(d.Path)
	return err == nil
}

func isAt(folder *os.File, path string) bool {
	held, heldErr := folder.Stat()
	found, foundErr := os.Lstat(path)
	return heldErr == nil && foundErr == nil && os.SameFile(held, found)
}

// Remove deletes the folder and all that is in it.
func (d *Dir) Remove() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	defer d.unlock()
	return os.RemoveAll(d.Path)
}

func (d *Dir) unlock() {
	if d.lock != nil {
		d.lock.Close()
		d.lock = nil
	}
}

// Sweep deletes the folders that this user's dead processes left. It follows no link.
// What it cannot delete is left for the next sweep.
func Sweep() {
	ours := regexp.MustCompile(ourNames)
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if !ours.MatchString(entry.Name()) {
			continue
		}
		path := filepath.Join(os.TempDir(), entry.Name())
		if held, err := lock(path); err == nil {
			_ = (&Dir{Path: path, lock: held}).Remove()
		}
	}
}
