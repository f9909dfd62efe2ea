// Package vfs is a simulated phone's file system: a tree in memory, with owners
// and permission bits, into which folders of the host can be mounted. No path
// leads out of it. Paths are absolute, and errors are [syscall.Errno] values.
package vfs

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Capacity is the most that the files in memory may hold together, and the size
// to which one file of a mounted folder may be written.
const Capacity = 256 << 20

const (
	// nodeCost is charged for each file, so that empty ones cannot grow without bound.
	nodeCost = 4096
	maxPath  = 4096
	maxLinks = 40
)

// User owns files and runs programs. Each user is alone in a group of its name.
type User struct {
	ID   int
	Name string
}

// Root may do anything.
func Root() User { return User{0, "root"} }

// Shell is the user that adbd runs as.
func Shell() User { return User{2000, "shell"} }

// Access is a set of permission bits.
type Access fs.FileMode

// The kinds of access.
const (
	Execute Access = 1 << iota
	Write
	Read
)

// File is an open file.
type File interface {
	io.ReadWriteSeeker
	io.Closer
	Truncate(size int64) error
}

// FS is one phone's files. It is safe for concurrent use.
type FS struct {
	mu     sync.Mutex
	root   *node
	used   int64
	inodes uint64
}

type node struct {
	mode     fs.FileMode
	owner    User
	modified time.Time
	inode    uint64

	data     []byte
	shared   bool // data belongs to someone else, and is copied before a write
	removed  bool
	children map[string]*node
	target   string
	mount    *Mount
	device   File
}

// New makes a file system with only a root folder.
func New() *FS {
	f := &FS{}
	f.root = f.newNode(fs.ModeDir|0o755, Root())
	return f
}

func (f *FS) newNode(mode fs.FileMode, owner User) *node {
	f.inodes++
	n := &node{mode: mode, owner: owner, modified: time.Now(), inode: f.inodes}
	if mode.IsDir() {
		n.children = map[string]*node{}
	}
	return n
}

func (n *node) allows(user User, want Access) bool { return allows(n.mode, n.owner, user, want) }

func allows(mode fs.FileMode, owner, user User, want Access) bool {
	if user == Root() {
		return want != Execute || mode.IsDir() || mode&0o111 != 0
	}
	if user == owner {
		mode >>= 6
	}
	return Access(mode)&want == want
}

// place is where a path leads: an entry of a folder in memory, which may be
// missing, or a path inside a mount.
type place struct {
	parent *node
	name   string
	node   *node

	mount *Mount
	inner string // relative to the mount, clean and never empty
}

// resolve walks a path as user. The caller holds the lock.
func (f *FS) resolve(user User, name string, followLast bool) (place, error) {
	switch {
	case name == "" || strings.ContainsRune(name, 0):
		return place{}, syscall.ENOENT
	case len(name) > maxPath:
		return place{}, syscall.ENAMETOOLONG
	}
	at := place{node: f.root, name: "/"}
	// Cleaning removes every "..", which is what keeps a path inside its mount.
	rest := path.Clean("/" + name)[1:]
	for links := 0; rest != ""; {
		dir := at.node
		switch {
		case dir == nil:
			return place{}, syscall.ENOENT
		case !dir.mode.IsDir():
			return place{}, syscall.ENOTDIR
		case !dir.allows(user, Execute):
			return place{}, syscall.EACCES
		case dir.mount != nil:
			return place{mount: dir.mount, inner: rest}, nil
		}
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		at = place{parent: dir, name: part, node: dir.children[part]}
		if at.node != nil && at.node.target != "" && (rest != "" || followLast) {
			if links++; links > maxLinks {
				return place{}, syscall.ELOOP
			}
			rest = path.Join(at.node.target, rest)[1:]
			at = place{node: f.root, name: "/"}
		}
	}
	return at, nil
}

// existing is resolve for a path that must be there, if it is in memory.
func (f *FS) existing(user User, name string, followLast bool) (place, error) {
	at, err := f.resolve(user, name, followLast)
	if err == nil && at.mount == nil && at.node == nil {
		err = syscall.ENOENT
	}
	return at, err
}

func (f *FS) create(user User, at place, mode fs.FileMode) (*node, error) {
	if !at.parent.allows(user, Write) {
		return nil, syscall.EACCES
	}
	if f.used+nodeCost > Capacity {
		return nil, syscall.ENOSPC
	}
	f.used += nodeCost
	n := f.newNode(mode, user)
	at.parent.children[at.name] = n
	return n, nil
}

func (f *FS) unlink(parent *node, name string) {
	n := parent.children[name]
	if n == nil {
		return
	}
	for child := range n.children {
		f.unlink(n, child)
	}
	f.used -= nodeCost + n.charge()
	n.removed = true
	delete(parent.children, name)
}

// charge is what the file's content counts towards Capacity.
func (n *node) charge() int64 {
	if n.shared || n.removed {
		return 0
	}
	return int64(len(n.data))
}

// Reason words an error as Android's C library does: "Permission denied".
func Reason(err error) string {
	text := bare(err).Error()
	return strings.ToUpper(text[:1]) + text[1:]
}

// bare strips the host's paths from an error.
func bare(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return err
}
