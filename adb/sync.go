package adb

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"time"

	"github.com/cartproof/cartproof/adb/transport"
)

// Pull copies a file of the device to dst, and returns how many bytes that was. It reads as adbd's
// user, so an app's private files need root. After an error, dst has had only a part.
// A file that is missing or forbidden returns [fs.ErrNotExist] or [fs.ErrPermission].
func (d *Device) Pull(ctx context.Context, path string, dst io.Writer) (n int64, err error) {
	err = d.sync(ctx, "pull", "RECV", path, func(r *bufio.Reader, _ io.Writer) (err error) {
		n, err = readFile(r, dst)
		return err
	})
	return n, err
}

// Push writes all of src to a file of the device, and makes the folders above it.
// If src fails or the transfer is cut, adbd deletes the partial file.
func (d *Device) Push(ctx context.Context, src io.Reader, path string, mode fs.FileMode) error {
	spec := path + "," + strconv.Itoa(int(transport.UnixMode(mode.Perm())))
	return d.sync(ctx, "push", "SEND", spec, func(r *bufio.Reader, w io.Writer) error {
		if err := writeFile(w, src); err != nil && !errors.Is(err, errNotListening) {
			return err
		}
		id, size, err := readSyncHeader(r)
		if err != nil || id == "OKAY" {
			return err
		}
		return syncFailure(r, id, size)
	})
}

// sync makes one request of the file service, and lets talk do the rest.
func (d *Device) sync(ctx context.Context, op, id, path string, talk func(*bufio.Reader, io.Writer) error) error {
	if len(path) > transport.MaxPath {
		return d.fail(ctx, op, false, fmt.Errorf("%w: a path of %d bytes (limit %d)", ErrTooLarge, len(path), transport.MaxPath))
	}
	if strings.IndexByte(path, 0) >= 0 {
		return d.fail(ctx, op, false, fmt.Errorf("%w: a path cannot hold a NUL byte", ErrRefused))
	}
	name := path
	if id == "SEND" {
		name = path[:strings.LastIndexByte(path, ',')]
	}
	return d.call(ctx, op+" "+strconv.Quote(name), "sync:", func(s *stream) error {
		if _, err := s.Write(append(transport.AppendSyncHeader(nil, id, uint32(len(path))), path...)); err != nil {
			return truncated(err)
		}
		d.roundTrips.Add(1)
		return talk(bufio.NewReaderSize(s, transport.MaxChunk), s)
	})
}

func readFile(r *bufio.Reader, dst io.Writer) (total int64, err error) {
	for {
		id, size, err := readSyncHeader(r)
		switch {
		case err != nil || id == "DONE":
			return total, err
		case id != "DATA" || size > transport.MaxChunk:
			return total, syncFailure(r, id, size)
		}
		if err := copyExactly(dst, r, int(size)); err != nil {
			return total, err
		}
		total += int64(size)
	}
}

// errNotListening means that the device hung up on a push. It may have said why first.
var errNotListening = errors.New("the device stopped listening")

func writeFile(w io.Writer, src io.Reader) error {
	const headerSize = 8
	record := make([]byte, transport.MaxChunk)
	for {
		n, readErr := src.Read(record[headerSize:])
		var out []byte
		if n > 0 {
			out = transport.AppendSyncHeader(record[:0], "DATA", uint32(n))[:headerSize+n]
		}
		ended := readErr == io.EOF //nolint:errorlint // A wrapped EOF is a failure, not an end.
		if ended {
			out = transport.AppendSyncHeader(out, "DONE", uint32(time.Now().Unix()))
		} else if readErr != nil {
			return fmt.Errorf("reading the source: %w", readErr)
		}
		if _, err := w.Write(out); err != nil {
			return errNotListening
		}
		if ended {
			return nil
		}
	}
}

func readSyncHeader(r io.Reader) (string, uint32, error) {
	id, n, err := transport.ReadSyncHeader(r)
	if err != nil {
		return "", 0, truncated(err)
	}
	return id, n, nil
}

// syncFailure makes an error of a record that was not the expected one.
func syncFailure(r io.Reader, id string, size uint32) error {
	if id != "FAIL" || size > transport.MaxChunk {
		return fmt.Errorf("%w: a file record %q of %d bytes", ErrProtocol, id, size)
	}
	text, err := readBytes(r, int(size))
	switch reason := string(text); {
	case err != nil:
		return err
	case strings.HasSuffix(reason, "No such file or directory"), strings.HasSuffix(reason, "Not a directory"):
		return fs.ErrNotExist
	case strings.HasSuffix(reason, "Permission denied"), strings.HasSuffix(reason, "Read-only file system"):
		return fmt.Errorf("%w (%s)", fs.ErrPermission, excerpt(text))
	default:
		return errors.New(excerpt(text))
	}
}
