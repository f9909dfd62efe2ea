package devicedb

import (
	"bytes"
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/cartproof/cartproof/adb"
)

// look is one reading of the log: a listing, then a window from the cursor, then the header as a guard.
// A thorough look also has what it takes to get past a checkpoint or a restart.
type look struct {
	reply
	listed listing
	window span
	head   span // the start of the log, in a thorough look
	sent   time.Time
}

func (l look) thorough() bool { return l.head != span{} }

// window covers the anchor and the given number of bytes after it.
func (r *replica) window(bytes int64) span {
	return logSpan(r.cursor.start(), r.cursor.header.frameSize()+bytes)
}

// askFrames follows a listing.
func (r *replica) askFrames(s *script, window span) {
	s.read(stepFrames, r.files.log, window)
	r.askGuard(s)
}

// guardPrefix starts a header that is written as decimal numbers.
const guardPrefix = "bytes"

// askGuard has mksh read the header itself, which saves a fifth of a usual snapshot's time.
func (r *replica) askGuard(s *script) {
	if !r.guardByDD {
		s.raw(fmt.Sprintf("{ command set +U && read -raN%d h <%s; } 2>/dev/null && echo %s ${h[*]} || ",
			logHeaderSize, adb.Quote(r.files.log), guardPrefix))
	}
	s.logHeader(stepGuard)
}

// guard returns the header that a look ended with. A shell that garbles it cannot forge its
// checksum, so the worst that it can cause is another attempt.
func (r *replica) guard(l look) (logHeader, error) {
	data, err := l.data(stepGuard, r.files.log)
	numbers, byShell := bytes.CutPrefix(data, []byte(guardPrefix))
	if byShell {
		data = nil
		for field := range bytes.FieldsSeq(numbers) {
			n, _ := strconv.Atoi(string(field))
			data = append(data, byte(n))
		}
	}
	header, valid := parseLogHeader(data)
	if byShell != valid { // The shell garbled a header, or could not read one that dd could.
		r.guardByDD = true
	}
	if err == nil && !valid {
		err = moved("the log was emptied while it was read")
	}
	return header, err
}

// lookThoroughly ends the script with a thorough look, and runs it. The order of its steps matters.
func (r *replica) lookThoroughly(ctx context.Context, s *script, headBytes, windowBytes int64) (look, error) {
	l := look{head: logSpan(0, headBytes), window: r.window(windowBytes)}
	s.read(stepHead, r.files.log, l.head)
	s.read(stepIndex, r.files.index, firstBytes(indexHeaderSize))
	s.list(stepRelist)
	s.read(stepFrames, r.files.log, l.window)
	s.read(stepAnchor, r.files.log, r.window(0))
	r.askGuard(s)
	l.sent = time.Now()
	var err error
	if l.reply, err = r.run(ctx, s); err != nil {
		return look{}, err
	}
	l.listed, err = l.listing(stepRelist, r.files)
	return l, err
}

// fromCursor returns what a step read from the cursor's start, and whether the file ended within its window.
func (r *replica) fromCursor(l look, name step, window span) (data []byte, atEnd bool, err error) {
	data, err = l.part(name, r.files.log, window, l.listed.log.size)
	skip := min(r.cursor.start()-window.offset(), int64(len(data)))
	return data[skip:], int64(len(data)) < window.length(), err
}
