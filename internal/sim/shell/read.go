package shell

import (
	"io"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
)

// read takes a line, with or without -r; or, as "read -raN COUNT NAME", bytes.
func (r *runner) read(args []string) int {
	names := args[1:]
	if len(names) == 2 && strings.HasPrefix(names[0], "-raN") {
		return r.readBytes(strings.TrimPrefix(names[0], "-raN"), names[1])
	}
	raw := len(names) > 0 && names[0] == "-r"
	if raw {
		names = names[1:]
	}
	if len(names) == 0 {
		names = []string{"REPLY"}
	}
	if strings.HasPrefix(names[0], "-") {
		return r.errorf("read: %s: unknown option", names[0])
	}
	line, complete := r.readLine(raw)
	fields := expand.ReadFields(r.config(), line, len(names), raw)
	fields = append(fields, make([]string, len(names))...)
	for i, name := range names {
		if err := r.Set(name, text(fields[i], false)); err != nil {
			return r.errorf("%v", err)
		}
	}
	return falsehood(complete)
}

// readLine reads a byte at a time, to leave the next line for whoever reads next.
func (r *runner) readLine(raw bool) (string, bool) {
	var line []byte
	var next [1]byte
	for escaped := false; len(line) < maxValue; {
		if _, err := io.ReadFull(r.Stdin, next[:]); err != nil {
			break
		}
		switch {
		case next[0] != '\n':
			line = append(line, next[0])
		case escaped:
			line = line[:len(line)-1]
		default:
			return string(line), true
		}
		escaped = !raw && !escaped && next[0] == '\\'
	}
	return string(line), false
}

// readBytes makes an array of so many bytes, as numbers. It fails if the input ends first.
func (r *runner) readBytes(count, name string) int {
	wanted, err := strconv.Atoi(count)
	if err != nil || wanted < 0 || wanted > maxItems {
		return r.errorf("read: -N: %s: bad number", count)
	}
	data := make([]byte, wanted)
	got, _ := io.ReadFull(r.Stdin, data) // The count tells of any failure.
	numbers := make([]string, got)
	for i := range numbers {
		numbers[i] = strconv.Itoa(int(data[i]))
	}
	if err := r.Set(name, expand.Variable{Set: true, Kind: expand.Indexed, List: numbers}); err != nil {
		return r.errorf("%v", err)
	}
	return falsehood(got == wanted)
}
