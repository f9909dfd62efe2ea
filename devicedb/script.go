package devicedb

import (
	_ "embed"
	"fmt"
	"strconv"

	"github.com/cartproof/cartproof/adb"
)

//go:embed steps.sh
var functions string

// variables sets those that the functions use.
func variables(mark string, f files) string {
	return fmt.Sprintf("mark=%s main=%s log=%s", mark, adb.Quote(f.main), adb.Quote(f.log))
}

// A script is a list of named steps, most of them functions of steps.sh. Each prints its data and then a
// line with a random mark, its name and its exit status, so that no error text or cut can pass for a file's content.
type step string

const (
	stepList      step = "list"    // stat of the main file and the log, before all else
	stepRelist    step = "relist"  // the same after the main file was read
	stepIndex     step = "index"   // the start of the -shm file
	stepHeader    step = "header"  // the log's header, before the main file is read
	stepHead      step = "head"    // the start of the log, before the listing
	stepReach     step = "reach"   // how many units of the log the next step reads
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

// logUnit keeps both the waste around a range of the log and the number of reads small. steps.sh has it too.
const logUnit = 8 << 10

func logSpan(offset, length int64) span {
	skip := offset / logUnit
	return span{logUnit, skip, (offset+length+logUnit-1)/logUnit - skip}
}

func firstBytes(n int64) span { return span{n, 0, 1} }

func (s span) offset() int64 { return s.unit * s.skip }
func (s span) length() int64 { return s.unit * s.count }

type script struct {
	text []byte
	most int64 // bytes that its steps may read
}

// command is the whole script, as the shell gets it.
func (s *script) command() string {
	return "enter && { " + string(s.text) + "echo $mark " + string(stepEnd) + " 0; }"
}

func (s *script) raw(text string) { s.text = append(s.text, text...) }

// call adds a command. A file's name among its words must be quoted.
func (s *script) call(words ...any) {
	s.text = fmt.Appendln(s.text, words...)
	s.text = append(s.text[:len(s.text)-1], "; "...)
}

func (s *script) list(name step) { s.call("list", name) }

// listAndBranch lists the files, and runs one of two sets of steps by whether the listing matches the
// pattern. The listing only chooses what is sent: whichever branch runs, its data is checked.
func (s *script) listAndBranch(pattern string, ifSo, otherwise func()) {
	s.call("remember", stepList)
	s.raw(`case "$listing" in ` + pattern + ") ")
	ifSo()
	s.raw(";; *) ")
	otherwise()
	s.raw(";; esac; ")
}

// read prints a part of a file. A file that does not exist reads as empty; one that cannot be read fails.
func (s *script) read(name step, file string, part span) {
	s.most += part.length()
	s.call("part", name, adb.Quote(file), part.unit, part.skip, part.count)
}

// readStart prints the first bytes of a file, without a process if the shell can. See [reply.start].
func (s *script) readStart(name step, file string, count int) {
	s.call("start", name, adb.Quote(file), count)
}

func (s *script) hash(name step, file string, part span) {
	s.call("digest", name, adb.Quote(file), part.unit, part.skip, part.count)
}

func (s *script) hashWhole(name step, file string) {
	s.call(adb.Quote("md5sum", file))
	s.call("end", name)
}
