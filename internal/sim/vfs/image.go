package vfs

import (
	"io/fs"
	"path"
	"strings"
)

// Entry describes something that the system itself puts in place. At most one
// of Data, Target, Mount and Device is set.
type Entry struct {
	Path  string
	Mode  fs.FileMode // with fs.ModeDir for a folder or a mount
	Owner User

	// Data is shared, never changed, and does not count towards Capacity.
	Data []byte
	// Target makes a symbolic link to an absolute path.
	Target string
	Mount  *Mount
	// Device is what every Open of the entry returns.
	Device File
}

// Put adds entries with no checks, in place of what is there. Missing parents
// become folders of root's. The paths must not pass through links or mounts.
func (f *FS) Put(entries ...Entry) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, entry := range entries {
		if entry.Owner == (User{}) {
			entry.Owner = Root()
		}
		n := f.newNode(entry.Mode, entry.Owner)
		n.data, n.shared = entry.Data, true
		n.target, n.mount, n.device = entry.Target, entry.Mount, entry.Device
		switch {
		case n.target != "":
			n.mode = fs.ModeSymlink | 0o777
		case n.device != nil:
			n.mode |= fs.ModeDevice | fs.ModeCharDevice
		}
		parent, name := f.parents(entry.Path)
		f.unlink(parent, name)
		f.used += nodeCost
		parent.children[name] = n
	}
}

// Drop removes what Put added, and all below it. A mount's folder stays on the host.
func (f *FS) Drop(name string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.unlink(f.parents(name))
}

func (f *FS) parents(name string) (parent *node, base string) {
	dir, base := path.Split(name)
	parent = f.root
	for part := range strings.FieldsFuncSeq(dir, func(r rune) bool { return r == '/' }) {
		if child := parent.children[part]; child == nil || !child.mode.IsDir() {
			f.unlink(parent, part)
			f.used += nodeCost
			parent.children[part] = f.newNode(fs.ModeDir|0o755, Root())
		}
		parent = parent.children[part]
	}
	return parent, base
}
