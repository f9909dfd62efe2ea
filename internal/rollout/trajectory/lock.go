package trajectory

import (
	"os"

	"github.com/gofrs/flock"
)

// folderLock is held on an episode's folder by its writer. The system frees it however
// the process ends, so any process can tell a running episode from a dead one.
func folderLock(dir string) *flock.Flock { return flock.New(dir, flock.SetFlag(os.O_RDONLY)) }

// IsBeingWritten reports whether a live process, this one or another, is writing the
// episode in dir.
func IsBeingWritten(dir string) bool {
	lock := folderLock(dir)
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
