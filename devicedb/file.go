package devicedb

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cartproof/cartproof/internal/atomicfile"
)

// OpenFile reads a database on this machine, with the -wal or -journal file beside it if there is
// one. It changes none of them and creates nothing beside them.
func OpenFile(path string) (*Snapshot, error) {
	im, err := readSteady(path)
	if err == nil {
		err = im.check()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &Snapshot{Seq: 1, image: im, engine: newEngine()}, nil
}

// localFiles is the content of a database's files.
type localFiles struct{ main, log, journal []byte }

// readSteady reads until the main file is the same before and after the other two, in case a
// program is writing to them.
func readSteady(path string) (image, error) {
	// SQLite keeps the log beside the file that a link points to.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	var last localFiles
	for range maxRetries {
		now, err := readFiles(filesOf(path))
		if err != nil {
			return image{}, err
		}
		if last.main != nil && bytes.Equal(now.main, last.main) && bytes.Equal(now.journal, last.journal) &&
			bytes.HasPrefix(now.log, last.log[:min(len(last.log), logHeaderSize)]) {
			return assemble(last)
		}
		last = now
	}
	return image{}, ErrBusy
}

func readFiles(f files) (content localFiles, err error) {
	if content.main, err = readLimited(f.main); errors.Is(err, fs.ErrNotExist) {
		return content, ErrNotFound
	} else if err != nil {
		return content, err
	}
	if content.log, err = readLimited(f.log); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return content, err
	}
	if content.journal, err = readLimited(f.journal); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return content, err
	}
	return content, nil
}

func readLimited(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%w: %s is not a regular file", ErrUnreadable, filepath.Base(path))
	}
	if err := checkSize(filepath.Base(path), info.Size()); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	return data, nil
}

// assemble returns the state that SQLite would recover from the files.
func assemble(content localFiles) (image, error) {
	pageSize, err := readPageSize(content.main)
	if err != nil {
		return image{}, err
	}
	im := image{pageSize: pageSize}
	im.resize(len(content.main) / pageSize)
	for i := range im.pages {
		im.put(i, content.main[i*pageSize:][:pageSize])
	}
	if len(im.pages) == 0 {
		return image{}, fmt.Errorf("%w: the file is cut short within its first page", ErrCorrupt)
	}
	if header, ok := parseLogHeader(content.log); ok {
		_, err := cursor{header: header}.scan(content.log[logHeaderSize:]).applyTo(&im, nil)
		return im, err
	}
	im, err = rollBack(im, content.journal)
	if why := moved(""); errors.As(err, &why) {
		return image{}, fmt.Errorf("%w: %w", ErrBusy, why)
	}
	return im, err
}

// Save writes the database to path, readable by its owner only. An older file there is replaced
// only once the new one is whole, and its -wal, -shm and -journal files are removed, because SQLite
// would apply them to the new one.
func (s *Snapshot) Save(path string) error {
	err := atomicfile.Write(path, atomicfile.Options{Replace: true, Private: true}, func(file io.Writer) error {
		_, err := s.WriteTo(file)
		return err
	})
	if err != nil {
		return err
	}
	old := filesOf(path)
	for _, name := range []string{old.log, old.index, old.journal} {
		if err := os.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
