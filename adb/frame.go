package adb

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// frame ends the line that an open shell gets for one script:
//
//	(eval 'SCRIPT') </dev/null; echo MARK$?; echo MARK >&2
//
// The mark is 128 random bits, new for each script, and is in neither its arguments nor its
// environment, so no output can hold it. Both streams need one, because adbd keeps no order
// between them. If the line is cut inside the script, the open parenthesis keeps any of it from running.
func frame(line []byte, mark string) []byte {
	for _, part := range [...]string{"; echo ", mark, "$?; echo ", mark, " >&2\n"} {
		line = append(line, part...)
	}
	return line
}

// appendIsolated wraps a script so that it can neither harm the shell nor read the shell's input.
// One command of literal words needs no eval, and mksh then runs it with a single fork.
func appendIsolated(line []byte, script string) []byte {
	line = append(line, '(')
	if isLiteralCommand(script) {
		line = append(line, script...)
	} else {
		line = appendQuoted(append(line, "eval "...), script)
	}
	return append(line, ") </dev/null"...)
}

// appendShared wraps scripts that run in the shell itself. The brace guards against a cut line.
func appendShared(line []byte, scripts ...string) []byte {
	line = append(line, "{ "...)
	for _, script := range scripts {
		line = append(appendQuoted(append(line, "eval "...), script), "; "...)
	}
	return append(line, "} </dev/null"...)
}

// isLiteralCommand reports whether script is a plain name followed by words as Quote writes them.
func isLiteralCommand(script string) bool {
	name, rest, _ := strings.Cut(script, " ")
	if !isPlain(name) || isKeyword(name) {
		return false
	}
	for rest != "" {
		switch {
		case rest[0] == ' ' || isPlain(rest[:1]):
			rest = rest[1:]
		case strings.HasPrefix(rest, `\'`):
			rest = rest[2:]
		case rest[0] == '\'':
			var closed bool
			if _, rest, closed = strings.Cut(rest[1:], "'"); !closed {
				return false
			}
		default:
			return false
		}
	}
	return true
}

type reply struct {
	code   int
	stderr stderrBuffer
	stray  bool // something followed the marks, so the shell must not be used again
}

// shellEnded is a reply that stops because the shell itself has exited.
type shellEnded struct {
	code   int
	stderr []byte
}

func (e *shellEnded) Error() string {
	return fmt.Sprintf("%v: the shell itself ended with status %d: %s", ErrTruncated, e.code, excerpt(e.stderr))
}

func (*shellEnded) Unwrap() error { return ErrTruncated }

// readReply reads packets until both streams have shown the mark.
func readReply(r *bufio.Reader, mark string, stdout io.Writer) (reply, error) {
	var got reply
	out := markScanner{mark: []byte(mark), dst: stdout}
	errs := markScanner{mark: out.mark, dst: &got.stderr}
	for !out.ended || !errs.ended {
		code, exited, err := readPacket(r, &out, &errs)
		if err != nil {
			return reply{}, err
		}
		if exited {
			return reply{}, &shellEnded{code, got.stderr}
		}
	}
	code, err := strconv.ParseUint(string(out.status), 10, 16)
	if err != nil {
		return reply{}, fmt.Errorf("%w: an exit status of %q", ErrProtocol, out.status)
	}
	got.code, got.stray = int(code), out.stray || errs.stray || r.Buffered() > 0
	return got, nil
}

// markScanner passes a stream on as far as the mark, and keeps the rest of the mark's line.
// It holds back only bytes that may be the start of the mark.
type markScanner struct {
	mark []byte
	dst  io.Writer

	held                []byte
	status              []byte
	found, ended, stray bool
}

func (s *markScanner) Write(p []byte) (int, error) {
	rest := p
	if !s.found {
		if len(s.held) > 0 {
			rest = append(s.held, p...)
		}
		var output []byte
		if output, rest, s.found = bytes.Cut(rest, s.mark); !s.found {
			n := len(output) - overlap(output, s.mark)
			output, s.held = output[:n], bytes.Clone(output[n:])
		}
		if len(output) > 0 {
			if _, err := s.dst.Write(output); err != nil {
				return 0, err
			}
		}
	}
	if s.found && !s.ended {
		var status []byte
		status, rest, s.ended = bytes.Cut(rest, []byte("\n"))
		if s.status = append(s.status, status...); len(s.status) > len("255") {
			return 0, fmt.Errorf("%w: no exit status after the script's output", ErrProtocol)
		}
	}
	s.stray = s.stray || len(rest) > 0
	return len(p), nil
}

// overlap is the length of the longest end of data that mark starts with.
func overlap(data, mark []byte) int {
	n := min(len(data), len(mark))
	for !bytes.HasSuffix(data, mark[:n]) {
		n--
	}
	return n
}
