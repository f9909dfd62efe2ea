package trajectory

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// folderLock is held on an episode's folder by its writer. The system frees it however
// the process ends, so any process can tell a running episode from a dead one.
func folderLock(dir string) *flock.Flock { return flock.New(dir, flock.SetFlag(os.O_RDONLY)) }

// sharedLockFile stands for the folder's lock, in an episode past a DescriptorLimit.
const sharedLockFile = ".lock"

func lockFolder(dir string) (unlock func()) {
	lock := folderLock(dir)
	_ = lock.Lock()                    // On a file system without locks, others see the episode as void until it ends.
	return func() { _ = lock.Close() } // Nothing was written to it.
}

// IsBeingWritten reports whether a live process, this one or another, is writing the
// episode in dir.
func IsBeingWritten(dir string) bool {
	return isLocked(dir) || isLocked(filepath.Join(dir, sharedLockFile))
}

func isLocked(path string) bool {
	lock := folderLock(path)
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
