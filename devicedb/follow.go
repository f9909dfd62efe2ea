package devicedb

import (
	"context"
	"time"
)

// maxLooks bounds the round trips spent on catching up with the log once.
const maxLooks = 32

const mainMoved = moved("the main file changed while it was read")

// look is a listing, then a stretch of the log, then the log's header.
type look struct {
	reply
	listed listing
	window span
	sent   time.Time
}

func askFrames(s *script, window span) {
	s.read(stepFrames, s.files.log, window)
	s.logHeader(stepGuard)
}

// look ends the script with a look at the log, and runs it.
func (r *replica) look(ctx context.Context, s *script, window span) (look, error) {
	s.list(stepRelist)
	askFrames(s, window)
	sent := time.Now()
	rep, err := r.run(ctx, s)
	if err != nil {
		return look{}, err
	}
	listed, err := rep.listing(stepRelist, r.files)
	return look{rep, listed, window, sent}, err
}

// fromCursor returns the log from the cursor's start, and whether the file ended within the window.
func (r *replica) fromCursor(l look, name step) (data []byte, atEnd bool, err error) {
	data, err = l.part(name, r.files.log, l.window, l.listed.log.size)
	skip := min(r.cursor.start()-l.window.offset(), int64(len(data)))
	return data[skip:], int64(len(data)) < l.window.length(), err
}

// follow applies every commit made before l was taken, looking again if l does not show them all.
func (r *replica) follow(ctx context.Context, l look) error {
	for range maxLooks {
		generation := r.cursor.header
		done, err := r.advance(ctx, l)
		if done || err != nil {
			return err
		}
		next := min(max(firstWindow, 4*l.window.length()), MaxSize)
		if r.cursor.header != generation { // The log has just restarted, so it is likely to be short.
			next = usualWindow
		}
		if l, err = r.look(ctx, r.script(), r.window(next)); err != nil {
			return err
		}
	}
	return moved("the log grows or restarts faster than it can be read")
}

// advance takes what one look proves, and reports whether that brought the image up to date.
func (r *replica) advance(ctx context.Context, l look) (done bool, err error) {
	guard, err := l.data(stepGuard, r.files.log)
	if err != nil {
		return false, err
	}
	header, valid := parseLogHeader(guard)
	switch {
	case l.listed.main.inode != r.main.inode:
		return false, moved("the database was replaced")
	case valid && header.follows(r.cursor.header) && !r.small():
		return false, r.crossRestart(ctx, header)
	case header != r.cursor.header:
		return false, moved("the log restarted while it was read")
	}
	data, atEnd, err := r.fromCursor(l, stepFrames)
	if err != nil {
		return false, err
	}
	if !r.cursor.anchored(data) {
		return false, moved("the log has another history than before")
	}
	found := r.cursor.scan(data)
	if err := r.apply(found); err != nil || !found.ended && !atEnd {
		return false, err
	}
	if l.listed.main == r.main.stamp {
		r.main.confirm(l.sent)
	} else if ok, err := r.acceptCheckpoint(ctx); !ok {
		return false, err
	}
	r.listed = l.listed.text
	return true, nil
}

func (r *replica) apply(found commits) error {
	changed, err := found.applyTo(&r.image, r.logged)
	if err != nil {
		return err
	}
	if len(found.frames) > 0 {
		r.drained = !changed && r.cursor.frames == 0
	}
	r.cursor = found.next
	return nil
}

// acceptCheckpoint accepts a change of the main file if a checkpoint accounts for it. A checkpoint
// only writes pages that the log holds; anything else may have written any page.
// It reports false, without an error, if another look will tell.
func (r *replica) acceptCheckpoint(ctx context.Context) (bool, error) {
	if r.small() {
		return false, mainMoved
	}
	s := r.script()
	s.read(stepIndex, r.files.index, firstBytes(indexHeaderSize))
	s.list(stepRelist)
	rep, err := r.run(ctx, s)
	if err != nil {
		return false, err
	}
	listed, err := rep.listing(stepRelist, r.files)
	if err != nil {
		return false, err
	}
	index := rep.sections[stepIndex].data
	done, begun, ok := checkpointProgress(index, r.cursor.header)
	switch {
	case len(index) < indexHeaderSize || listed.main.inode != r.main.inode:
		return false, mainMoved
	case !ok || begun > done: // A restart or a checkpoint is under way.
		return false, nil
	case done <= r.checkpointed:
		return false, mainMoved
	}
	r.main, r.checkpointed = sight(listed.main), done
	return true, nil
}

// crossRestart moves the cursor to the start of the next generation, which has been seen to begin.
// The new frames overwrite the log from its start, so for a while the end of the old generation
// can still be read behind them.
func (r *replica) crossRestart(ctx context.Context, next logHeader) error {
	const lost = moved("the log restarted and overwrote frames that were not yet read")
	s := r.script()
	tail, anchor := r.window(maxTail), r.window(0)
	s.read(stepFrames, r.files.log, tail)
	s.read(stepAnchor, r.files.log, anchor)
	s.list(stepRelist)
	rep, err := r.run(ctx, s)
	if err != nil {
		return err
	}
	listed, err := rep.listing(stepRelist, r.files)
	if err != nil {
		return err
	}
	// Frames that we have not seen would have had to be checkpointed before the restart.
	if nothingMissed := r.main.settled && listed.main == r.main.stamp; !nothingMissed {
		data, atEnd, err := r.fromCursor(look{reply: rep, listed: listed, window: tail}, stepFrames)
		if err != nil {
			return err
		}
		after, _, err := r.fromCursor(look{reply: rep, listed: listed, window: anchor}, stepAnchor)
		if err != nil {
			return err
		}
		if listed.main.inode != r.main.inode || r.cursor.frames == 0 || !r.cursor.anchored(data) || !r.cursor.anchored(after) {
			return lost
		}
		found := r.cursor.scan(data)
		if whole := found.ended || atEnd && r.cursor.uncut(int64(len(data))); !whole {
			return lost
		}
		if err := r.apply(found); err != nil {
			return err
		}
	}
	r.cursor, r.main, r.checkpointed = cursor{header: next}, sight(listed.main), 0
	return nil
}

// maxTail bounds what is read of a finished generation. A longer one has been cut by journal_size_limit.
const maxTail = 8 << 20

// uncut reports whether a log that ends length bytes after c.start() ends where SQLite stopped
// writing. A cut by journal_size_limit leaves part of a frame, or else a round size.
func (c cursor) uncut(length int64) bool {
	size := c.start() + length
	return length%c.header.frameSize() == 0 && size%1024 != 0 && size%1000 != 0
}
