package devicedb

import "context"

// maxLooks bounds the round trips spent on catching up with the log once.
const maxLooks = 32

const (
	mainMoved  = moved("the main file changed while it was read")
	framesLost = moved("the log restarted and overwrote frames that were not yet read")
)

// follow applies every commit made before l was taken, looking again until a look shows them all.
func (r *replica) follow(ctx context.Context, l look) error {
	mainHadChanged := false
	for looks := 1; ; looks++ {
		done, err := r.advance(l)
		if done && l.listed.main == r.main.stamp {
			r.main.confirm(l.sent)
		} else if done {
			done, err = r.acceptCheckpoint(l, mainHadChanged)
			mainHadChanged = true
		}
		switch {
		case err != nil:
			return err
		case done:
			r.listed = l.listed.text
			return nil
		case looks == maxLooks:
			return moved("the log grows or restarts faster than it can be read")
		}
		if l, err = r.lookThoroughly(ctx, r.script(), usualWindow, max(firstWindow, l.listed.log.size)); err != nil {
			return err
		}
	}
}

// advance applies the commits that one look proves, and reports whether it saw the end of the log.
func (r *replica) advance(l look) (done bool, err error) {
	header, err := r.guard(l)
	switch {
	case err != nil:
		return false, err
	case l.listed.main.inode != r.main.inode:
		return false, moved("the database was replaced")
	case header.follows(r.cursor.header) && !r.small():
		return r.crossRestart(l, header)
	case header != r.cursor.header:
		return false, moved("the log restarted while it was read")
	}
	data, atEnd, err := r.fromCursor(l, stepFrames, l.window)
	if err != nil {
		return false, err
	}
	if !r.cursor.anchored(data) {
		return false, moved("the log has another history than before")
	}
	found := r.cursor.scan(data)
	return found.ended || atEnd, r.apply(found)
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
func (r *replica) acceptCheckpoint(l look, changedEarlier bool) (bool, error) {
	if r.small() {
		return false, mainMoved
	}
	if !l.has(stepIndex) {
		return false, nil
	}
	index := l.index()
	done, begun, ok := checkpointProgress(index, r.cursor.header)
	switch {
	case len(index) < indexHeaderSize:
		return false, mainMoved
	case !ok || begun > done: // A restart or a checkpoint is under way.
		return false, nil
	case done > r.checkpointed:
		r.main, r.checkpointed = observe(l.listed.main), done
		return true, nil
	case changedEarlier:
		return false, mainMoved
	}
	return false, nil // A checkpoint may have come between reading the index and the listing.
}

// crossRestart finishes the cursor's generation and goes on into the next.
func (r *replica) crossRestart(l look, next logHeader) (done bool, err error) {
	head := l.sections[stepHead].data
	if began, _ := parseLogHeader(head); began != next {
		return false, nil // The old generation may have gone on after this look read its end.
	}
	// Frames that we have not seen would have had to be checkpointed before the restart.
	nothingMissed := r.checkpointed == r.cursor.frames && r.main.settled && l.listed.main == r.main.stamp
	if err := r.finishGeneration(l); err != nil && !nothingMissed {
		return false, err
	}
	_, begun, _ := checkpointProgress(l.index(), next)
	if l.listed.main != r.main.stamp && r.checkpointed == r.cursor.frames && begun == 0 {
		return false, mainMoved // Neither generation had anything for a checkpoint to write.
	}
	r.cursor, r.main, r.checkpointed = cursor{header: next}, observe(l.listed.main), 0
	found := r.cursor.scan(head[logHeaderSize:])
	return found.ended, r.apply(found)
}

// finishGeneration applies the last commits of a generation that is over. The next one overwrites the
// log from its start, so while the anchor stands, so do the frames behind it.
func (r *replica) finishGeneration(l look) error {
	data, atEnd, err := r.fromCursor(l, stepFrames, l.window)
	if err != nil {
		return err
	}
	after, _, err := r.fromCursor(l, stepAnchor, r.window(0))
	if err != nil {
		return err
	}
	if r.cursor.frames == 0 || !r.cursor.anchored(data) || !r.cursor.anchored(after) {
		return framesLost
	}
	found := r.cursor.scan(data)
	if whole := found.ended || atEnd && r.cursor.uncut(int64(len(data))); !whole {
		return framesLost
	}
	return r.apply(found)
}

// uncut reports whether a log that ends length bytes after c.start() ends where SQLite stopped
// writing. A cut by journal_size_limit leaves part of a frame, or else a round size.
func (c cursor) uncut(length int64) bool {
	size := c.start() + length
	return length%c.header.frameSize() == 0 && size%1024 != 0 && size%1000 != 0
}
