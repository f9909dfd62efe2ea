package devicedb

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/adb"
)

type section struct {
	data   []byte
	status int
}

type reply struct {
	sections map[step]section
	stderr   []byte
}

func parseReply(stdout []byte, mark string) (map[step]section, error) {
	sections := map[step]section{}
	for {
		data, rest, _ := bytes.Cut(stdout, []byte(mark+" "))
		line, rest, whole := bytes.Cut(rest, []byte("\n"))
		name, number, _ := strings.Cut(string(line[:min(len(line), 40)]), " ")
		status, err := strconv.Atoi(number)
		if !whole || err != nil {
			return nil, adb.ErrTruncated
		}
		if step(name) == stepEnd {
			return sections, nil
		}
		sections[step(name)] = section{data, status}
		stdout = rest
	}
}

func (r reply) has(name step) bool {
	_, ok := r.sections[name]
	return ok
}

// data returns what a step read from the named file.
func (r reply) data(name step, file string) ([]byte, error) {
	part, ok := r.sections[name]
	if !ok {
		return nil, adb.ErrTruncated
	}
	if part.status != 0 {
		return nil, fmt.Errorf("%w: reading %s failed with status %d; check its owner and mode", ErrUnreadable, file, part.status)
	}
	return part.data, nil
}

// start returns what a step of readStart read, and whether the shell read it, as decimal numbers.
func (r reply) start(name step, file string) (data []byte, byShell bool, err error) {
	data, err = r.data(name, file)
	numbers, byShell := bytes.CutPrefix(data, []byte("bytes"))
	if byShell {
		data = nil
		for field := range bytes.FieldsSeq(numbers) {
			n, _ := strconv.Atoi(string(field))
			data = append(data, byte(n))
		}
	}
	return data, byShell, err
}

// index returns the start of the -shm file, or as much of it as there was.
func (r reply) index() []byte {
	data, _, _ := r.start(stepIndex, "")
	return data
}

// part returns what a step read from a file that was listed with the given size. Less than that
// is never taken for a shorter file.
func (r reply) part(name step, file string, want span, listed int64) ([]byte, error) {
	data, err := r.data(name, file)
	if err != nil {
		return nil, err
	}
	if got := int64(len(data)); got < min(want.length(), listed-want.offset()) || got > want.length() {
		return nil, wrongLength(file)
	}
	return data, nil
}

// digest returns the hash that a step printed.
func (r reply) digest(name step, file string) (string, error) {
	data, err := r.data(name, file)
	sum, _, _ := bytes.Cut(bytes.TrimPrefix(data, []byte(`\`)), []byte(" "))
	return string(sum), err
}

// wrongLength is a file that shrank while it was read, or a transfer that lost bytes.
type wrongLength string

func (w wrongLength) Error() string {
	return fmt.Sprintf("%v: %s did not arrive at its listed size", adb.ErrTruncated, string(w))
}

func (w wrongLength) Unwrap() error { return adb.ErrTruncated }
