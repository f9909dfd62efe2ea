// Package atomicfile writes a file that appears whole or not at all.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Options say how to write. The zero value makes a new file that anyone may read, and syncs it.
type Options struct {
	// Replace allows a file that is there already. Without it the error is fs.ErrExist.
	Replace bool
	// Private keeps other users from reading the file.
	Private bool
	// NoSync skips the flush to disk. The file then survives a killed process, but perhaps not a power cut.
	NoSync bool
}

// Write stores what fill writes at path, unless fill fails.
func Write(path string, options Options, fill func(io.Writer) error) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file; choose another name", path)
	} else if err == nil && !options.Replace {
		return takenError(path)
	}
	mode := fs.FileMode(0o666)
	if options.Private {
		mode = 0o600
	}
	name := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text()[:8]+".partial")
	draft, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(name)
	err = fill(draft)
	if err == nil && !options.NoSync {
		err = draft.Sync()
	}
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	if !options.Replace {
		// Another process may have taken the name meanwhile. A link notices, and a rename
		// does not, so that is only for file systems without links.
		if err := os.Link(name, path); err == nil {
			return nil
		} else if _, err := os.Lstat(path); err == nil {
			return takenError(path)
		}
	}
	return os.Rename(name, path)
}

type takenError string

func (path takenError) Error() string {
	return string(path) + " exists; choose another name, or give --force to replace it"
}

func (takenError) Unwrap() error { return fs.ErrExist }
