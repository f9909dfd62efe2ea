package logcat

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
)

// ParseLive lists the crashes in what logcat itself printed in the threadtime format. It goes by
// each line's own header alone, so that no text which an app logs can pass for a crash.
func ParseLive(log []byte) ([]Crash, error) {
	var (
		found finder
		stray string
		count int
	)
	readable := false
	for line := range strings.Lines(string(log)) {
		count++
		if h, ok := match(threadtime.atStart, repeated, strings.TrimRight(line, " \t\r\n")); ok {
			readable = true
			found.add(h.entry, count)
		} else if stray == "" {
			stray = strayText(line)
		}
	}
	if !readable && stray != "" {
		return nil, notALog(stray)
	}
	return found.crashes(), nil
}

// Parse lists the crashes of all processes in a saved log, in order. It reads logcat's formats
// and Android Studio's, with any prefix before the lines, and elsewhere knows a crash by its
// message. Text without a log message or a crash is [ErrUnreadable], unless it is a part of a bug report.
func Parse(log io.Reader) ([]Crash, error) {
	found := finder{saved: true}
	if err := found.readSaved(log); err != nil {
		return nil, err
	}
	return found.crashes(), nil
}

func (f *finder) readSaved(log io.Reader) error {
	const head = 4096
	text := bufio.NewReaderSize(log, head)
	start, err := text.Peek(head)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return fmt.Errorf("%w: %w", ErrUnreadable, err)
	case studioExport.Match(start):
		return f.readStudioExport(text)
	default:
		return f.readLines(text)
	}
}

// unescape undoes JSON's escapes, for a log with a record on each line.
var unescape = strings.NewReplacer(`\n`, "\n", `\r`, "", `\t`, "\t", `\/`, "/", `\u003e`, ">", `\u003c`, "<", `\"`, `"`, `\\`, `\`, `"`, "\n")

func (f *finder) readLines(log io.Reader) error {
	var (
		reader      lineReader
		inBugReport bool
		stray       string
	)
	lines := bufio.NewScanner(log)
	lines.Buffer(nil, MaxLine)
	lines.Split(splitLines)
	for count := 1; lines.Scan(); count++ {
		// Text copied from a web page has no-break spaces.
		line := strings.TrimRight(strings.ReplaceAll(lines.Text(), "\u00a0", " "), " \t")
		if isDivider(line) {
			f.section++
			reader.open, reader.guessed = nil, ""
		}
		if strings.HasPrefix(line, `{"`) {
			for part := range strings.SplitSeq(unescape.Replace(line), "\n") {
				// Of a record's other fields, none must pass for an exception.
				if mentionsCrash(part) || furtherLine.MatchString(part) {
					f.add(reader.read(part), count)
				}
			}
		} else {
			f.add(reader.read(line), count)
		}
		inBugReport = inBugReport || strings.HasPrefix(line, "WINDOW MANAGER ") || strings.HasPrefix(line, "== dumpstate: ")
		if stray == "" {
			stray = strayText(line)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("%w: a line is over %d MB long", ErrUnreadable, MaxLine>>20)
	case err != nil:
		return fmt.Errorf("%w: %w", ErrUnreadable, err)
	case !reader.headed && !inBugReport && stray != "" && len(f.crashes()) == 0:
		return notALog(stray)
	}
	return nil
}

// isDivider reports whether a section of a bug report or a tombstone starts. Each may tell of a crash again.
func isDivider(line string) bool {
	return strings.HasPrefix(line, "------") && !strings.Contains(line, " beginning of ") && !strings.Contains(line, " switch to ")
}

// strayText is empty for the lines that logcat prints between messages.
func strayText(line string) string {
	if strings.HasPrefix(line, "--------- ") {
		return ""
	}
	return strings.TrimSpace(line)
}

func notALog(start string) error {
	return fmt.Errorf("%w: it is not logcat's output, and starts %.80q", ErrUnreadable, start)
}

// splitLines ends a line at carriage returns, a line feed, or both. A log that
// passed through a terminal twice has two carriage returns.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	if end < 0 {
		return bufio.ScanLines(data, atEOF)
	}
	rest := bytes.TrimLeft(data[end:], "\r")
	if len(rest) == 0 && !atEOF {
		return 0, nil, nil
	}
	return len(data) - len(bytes.TrimPrefix(rest, []byte("\n"))), data[:end], nil
}
