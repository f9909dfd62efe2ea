//go:build unix

package tempdir

import (
	"errors"
	"os"
	"syscall"
)

// lock takes a real folder of this user's, until the file is closed or the process ends.
func lock(path string) (*os.File, error) {
	folder, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	var stat syscall.Stat_t
	if syscall.Fstat(int(folder.Fd()), &stat) != nil || int(stat.Uid) != os.Geteuid() {
		folder.Close()
		return nil, errors.ErrUnsupported
	}
	switch err = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); {
	case errors.Is(err, syscall.EWOULDBLOCK), err == nil && !isAt(folder, path):
		folder.Close()
		return nil, errLocked
	case err != nil: // As on NFS. No sweep can lock it either.
		folder.Close()
		return nil, errors.ErrUnsupported
	}
	return folder, nil
}
