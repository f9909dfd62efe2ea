package devicedb

import (
	"context"

	"github.com/cartproof/cartproof/adb"
)

const (
	// smallSize is the size up to which a database is copied again whenever its main file changes.
	// That takes one round trip, and needs no reasoning about checkpoints.
	smallSize = 512 << 10
	// usualWindow is enough of the log for a few small commits.
	usualWindow = 36 << 10
)

// syncState says how a replica's image relates to the database on the device.
type syncState int

const (
	// unproven means that the pages only save transfers: each is compared with the device's before it is used.
	unproven syncState = iota
	// following means that the image is the database at the cursor.
	following
	// resting means that there is no log, and the image is the main file.
	resting
)

// replica keeps an image in step with a database on a device.
type replica struct {
	remote
	image  image
	state  syncState
	copies uint64

	main   observedStamp
	listed string // the listing when the image was last up to date

	cursor cursor
	// checkpointed is how many of the generation's frames were in the main file at main's stamp, or more.
	checkpointed int64
	// drained says that the main file holds the whole log, so the next write will restart it.
	drained bool
	logged  map[int]bool // during a copy: the pages that the log has supplied
	stride  int          // blocks of the main file per round trip
}

func (r *replica) small() bool { return r.image.size() <= smallSize }

// refresh returns a state that the database had since the call. The next call may change the image.
func (r *replica) refresh(ctx context.Context, planned *plannedReply) (image, error) {
	rep, sent, err := r.begin(ctx, planned)
	if err != nil {
		return image{}, err
	}
	if r.state == unproven {
		return r.copyFrom(ctx, rep, sent)
	}
	if !rep.has(stepList) {
		rep.sections[stepList] = section{data: rep.stderr}
	}
	listed, err := rep.listing(stepList, r.files)
	switch {
	case err != nil:
		return image{}, err
	case rep.has(stepHeader):
		return r.copyFrom(ctx, rep, sent)
	case r.state == resting:
		return r.finishAtRest(ctx, rep, sent)
	}
	window, err := r.reach(rep)
	if err == nil {
		err = r.follow(ctx, look{reply: rep, listed: listed, window: window, sent: sent})
	}
	return r.image, err
}

// opening is the first script of an attempt, and the only one of a usual snapshot.
func (r *replica) opening() *script {
	s := r.script()
	frames, again := func() { r.askNewFrames(s, "frames") }, func() { r.askCopy(s) }
	switch {
	case r.state == unproven:
		s.readStart(stepIndex, r.files.index, indexHeaderSize)
		s.list(stepList)
		again()
	case r.state == resting:
		s.listAndBranch(adb.Quote(r.listed), func() { r.askAtRest(s) }, again)
	case !r.small():
		// Nothing waits for the listing here, so it is made at the same time, and comes by stderr.
		r.askNewFrames(s, "listed_frames")
	case r.drained:
		s.listAndBranch(adb.Quote(r.listed), frames, again)
	default:
		s.listAndBranch(adb.Quote(r.main.line)+"*", frames, again)
	}
	return s
}
