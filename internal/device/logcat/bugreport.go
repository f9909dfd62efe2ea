package logcat

import (
	"fmt"
	"io/fs"
	"slices"
)

// ParseBugReport lists the crashes in the files that "adb bugreport" zips: the report, and then the tombstones.
func ParseBugReport(files fs.FS) ([]Crash, error) {
	// Glob fails only for a bad pattern.
	reports, _ := fs.Glob(files, "bugreport*.txt")
	others, _ := fs.Glob(files, "dumpstate-*.txt")
	tombstones, _ := fs.Glob(files, "FS/data/tombstones/tombstone_*[0-9]")
	if len(reports)+len(others) == 0 {
		return nil, fmt.Errorf("%w: the archive has no bugreport*.txt; unpack it, and name the log", ErrUnreadable)
	}
	found := finder{saved: true}
	for _, name := range slices.Concat(reports, others, tombstones) {
		file, err := files.Open(name)
		if err == nil {
			found.section++
			err = found.readSaved(file)
			file.Close()
		}
		if err != nil {
			return nil, fmt.Errorf("%q: %w", name, err)
		}
	}
	return found.crashes(), nil
}
