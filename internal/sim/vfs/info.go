package vfs

import (
	"io/fs"
	"time"
)

const folderSize = 4096

// Info describes a file. It is an [fs.FileInfo].
type Info struct {
	Owner User
	Inode uint64
	// Target is where a symbolic link points.
	Target string

	name     string
	size     int64
	mode     fs.FileMode
	modified time.Time
}

func (n *node) info(name string) Info {
	size := int64(len(n.data) + len(n.target))
	if n.mode.IsDir() {
		size = folderSize
	}
	return Info{Owner: n.owner, Inode: n.inode, Target: n.target, name: name, size: size, mode: n.mode, modified: n.modified}
}

// Allows reports whether the permission bits give user that access.
func (i Info) Allows(user User, want Access) bool { return allows(i.mode, i.Owner, user, want) }

func (i Info) Name() string       { return i.name }
func (i Info) Size() int64        { return i.size }
func (i Info) Mode() fs.FileMode  { return i.mode }
func (i Info) ModTime() time.Time { return i.modified }
func (i Info) IsDir() bool        { return i.mode.IsDir() }
func (i Info) Sys() any           { return nil }
