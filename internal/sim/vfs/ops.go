package vfs

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
)

// Stat describes the file that a path leads to.
func (f *FS) Stat(user User, name string) (Info, error) { return f.stat(user, name, true) }

// Lstat is Stat that describes a final symbolic link itself.
func (f *FS) Lstat(user User, name string) (Info, error) { return f.stat(user, name, false) }

func (f *FS) stat(user User, name string, follow bool) (Info, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	at, err := f.existing(user, name, follow)
	switch {
	case err != nil:
		return Info{}, err
	case at.mount != nil:
		return at.mount.stat(at.inner)
	}
	return at.node.info(at.name), nil
}

// ReadDir lists a folder, sorted by name.
func (f *FS) ReadDir(user User, name string) ([]Info, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	at, err := f.existing(user, name, true)
	switch {
	case err != nil:
		return nil, err
	case at.mount != nil:
		return at.mount.readDir(at.inner)
	case !at.node.mode.IsDir():
		return nil, syscall.ENOTDIR
	case !at.node.allows(user, Read):
		return nil, syscall.EACCES
	case at.node.mount != nil:
		return at.node.mount.readDir(".")
	}
	infos := make([]Info, 0, len(at.node.children))
	for name, child := range at.node.children {
		infos = append(infos, child.info(name))
	}
	slices.SortFunc(infos, func(a, b Info) int { return strings.Compare(a.name, b.name) })
	return infos, nil
}

// Open takes the flags of [os.OpenFile].
func (f *FS) Open(user User, name string, flag int, perm fs.FileMode) (File, error) {
	f.mu.Lock()
	at, err := f.resolve(user, name, true)
	if err == nil && at.mount != nil {
		f.mu.Unlock() // the mount's hook may take its time
		return at.mount.open(user, at.inner, flag, perm)
	}
	defer f.mu.Unlock()
	n := at.node
	switch {
	case err != nil:
	case n == nil && flag&os.O_CREATE == 0:
		err = syscall.ENOENT
	case n == nil && strings.HasSuffix(name, "/"):
		err = syscall.EISDIR
	case n == nil:
		n, err = f.create(user, at, perm.Perm())
	case n.mode.IsDir():
		err = syscall.EISDIR
	case !n.allows(user, accessFor(flag)):
		err = syscall.EACCES
	case n.device != nil:
		return n.device, nil
	case flag&os.O_TRUNC != 0:
		err = f.resize(n, 0)
	}
	if err != nil {
		return nil, err
	}
	return &memoryFile{fs: f, node: n, access: accessFor(flag), appends: flag&os.O_APPEND != 0}, nil
}

func accessFor(flag int) Access {
	switch {
	case flag&os.O_RDWR != 0:
		return Read | Write
	case flag&os.O_WRONLY != 0:
		return Write
	}
	return Read
}

// ReadFile returns all of a regular file of at most Capacity bytes.
func (f *FS) ReadFile(user User, name string) ([]byte, error) {
	file, err := f.Open(user, name, os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadAll(file)
}

// ReadAll reads to the end, unless that is more than a file could hold.
func ReadAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, Capacity+1))
	if len(data) > Capacity {
		return nil, syscall.EFBIG
	}
	return data, err
}

// WriteFile makes or overwrites a file.
func (f *FS) WriteFile(user User, name string, data []byte, perm fs.FileMode) error {
	file, err := f.Open(user, name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, perm)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// Mkdir makes one folder.
func (f *FS) Mkdir(user User, name string, perm fs.FileMode) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	at, err := f.resolve(user, name, false)
	switch {
	case err != nil:
		return err
	case at.mount != nil:
		return bare(os.Mkdir(at.mount.host(at.inner), 0o700))
	case at.node != nil:
		return syscall.EEXIST
	}
	_, err = f.create(user, at, fs.ModeDir|perm.Perm())
	return err
}

// MkdirAll makes a folder and those missing above it.
func (f *FS) MkdirAll(user User, name string, perm fs.FileMode) error {
	info, err := f.Stat(user, name)
	switch {
	case err == nil && info.IsDir():
		return nil
	case err == nil:
		return syscall.EEXIST
	case !errors.Is(err, fs.ErrNotExist) || !path.IsAbs(name):
		return err
	}
	if err := f.MkdirAll(user, path.Dir(path.Clean(name)), perm); err != nil {
		return err
	}
	return f.Mkdir(user, name, perm)
}

// Remove deletes a file, a link or an empty folder.
func (f *FS) Remove(user User, name string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	at, err := f.existing(user, name, false)
	if err != nil {
		return err
	}
	if at.mount != nil {
		at.mount.removing()
		return bare(os.Remove(at.mount.host(at.inner)))
	}
	if err := at.replaceable(user); err != nil {
		return err
	}
	f.unlink(at.parent, at.name)
	return nil
}

func (at place) replaceable(user User) error {
	switch {
	case at.parent == nil:
		return syscall.EBUSY
	case !at.parent.allows(user, Write):
		return syscall.EACCES
	case at.node != nil && at.node.mount != nil:
		return syscall.EBUSY
	case at.node != nil && len(at.node.children) > 0:
		return syscall.ENOTEMPTY
	}
	return nil
}

// Rename moves a file within memory or within one mount. Anything else, and a
// folder in memory, gets EXDEV, which tells the caller to copy.
func (f *FS) Rename(user User, oldName, newName string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	from, err := f.existing(user, oldName, false)
	if err != nil {
		return err
	}
	to, err := f.resolve(user, newName, false)
	switch {
	case err != nil:
		return err
	case from.mount != to.mount:
		return syscall.EXDEV
	case from.mount != nil:
		from.mount.removing()
		return bare(os.Rename(from.mount.host(from.inner), to.mount.host(to.inner)))
	case from.node == to.node:
		return nil
	case from.node.mode.IsDir():
		return syscall.EXDEV
	case to.node != nil && to.node.mode.IsDir():
		return syscall.EISDIR
	}
	if err := errors.Join(from.replaceable(user), to.replaceable(user)); err != nil {
		return err
	}
	f.unlink(to.parent, to.name)
	delete(from.parent.children, from.name)
	to.parent.children[to.name] = from.node
	return nil
}

// Chmod sets a file's permission bits.
func (f *FS) Chmod(user User, name string, perm fs.FileMode) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	at, err := f.existing(user, name, true)
	switch {
	case err != nil:
		return err
	case at.mount != nil:
		return at.mount.chmod(at.inner, perm.Perm())
	case user != at.node.owner && user != Root():
		return syscall.EPERM
	}
	at.node.mode = at.node.mode.Type() | perm.Perm()
	return nil
}
