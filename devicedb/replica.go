package devicedb

import (
	"context"
	"time"

	"github.com/cartproof/cartproof/adb"
)

const (
	// smallSize is the size up to which a database is copied again whenever its main file changes.
	// That takes one round trip, and needs no reasoning about checkpoints.
	smallSize = 512 << 10
	// usualWindow is enough of the log for a few small commits.
	usualWindow = 36 << 10
)

// basis is what a replica's image rests on.
type basis int

const (
	// unproven pages only save transfers: each is compared with the device's before it is used.
	unproven basis = iota
	// following means that the image is the database at the cursor.
	following
	// resting means that there is no log, and the image is the main file.
	resting
)

// replica keeps an image in step with a database on a device.
type replica struct {
	remote
	image   image
	basis   basis
	lineage uint64 // rises with each copy; within one, the image changes only by commits

	main    sighting
	listed  string // the listing when the image was last up to date
	logSize int64  // in that listing

	cursor    cursor
	guardByDD bool // the device's shell cannot read the log's header itself
	// checkpointed is how many of the generation's frames were in the main file at main's stamp, or more.
	checkpointed int64
	// drained says that the main file holds the whole log, so the next write will restart it.
	drained bool
	recent  int64        // a decaying maximum of the bytes that the log grew by between snapshots
	logged  map[int]bool // during a copy: the pages that the log has supplied
	stride  int          // blocks of the main file per round trip
}

func (r *replica) small() bool { return r.image.size() <= smallSize }

// expected is how much of the log to ask for when it has changed by an unknown amount. Too little costs
// a round trip. Too much costs bytes, but only if frames of an older generation lie behind the cursor.
func (r *replica) expected() int64 {
	if r.logSize <= r.cursor.start()+r.cursor.header.frameSize() {
		return firstWindow
	}
	return max(usualWindow, r.recent+2*r.cursor.header.frameSize())
}

// refresh returns a state that the database had since the call. The image is only lent.
func (r *replica) refresh(ctx context.Context) (image, error) {
	if r.basis == unproven {
		return r.copyAfresh(ctx)
	}
	s := r.script()
	s.listAndBranch()
	quiet, busy := r.window(frameHeaderSize), r.window(r.expected())
	if r.basis == resting {
		s.branch(adb.Quote(r.listed), func() { r.askAtRest(s) })
	} else {
		s.branch(adb.Quote(r.listed), func() { r.askFrames(s, quiet) })
		if r.small() && !r.drained {
			s.branch(adb.Quote(r.main.line)+"*", func() { r.askFrames(s, busy) })
		}
	}
	s.branch("*", func() {
		if r.basis == resting || r.small() {
			r.askCopy(s)
		} else {
			r.askFrames(s, busy)
		}
	})

	sent := time.Now()
	rep, err := r.run(ctx, s)
	if err != nil {
		return image{}, err
	}
	listed, err := rep.listing(stepList, r.files)
	switch {
	case err != nil:
		return image{}, err
	case rep.has(stepHeader):
		return r.copyFrom(ctx, rep, sent)
	case r.basis == resting:
		return r.finishAtRest(ctx, rep, sent)
	case listed.text == r.listed:
		busy = quiet
	}
	before := r.cursor
	if err := r.follow(ctx, look{reply: rep, listed: listed, window: busy, sent: sent}); err != nil {
		return image{}, err
	}
	if grown := r.cursor.start() - before.start(); grown > 0 && before.header == r.cursor.header {
		r.recent = min(max(grown, r.recent-r.recent/8), firstWindow)
	}
	return r.image, nil
}
