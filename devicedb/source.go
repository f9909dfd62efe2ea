package devicedb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/cartproof/cartproof/adb"
)

const (
	// maxRetries bounds the attempts that the app's own writes may spoil.
	maxRetries = 100
	// maxFailures bounds the attempts that end in a cut or a failed read. One alone may be no more
	// than a file that was deleted or truncated at the wrong moment.
	maxFailures = 4
)

// Source takes snapshots of one database of one app. It is safe for concurrent use; calls take turns.
// It holds one copy of the database in memory, whose unchanged pages its snapshots share.
type Source struct {
	label   string
	invalid error
	turn    chan struct{} // a mutex that a context can give up on

	replica replica
	last    image
	seq     uint64
	plan    *Plan   // nil once the replica may have moved on
	engine  *engine // nil once closed
}

// NewSource names a database without touching the device. The name is the one that the app gives to
// Room, such as "app.db". A name with a slash is a path, absolute or from the app's data folder:
// "no_backup/androidx.work.workdb". What is not there is looked for in device-protected storage.
// From its first snapshot on, the Source keeps a shell open in the folder of the user who was then in front.
func NewSource(device Device, pkg, name string) *Source {
	file := name
	switch {
	case !strings.Contains(name, "/"):
		file = "databases/" + name
	case strings.HasPrefix(name, "-"):
		file = "./" + name
	}
	s := &Source{
		label:   fmt.Sprintf("%s of %s", excerpt([]byte(file)), excerpt([]byte(pkg))),
		turn:    make(chan struct{}, 1),
		replica: replica{remote: newRemote(device, pkg, file)},
		engine:  newEngine(),
	}
	switch {
	case !isPackageName(pkg):
		s.invalid = fmt.Errorf("%w: %q is not a package name", ErrAccess, pkg)
	case name == "" || strings.Contains(name, `\`) || strings.ContainsFunc(name, unicode.IsControl): // mksh's echo would alter it.
		s.invalid = fmt.Errorf("%w: %q is not a file name, or has a backslash or a control character", ErrNotFound, name)
	}
	return s
}

func isPackageName(pkg string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return pkg != "" && strings.Contains(letters, pkg[:1]) && strings.Trim(pkg, letters+"0123456789._") == ""
}

// Snapshot returns a state that the database had at some moment during the call. Close it after use.
func (s *Source) Snapshot(ctx context.Context) (*Snapshot, error) { return s.snapshot(ctx, nil) }

func (s *Source) snapshot(ctx context.Context, planned *plannedReply) (*Snapshot, error) {
	if s.invalid != nil {
		return nil, s.invalid
	}
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if s.engine == nil {
		return nil, ErrClosed
	}
	if planned != nil && (s.plan == nil || planned.plan != s.plan) {
		planned = nil
	}
	s.plan = nil
	im, err := s.read(ctx, planned)
	if err == nil {
		err = im.check()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.label, err)
	}
	if !slices.Equal(im.pages, s.last.pages) {
		s.last = im.clone()
		s.seq++
	}
	return &Snapshot{Seq: s.seq, Stats: s.replica.stats, image: s.last, lineage: lineage{s.replica.mark, s.replica.copies}, engine: s.engine.retain()}, nil
}

// read tries until an attempt passes its checks. It never waits: each attempt is a round trip.
func (s *Source) read(ctx context.Context, planned *plannedReply) (image, error) {
	r := &s.replica
	r.stats, r.stride = Stats{}, maxStride
	for failures := 0; ; r.stats.Retries++ {
		copying := r.state == unproven
		im, err := r.refresh(ctx, planned)
		planned = nil
		if err == nil {
			return im, nil
		}
		var why moved
		var short wrongLength
		switch {
		case ctx.Err() != nil && r.stats.Retries > failures+1:
			return image{}, fmt.Errorf("%w: %w", ErrBusy, ctx.Err())
		case ctx.Err() != nil:
			return image{}, ctx.Err()
		case errors.As(err, &why):
			r.state = unproven
			if copying {
				r.stride = max(r.stride/2, 1)
			}
			if r.stats.Retries >= maxRetries {
				return image{}, fmt.Errorf("%w: %w, %d times over", ErrBusy, why, r.stats.Retries)
			}
		case errors.As(err, &short) && r.stats.Retries < maxRetries:
			// An app that truncates its log at every checkpoint causes this again and again.
		case errors.Is(err, adb.ErrTruncated) || errors.Is(err, ErrUnreadable):
			if failures++; failures >= maxFailures || r.stats.Retries >= maxRetries {
				return image{}, err
			}
		default:
			r.state = unproven
			return image{}, err
		}
	}
}

// Forget makes the next snapshot check every page against the device. Call it after clearing the
// app's data, restoring an emulator's snapshot or reconnecting. The Source notices all of these by
// itself; Forget makes that independent of the files' timestamps. It also asks again which user is in front.
func (s *Source) Forget() {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	s.replica.state, s.plan = unproven, nil
	s.replica.leave()
}

// Close frees the Source's copy and its shell. Open snapshots stay usable, and the device stays open.
func (s *Source) Close() error {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	if s.engine == nil {
		return nil
	}
	s.replica.leave()
	engine := s.engine
	s.engine, s.replica, s.last = nil, replica{}, image{}
	return engine.release()
}
