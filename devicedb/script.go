package devicedb

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/adb"
)

// A script is a list of named steps. Each prints its data and then a line with a random mark, its
// name and its exit status, so that no error text or cut can pass for a file's content.
type step string

const (
	stepList      step = "list"    // stat of the main file and the log, before all else
	stepRelist    step = "relist"  // the same after the main file was read
	stepIndex     step = "index"   // the start of the -shm file
	stepHeader    step = "header"  // the log's header, before the main file is read
	stepHead      step = "head"    // the start of the log, before the listing
	stepFrames    step = "frames"  // a stretch of the log
	stepAnchor    step = "anchor"  // the last known commit, read again
	stepGuard     step = "guard"   // the log's header, after all else
	stepJournal   step = "journal" // the rollback journal, or its start
	stepJournalID step = "jsum"    // the hash of the journal
	stepMainID    step = "sum"     // the hash of the main file
	stepEnd       step = "end"
)

func stepBlock(index int) step { return step("block" + strconv.Itoa(index)) }

// files are the paths of a database's parts.
type files struct{ main, log, index, journal string }

func filesOf(main string) files {
	return files{main, main + "-wal", main + "-shm", main + "-journal"}
}

// span is a range of a file in dd's terms: before API 30 it can only skip whole units.
type span struct{ unit, skip, count int64 }

// logUnit keeps both the waste around a range of the log and the number of reads small.
const logUnit = 8 << 10

func logSpan(offset, length int64) span {
	skip := offset / logUnit
	return span{logUnit, skip, (offset+length+logUnit-1)/logUnit - skip}
}

func firstBytes(n int64) span { return span{n, 0, 1} }

func (s span) offset() int64 { return s.unit * s.skip }
func (s span) length() int64 { return s.unit * s.count }

type script struct {
	text  []byte
	mark  string
	files files
	most  int64 // bytes that its steps may read
}

func (s *script) raw(text string) { s.text = append(s.text, text...) }

func (s *script) run(name step, command string) {
	s.text = fmt.Appendf(s.text, "%s; echo %s %s $?; ", command, s.mark, name)
}

func (s *script) statCommand() string {
	return adb.Quote("stat", "-c", statFormat, s.files.main, s.files.log)
}

func (s *script) list(name step) { s.run(name, s.statCommand()) }

// listAndBranch opens a case on the listing. The listing only chooses what is sent: whichever
// branch runs, its data has to prove itself.
func (s *script) listAndBranch() {
	s.run(stepList, `s=$(`+s.statCommand()+`); echo "$s"`)
	s.raw(`case "$s" in `)
}

// branch runs steps if the listing matches the pattern. The pattern "*" closes the case.
func (s *script) branch(pattern string, steps func()) {
	s.raw(pattern + ") ")
	steps()
	s.raw(";; ")
	if pattern == "*" {
		s.raw("esac; ")
	}
}

func ddCommand(file string, part span) string {
	return fmt.Sprintf("dd if=%s bs=%d skip=%d count=%d 2>/dev/null", adb.Quote(file), part.unit, part.skip, part.count)
}

// read prints a part of a file. A file that does not exist reads as empty; one that cannot be read fails.
func (s *script) read(name step, file string, part span) {
	s.most += part.length()
	s.run(name, fmt.Sprintf("if [ -e %s ]; then %s; fi", adb.Quote(file), ddCommand(file, part)))
}

func (s *script) hash(name step, file string, part span) {
	s.run(name, ddCommand(file, part)+" | md5sum")
}

func (s *script) hashWhole(name step, file string) { s.run(name, adb.Quote("md5sum", file)) }

func (s *script) logHeader(name step) { s.read(name, s.files.log, firstBytes(logHeaderSize)) }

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
