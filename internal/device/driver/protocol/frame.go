// Package protocol is what the bridge and the device server, android/server, say to each
// other over the server's stdin and stdout. The simulated phone speaks it too.
//
// A frame is a tag of four letters, its body's length in four big-endian bytes, and the body.
// A body has its fields in the order of their Go type. A number or a boolean is an unsigned
// varint, a duration is milliseconds, and text, bytes and lists follow their length.
//
// The server begins with HELO. It answers LOOK with SEEN, and INPT with DONE and then SEEN:
// the input's outcome is known even if the reading fails. It exits at the end of its stdin.
package protocol

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"
)

// MainClass is the server's, for app_process. Its arguments are a logcat command that does not end.
const MainClass = "com.cartproof.server.Main"

// The tags of frames.
const (
	TagHello = "HELO"
	TagLook  = "LOOK"
	TagInput = "INPT"
	TagDone  = "DONE"
	TagSeen  = "SEEN"
)

const (
	headerSize = 8
	// maxBody has room for the largest tree and a tablet's screenshot.
	maxBody = 64 << 20
	// firstRead is all the memory that a length alone can claim.
	firstRead = 1 << 20
)

// ErrMalformed means that the other side sent something that is not this protocol.
var ErrMalformed = errors.New("not the device server's protocol")

// AppendHello adds the frame with which a server says that it is ready.
func AppendHello(out []byte) []byte { return endFrame(beginFrame(out, TagHello), len(out)) }

// ReadHello waits until a server is ready.
func ReadHello(r io.Reader) error {
	_, err := readFrame(r, TagHello)
	return err
}

func beginFrame(out []byte, tag string) []byte { return append(append(out, tag...), 0, 0, 0, 0) }

// endFrame writes the length of the frame that begins at start.
func endFrame(out []byte, start int) []byte {
	binary.BigEndian.PutUint32(out[start+4:], uint32(len(out)-start-headerSize))
	return out
}

func readFrame(r io.Reader, tags ...string) (fields, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return fields{}, err
	}
	size := int(binary.BigEndian.Uint32(header[4:]))
	if !slices.Contains(tags, string(header[:4])) || size < 0 || size > maxBody {
		return fields{}, fmt.Errorf("%w: %q where %s was due", ErrMalformed, string(header[:]), tags[0])
	}
	var body []byte
	for len(body) < size {
		have := len(body)
		body = append(body, make([]byte, min(size-have, max(have, firstRead)))...)
		if _, err := io.ReadFull(r, body[have:]); err != nil {
			return fields{}, err
		}
	}
	return fields{data: body}, nil
}

func appendNumbers(out []byte, numbers ...int) []byte {
	for _, n := range numbers {
		out = binary.AppendUvarint(out, uint64(max(0, n)))
	}
	return out
}

func appendBool(out []byte, on bool) []byte {
	if on {
		return append(out, 1)
	}
	return append(out, 0)
}

func appendText[T string | []byte](out []byte, text T) []byte {
	return append(appendNumbers(out, len(text)), text...)
}

func millis(d time.Duration) int { return int(d.Milliseconds()) }

// fields reads a body. After a field that is not there, all are zero and err says so.
type fields struct {
	data   []byte
	at     int
	broken bool
}

func (f *fields) number() int {
	n, size := binary.Uvarint(f.data[f.at:])
	if f.broken = f.broken || size <= 0 || n > math.MaxInt32; f.broken {
		return 0
	}
	f.at += size
	return int(n)
}

// length is a number of things that each take a byte or more of what is left.
func (f *fields) length() int {
	n := f.number()
	if f.broken = f.broken || n > len(f.data)-f.at; f.broken {
		return 0
	}
	return n
}

func (f *fields) bytes() []byte {
	n := f.length()
	if n == 0 {
		return nil
	}
	f.at += n
	return f.data[f.at-n : f.at : f.at]
}

func (f *fields) text() string { return string(f.bytes()) }

func (f *fields) bool() bool { return f.number() != 0 }

func (f *fields) duration() time.Duration { return time.Duration(f.number()) * time.Millisecond }

func (f *fields) err() error {
	if f.broken || f.at != len(f.data) {
		return fmt.Errorf("%w: a frame's fields do not fill it", ErrMalformed)
	}
	return nil
}
