package phone

import (
	"errors"
	"os"
	"path/filepath"
)

// errFilesLost means that something on the host, such as a cleaner of its temporary folder, has
// deleted a database's file. What is left may open and be stale, so neither the app nor a
// reader gets it until the app's data is cleared.
var errFilesLost = errors.New("the host has deleted some of the app's files")

// noteFiles remembers the files of the database that the app has just opened.
func (inst *installation) noteFiles() {
	dir := filepath.Join(inst.dataDir, "databases")
	entries, _ := os.ReadDir(dir) // An app need not have one.
	files := make([]string, len(entries))
	for i, entry := range entries {
		files[i] = filepath.Join(dir, entry.Name())
	}
	inst.files.Store(&files)
}

// forgetFiles is for when the phone itself deletes some.
func (inst *installation) forgetFiles() { inst.files.Store(nil) }

func (inst *installation) checkFiles() error {
	if files := inst.files.Load(); files != nil {
		for _, file := range *files {
			if _, err := os.Lstat(file); err != nil {
				return errFilesLost
			}
		}
	}
	return nil
}
