package adb

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/cartproof/cartproof/adb/transport"
)

// Stat describes a file of the device. Its time is in whole seconds, too coarse to detect a change.
// Before API 26, links are not followed, sizes wrap at 4 GiB and every failure is [fs.ErrNotExist].
func (d *Device) Stat(ctx context.Context, name string) (fs.FileInfo, error) {
	id, err := d.syncID(ctx, "stat_v2", "STA2", "STAT")
	if err != nil {
		return nil, err
	}
	var stat transport.StatV2
	err = d.sync(ctx, "stat", id, name, func(r *bufio.Reader, _ io.Writer) (err error) {
		if _, stat, err = readStat(r, id == "STA2", id); err != nil {
			return err
		}
		return statError(stat)
	})
	if err != nil {
		return nil, err
	}
	return fileInfo{path.Base(name), stat}, nil
}

// List describes the entries of a folder, sorted by name. A folder that cannot be read is an error,
// never an empty list.
func (d *Device) List(ctx context.Context, dir string) (entries []fs.FileInfo, err error) {
	id, err := d.syncID(ctx, "ls_v2", "LIS2", "LIST")
	if err != nil {
		return nil, err
	}
	var readable bool
	err = d.sync(ctx, "list", id, dir, func(r *bufio.Reader, _ io.Writer) (err error) {
		entries, readable, err = readEntries(r, id == "LIS2")
		return err
	})
	if err != nil || readable {
		return entries, err
	}
	// adbd does not say why it listed nothing, not even "." and "..".
	info, err := d.Stat(ctx, dir)
	if err != nil {
		return nil, err
	}
	if err = fs.ErrPermission; !info.IsDir() {
		err = fmt.Errorf("%w: not a folder", fs.ErrInvalid)
	}
	return nil, d.fail(ctx, fmt.Sprintf("list %q", dir), false, err)
}

// syncID picks the newer of two requests if the device has the feature.
func (d *Device) syncID(ctx context.Context, feature, newer, older string) (string, error) {
	features, err := d.Features(ctx)
	if slices.Contains(features, feature) {
		return newer, nil
	}
	return older, err
}

// readStat reads a record that has one of the given ids, in either version.
func readStat(r *bufio.Reader, v2 bool, ids ...string) (id string, stat transport.StatV2, err error) {
	head, err := r.Peek(8)
	if err != nil {
		return "", stat, truncated(err)
	}
	if id = string(head[:4]); !slices.Contains(ids, id) {
		_, size, _ := readSyncHeader(r)
		return "", stat, syncFailure(r, id, size)
	}
	_, _ = r.Discard(len(id))
	if v2 {
		err = binary.Read(r, binary.LittleEndian, &stat)
	} else {
		var old transport.StatV1
		err = binary.Read(r, binary.LittleEndian, &old)
		stat = transport.StatV2{Mode: old.Mode, Size: uint64(old.Size), Mtime: int64(old.Mtime)}
	}
	if err != nil {
		return "", stat, truncated(err)
	}
	return id, stat, nil
}

func statError(stat transport.StatV2) error {
	switch {
	case stat.Errno == transport.EACCES:
		return fs.ErrPermission
	case stat.Errno == transport.ENOENT, stat.Errno == transport.ENOTDIR, stat.Errno == 0 && stat.Mode == 0:
		return fs.ErrNotExist
	case stat.Errno != 0:
		return fmt.Errorf("error %d", stat.Errno)
	}
	return nil
}

func readEntries(r *bufio.Reader, v2 bool) (entries []fs.FileInfo, readable bool, err error) {
	for {
		id, stat, err := readStat(r, v2, "DENT", "DNT2", "DONE")
		if err != nil {
			return nil, false, err
		}
		length, err := readBytes(r, 4)
		if err != nil {
			return nil, false, err
		}
		if id == "DONE" {
			slices.SortFunc(entries, func(a, b fs.FileInfo) int { return strings.Compare(a.Name(), b.Name()) })
			return entries, readable, nil
		}
		name, err := readBytes(r, int(min(binary.LittleEndian.Uint32(length), transport.MaxPath+1)))
		if err != nil {
			return nil, false, err
		}
		// Callers join these names to paths of their own.
		if len(name) == 0 || len(name) > transport.MaxPath || slices.Contains(name, '/') {
			return nil, false, fmt.Errorf("%w: a file named %q", ErrProtocol, excerpt(name))
		}
		if readable = true; string(name) != "." && string(name) != ".." {
			entries = append(entries, fileInfo{string(name), stat})
		}
	}
}

type fileInfo struct {
	name string
	stat transport.StatV2
}

func (f fileInfo) Name() string       { return f.name }
func (f fileInfo) Size() int64        { return int64(f.stat.Size) }
func (f fileInfo) Mode() fs.FileMode  { return transport.FileMode(f.stat.Mode) }
func (f fileInfo) ModTime() time.Time { return time.Unix(f.stat.Mtime, 0) }
func (f fileInfo) IsDir() bool        { return f.Mode().IsDir() }
func (f fileInfo) Sys() any           { return f.stat }
