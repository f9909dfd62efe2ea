package vfs

import (
	"io"
	"slices"
	"syscall"
	"time"
)

type memoryFile struct {
	fs      *FS
	node    *node
	access  Access
	appends bool
	offset  int64
}

// resize leaves n with content of its own, so that it may be written.
func (f *FS) resize(n *node, size int64) error {
	if size < 0 {
		return syscall.EINVAL
	}
	if size > Capacity || f.used-n.charge()+size > Capacity {
		return syscall.ENOSPC
	}
	f.used -= n.charge()
	kept := n.data[:min(size, int64(len(n.data)))]
	if n.shared || size == 0 {
		kept = slices.Clone(kept)
	}
	n.data = append(kept, make([]byte, int(size)-len(kept))...)
	n.shared, n.modified = false, time.Now()
	f.used += n.charge()
	return nil
}

func (m *memoryFile) Read(p []byte) (int, error) {
	m.fs.mu.Lock()
	defer m.fs.mu.Unlock()
	if m.access&Read == 0 {
		return 0, syscall.EBADF
	}
	if m.offset >= int64(len(m.node.data)) {
		return 0, io.EOF
	}
	n := copy(p, m.node.data[m.offset:])
	m.offset += int64(n)
	return n, nil
}

func (m *memoryFile) Write(p []byte) (int, error) {
	m.fs.mu.Lock()
	defer m.fs.mu.Unlock()
	if m.access&Write == 0 {
		return 0, syscall.EBADF
	}
	size := int64(len(m.node.data))
	if m.appends {
		m.offset = size
	}
	if m.offset > Capacity {
		return 0, syscall.ENOSPC
	}
	if err := m.fs.resize(m.node, max(size, m.offset+int64(len(p)))); err != nil {
		return 0, err
	}
	m.offset += int64(copy(m.node.data[m.offset:], p))
	return len(p), nil
}

func (m *memoryFile) Seek(offset int64, whence int) (int64, error) {
	m.fs.mu.Lock()
	defer m.fs.mu.Unlock()
	switch whence {
	case io.SeekCurrent:
		offset += m.offset
	case io.SeekEnd:
		offset += int64(len(m.node.data))
	}
	if offset < 0 {
		return 0, syscall.EINVAL
	}
	m.offset = offset
	return offset, nil
}

func (m *memoryFile) Truncate(size int64) error {
	m.fs.mu.Lock()
	defer m.fs.mu.Unlock()
	if m.access&Write == 0 {
		return syscall.EINVAL
	}
	return m.fs.resize(m.node, size)
}

func (m *memoryFile) Close() error { return nil }

// Device is a character device that swallows what is written to it, and is read
// by calling it.
type Device func(p []byte) (int, error)

// Null is /dev/null.
func Null() Device { return func([]byte) (int, error) { return 0, io.EOF } }

func (d Device) Read(p []byte) (int, error)     { return d(p) }
func (d Device) Write(p []byte) (int, error)    { return len(p), nil }
func (d Device) Seek(int64, int) (int64, error) { return 0, nil }
func (d Device) Truncate(int64) error           { return nil }
func (d Device) Close() error                   { return nil }
