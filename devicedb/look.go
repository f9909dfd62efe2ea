package devicedb

import (
	"bytes"
	"context"
	"strconv"
	"time"

	"github.com/cartproof/cartproof/adb"
)

// look is one reading of the log: a listing and a window from the cursor, and then the header as a guard.
// A thorough look also has what it takes to get past a restart.
type look struct {
	reply
	listed listing
	window span
	head   span // the start of the log, in a thorough look
	sent   time.Time
}

// window covers the anchor and the given number of bytes after it.
func (r *replica) window(bytes int64) span {
	return logSpan(r.cursor.start(), r.cursor.header.frameSize()+bytes)
}

// spareFrames are asked for beyond the last commit, for those that the app makes meanwhile.
const spareFrames = 2

// askNewFrames reads the log from the cursor to a little past its last commit, and then the guard.
// The -shm file says where that commit is. It only sizes the window: the frames are checked by their checksums.
// reader is one of the two functions of steps.sh that read frames.
func (r *replica) askNewFrames(s *script, reader string) {
	frame, quiet := r.cursor.header.frameSize(), r.window(frameHeaderSize)
	// The bytes from the window's start to the header of the frame after the spare ones, rounded up.
	base := r.cursor.start() - quiet.offset() + (1+spareFrames)*frame + frameHeaderSize + logUnit - 1
	s.call("reach", adb.Quote(r.files.index), r.cursor.frames, quiet.count, r.window(usualWindow).count, base, frame, firstWindow/frame)
	s.call(reader, quiet.skip)
	s.most += base + firstWindow
	r.askGuard(s)
}

// reach returns the window that askNewFrames read.
func (r *replica) reach(rep reply) (span, error) {
	window := r.window(0)
	count, err := strconv.ParseInt(string(bytes.TrimSpace(rep.sections[stepReach].data)), 10, 32)
	if err != nil || count < window.count {
		r.onlyDD = true
		return span{}, moved("the shell did not say how much of the log it read")
	}
	window.count = count
	return window, nil
}

func (r *replica) askGuard(s *script) { s.readStart(stepGuard, r.files.log, logHeaderSize) }

// askHeader reads the log's header in a way that needs no check.
func (r *replica) askHeader(s *script, name step) {
	s.read(name, r.files.log, firstBytes(logHeaderSize))
}

// guard returns the header that a look ended with. A shell that garbles it cannot forge its
// checksum, so the worst that it can cause is another attempt.
func (r *replica) guard(l look) (logHeader, error) {
	data, byShell, err := l.start(stepGuard, r.files.log)
	header, valid := parseLogHeader(data)
	if byShell && !valid {
		r.onlyDD = true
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
	s.readStart(stepIndex, r.files.index, indexHeaderSize)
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
