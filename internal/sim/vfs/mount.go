package vfs

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Mount shows a folder of the host, all of it owned by one user. Nothing in the
// file system can make a symbolic link there, so no path leaves the folder.
type Mount struct {
	Dir   string
	Owner User
	// Reading, if set, sees each file that is opened only for reading, by its
	// path in the mount. It may refuse the file, or return another in its place.
	Reading func(name string, file File, size int64) (File, error)
	// Removing, if set, is called before a file is removed or renamed.
	Removing func()
}

func (m *Mount) removing() {
	if m.Removing != nil {
		m.Removing()
	}
}

func (m *Mount) host(inner string) string { return filepath.Join(m.Dir, inner) }

// info shows the owner's bits as the group's too and gives others none, as on
// Android, whatever the host's umask is.
func (m *Mount) info(host fs.FileInfo) Info {
	own := host.Mode() & 0o700
	info := Info{Owner: m.Owner, name: host.Name(), size: host.Size(), mode: host.Mode().Type() | own | own>>3, modified: host.ModTime()}
	if stat, ok := host.Sys().(*syscall.Stat_t); ok {
		info.Inode = stat.Ino
	}
	return info
}

func (m *Mount) stat(inner string) (Info, error) {
	host, err := os.Lstat(m.host(inner))
	if err != nil {
		return Info{}, bare(err)
	}
	return m.info(host), nil
}

func (m *Mount) readDir(inner string) ([]Info, error) {
	entries, err := os.ReadDir(m.host(inner))
	if err != nil {
		return nil, bare(err)
	}
	infos := make([]Info, 0, len(entries))
	for _, entry := range entries {
		// The app may have deleted a file since the listing.
		if host, err := entry.Info(); err == nil {
			infos = append(infos, m.info(host))
		}
	}
	return infos, nil
}

func (m *Mount) chmod(inner string, perm fs.FileMode) error {
	info, err := m.stat(inner)
	if err != nil {
		return err
	}
	if info.IsDir() {
		perm = 0o700 // or the host could not clean up
	}
	return bare(os.Chmod(m.host(inner), perm))
}

func (m *Mount) open(user User, inner string, flag int, perm fs.FileMode) (File, error) {
	// The host's own check is not enough: it lets everything pass if we run as root.
	info, err := m.stat(inner)
	switch {
	case errors.Is(err, fs.ErrNotExist) && flag&os.O_CREATE != 0:
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, syscall.EISDIR
	case !info.mode.IsRegular() || !info.Allows(user, accessFor(flag)):
		return nil, syscall.EACCES
	}
	// With O_NONBLOCK, package os spares the system calls that would set and clear it.
	host, err := os.OpenFile(m.host(inner), flag|syscall.O_NONBLOCK, perm)
	if err != nil {
		return nil, bare(err)
	}
	if m.Reading == nil || accessFor(flag) != Read {
		return hostFile{host}, nil
	}
	file, err := m.Reading(inner, hostFile{host}, info.size)
	if err != nil {
		host.Close()
	}
	return file, err
}

// hostFile keeps the host's paths out of errors, and files below Capacity.
type hostFile struct{ file *os.File }

func (h hostFile) Read(p []byte) (int, error) {
	n, err := h.file.Read(p)
	return n, bare(err)
}

func (h hostFile) Write(p []byte) (int, error) {
	if offset, err := h.file.Seek(0, io.SeekCurrent); err != nil || offset > Capacity-int64(len(p)) {
		return 0, syscall.ENOSPC
	}
	n, err := h.file.Write(p)
	return n, bare(err)
}

func (h hostFile) Seek(offset int64, whence int) (int64, error) {
	offset, err := h.file.Seek(offset, whence)
	return offset, bare(err)
}

func (h hostFile) Truncate(size int64) error {
	if size > Capacity {
		return syscall.ENOSPC
	}
	return bare(h.file.Truncate(size))
}

func (h hostFile) Close() error { return bare(h.file.Close()) }
