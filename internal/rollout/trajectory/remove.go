package trajectory

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	deletedSuffix = ".deleted"
	// draftAge is far longer than a writer takes to lock a folder, or to rename a file.
	draftAge = time.Minute
)

// Remove deletes an episode's folder. It hides it first, so that no reader finds half an episode.
func Remove(dir string) error {
	hidden := filepath.Join(filepath.Dir(dir), "."+filepath.Base(dir)+deletedSuffix)
	switch err := os.Rename(dir, hidden); {
	case errors.Is(err, syscall.ENOSPC):
		return os.RemoveAll(dir) // There is no room even for a name.
	case err != nil:
		return err
	}
	return os.RemoveAll(hidden)
}

// IsGone reports whether a folder that was listed has been deleted since, which
// explains any failure to read it.
func IsGone(dir string) bool { return !exists(dir) }

// IsLeftOver reports whether path is a hidden folder that a killed process was making or
// deleting, or the draft of a hidden file.
func IsLeftOver(path string) bool {
	name, hidden := strings.CutPrefix(filepath.Base(path), ".")
	id, deleted := strings.CutSuffix(name, deletedSuffix)
	switch {
	case !hidden:
		return false
	case deleted:
		return IsID(id)
	case IsID(id), strings.HasPrefix(name, ".") && strings.HasSuffix(name, ".partial"):
		info, err := os.Lstat(path)
		return err == nil && time.Since(info.ModTime()) > draftAge && !IsBeingWritten(path)
	default:
		return false
	}
}
