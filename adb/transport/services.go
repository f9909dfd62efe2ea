package transport

import (
	"encoding/binary"
	"fmt"
	"io"
	"io/fs"
)

// Kinds of packet in a "shell,v2" stream.
const (
	ShellStdin byte = iota
	ShellStdout
	ShellStderr
	ShellExit
	ShellCloseStdin
)

// MaxChunk is the most data in one DATA record of file transfer. We keep shell packets to it too.
const MaxChunk = 64 << 10

// MaxPath is the longest path that file transfer takes.
const MaxPath = 1024

// AppendShellPacket encodes one packet of a "shell,v2" stream at the end of buf.
func AppendShellPacket(buf []byte, kind byte, data []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(append(buf, kind), uint32(len(data))), data...)
}

// ReadShellHeader reads the kind and the size of the next packet of a "shell,v2" stream.
func ReadShellHeader(r io.Reader) (kind byte, size int, err error) {
	var header [5]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return 0, 0, err
	}
	length := binary.LittleEndian.Uint32(header[1:])
	if length > MaxPayload {
		return 0, 0, fmt.Errorf("%w: a shell packet of %d bytes", ErrProtocol, length)
	}
	return header[0], int(length), nil
}

// AppendString encodes text after four hex digits of its length, as requests and replies have it.
func AppendString(buf []byte, text string) []byte {
	return fmt.Appendf(buf, "%04x%s", len(text), text)
}

// AppendSyncHeader encodes the start of a record of file transfer: a four-letter id and a number.
func AppendSyncHeader(buf []byte, id string, n uint32) []byte {
	return binary.LittleEndian.AppendUint32(append(buf, id...), n)
}

// ReadSyncHeader reads what [AppendSyncHeader] writes.
func ReadSyncHeader(r io.Reader) (id string, n uint32, err error) {
	var header [8]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return "", 0, err
	}
	return string(header[:4]), binary.LittleEndian.Uint32(header[4:]), nil
}

// StatV1 is the body of a STAT or DENT record, in little-endian order.
type StatV1 struct{ Mode, Size, Mtime uint32 }

// StatV2 is the body of a STA2, LST2 or DNT2 record, in little-endian order.
type StatV2 struct {
	Errno                 uint32
	Dev, Ino              uint64
	Mode, Nlink, UID, GID uint32
	Size                  uint64
	Atime, Mtime, Ctime   int64
}

// Linux's error numbers, whatever the host's are.
const (
	ENOENT  = 2
	EIO     = 5
	EACCES  = 13
	ENOTDIR = 20
)

const unixTypeMask = 0o170000

var unixTypes = map[uint32]fs.FileMode{
	0o010000: fs.ModeNamedPipe,
	0o020000: fs.ModeDevice | fs.ModeCharDevice,
	0o040000: fs.ModeDir,
	0o060000: fs.ModeDevice,
	0o100000: 0,
	0o120000: fs.ModeSymlink,
	0o140000: fs.ModeSocket,
}

// FileMode converts the type and permissions of a Linux st_mode.
func FileMode(unix uint32) fs.FileMode {
	return unixTypes[unix&unixTypeMask] | fs.FileMode(unix).Perm()
}

// UnixMode is the inverse of [FileMode].
func UnixMode(mode fs.FileMode) uint32 {
	for unix, kind := range unixTypes {
		if kind == mode.Type() {
			return unix | uint32(mode.Perm())
		}
	}
	return uint32(mode.Perm())
}
