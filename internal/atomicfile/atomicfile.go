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

// Write returns path what fill writes, unless fill fails. A file that is there already
// is an error, unless replace is set.
func Write(path string, replace bool, fill func(io.Writer) error) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file; choose another name", path)
	} else if err == nil && !replace {
		return taken(path)
	}
	name := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text()[:8]+".partial")
	draft, err := create(name)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(name)
	if err := errors.Join(fill(draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if !replace {
		// Another process may have taken the name meanwhile, and a rename would not notice.
		claim, err := create(path)
		if errors.Is(err, fs.ErrExist) {
			return taken(path)
		} else if err != nil {
			return err
		}
		_ = claim.Close() // It is empty, and about to be replaced.
	}
	return os.Rename(name, path)
}

func create(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

func taken(path string) error {
	return fmt.Errorf("%s exists; choose another name, or give --force to replace it", path)
}
