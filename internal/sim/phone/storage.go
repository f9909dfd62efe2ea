package phone

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/sim/vfs"
)

const (
	walHeaderSize = 32
	// idleWrite dirties a page, and changes no value. The framework makes this table in every database.
	idleWrite = "UPDATE android_metadata SET rowid = rowid + 1"
)

// Database gives access to a running app's database, behind the app's back.
func (p *Phone) Database(name string) (app.Database, error) {
	pr, err := p.running(name)
	if err != nil {
		return nil, err
	}
	if database := pr.database.Load(); database != nil {
		return *database, nil
	}
	return nil, fmt.Errorf("%s has no open database", name)
}

// readingHook lets the failures of databases strike whoever reads the app's files.
func (p *Phone) readingHook(inst *installation) func(string, vfs.File, int64) (vfs.File, error) {
	return func(name string, file vfs.File, size int64) (vfs.File, error) {
		if path.Dir(name) != "databases" {
			return file, nil
		}
		isIndex := strings.HasSuffix(name, "-shm") // It holds no data.
		if !isIndex && inst.checkFiles() != nil {
			return nil, syscall.EIO
		}
		if p.Failures.Fires(failures.UnreadableDatabase) {
			return nil, syscall.EACCES
		}
		if isIndex {
			return file, nil
		}
		if p.Failures.Armed(failures.ShortRead) {
			fired := false
			file = &trippedFile{File: file, at: size / 2, trip: func() error {
				if fired = fired || p.Failures.Fires(failures.ShortRead); fired {
					return io.EOF
				}
				return nil
			}}
		}
		if p.Failures.Armed(failures.CheckpointMidCopy) {
			// A half, a quarter and an eighth in turn, so that the tear falls between different tables.
			at := size >> (1 + p.Failures.Fired(failures.CheckpointMidCopy)%3)
			if strings.HasSuffix(name, "-wal") {
				at = walHeaderSize
			}
			file = &trippedFile{File: file, at: at, trip: func() error {
				p.restartLog(inst)
				return nil
			}}
		}
		return file, nil
	}
}

func (p *Phone) restartLog(inst *installation) {
	database, err := p.Database(inst.pkg.Package)
	if err == nil && p.Failures.Fires(failures.CheckpointMidCopy) && database.Checkpoint() == nil {
		_ = database.Exec(idleWrite) // if the app has just died, there is nothing to disturb
	}
}

// trippedFile calls trip before reading at or past an offset, until it gives no error.
type trippedFile struct {
	vfs.File
	at   int64
	trip func() error
}

func (f *trippedFile) Read(p []byte) (int, error) {
	if f.trip == nil {
		return f.File.Read(p)
	}
	offset, err := f.Seek(0, io.SeekCurrent)
	if err != nil {
		return 0, err
	}
	if offset < f.at {
		return f.File.Read(p[:min(int64(len(p)), f.at-offset)])
	}
	if err := f.trip(); err != nil {
		return 0, err
	}
	f.trip = nil
	return f.File.Read(p)
}

// Snapshot holds the apps' private files, by package and path.
type Snapshot struct{ files map[string]map[string][]byte }

// Save copies the apps' files. It restarts the app in front, and stops the others.
func (p *Phone) Save() (*Snapshot, error) {
	snapshot := &Snapshot{map[string]map[string][]byte{}}
	return snapshot, p.withAppsStopped(func(inst *installation) error {
		files, dir := map[string][]byte{}, os.DirFS(inst.dataDir)
		snapshot.files[inst.pkg.Package] = files
		return fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				files[name], err = fs.ReadFile(dir, name)
			}
			return err
		})
	})
}

// Restore puts the apps' files back as they were. It restarts the app in front, and stops the others.
func (p *Phone) Restore(snapshot *Snapshot) error {
	return p.withAppsStopped(func(inst *installation) error {
		err := inst.wipe()
		for name, content := range snapshot.files[inst.pkg.Package] {
			host := filepath.Join(inst.dataDir, name)
			err = errors.Join(err, os.MkdirAll(filepath.Dir(host), 0o700), os.WriteFile(host, content, 0o600))
		}
		return err
	})
}

func (p *Phone) withAppsStopped(work func(*installation) error) error {
	defer p.Open(p.Focus().Package.Package)
	var err error
	for _, inst := range p.packages {
		if !inst.pkg.System {
			err = errors.Join(err, p.whileStopped(inst, "snapshot", func() error { return work(inst) }))
		}
	}
	return err
}
