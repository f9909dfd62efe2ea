package logcat

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"regexp"
	"slices"
	"time"

	"github.com/cartproof/cartproof/adb"
)

const (
	// command asks both buffers, as either alone can miss a crash: an ANR is only
	// an event, and the events of a busy device are soon overwritten.
	command     = "logcat -d -b crash -b events -v epoch -s AndroidRuntime:E libc:F DEBUG:F am_crash:I am_anr:I"
	readTimeout = 30 * time.Second
)

// complaint matches what logcat says when it stops early, at times with exit status 0.
var complaint = regexp.MustCompile(`(?mi)^(logcat[: ]|read: |unable to open log|unexpected EOF).*`)

// Read lists the crashes of all processes that are still in a device's log.
func Read(ctx context.Context, sh adb.Runner) ([]Crash, error) {
	log, err := fetch(ctx, sh)
	if err != nil {
		return nil, err
	}
	return Parse(bytes.NewReader(log))
}

func fetch(ctx context.Context, sh adb.Runner) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	out, err := sh.Run(ctx, command)
	if said := complaint.Find(out.Stderr); err == nil && said != nil {
		err = fmt.Errorf("the device says %.200q", said)
	}
	if err == nil && len(out.Stdout) > 0 && !bytes.HasSuffix(out.Stdout, []byte("\n")) {
		err = errors.New("it is cut short")
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	return out.Stdout, nil
}

// Watcher tells one app's new crashes from all else in the log. It remembers the
// old ones and trusts no clock, since a device's can be set back; and it never
// clears the log, which is other people's too. It is not for concurrent use.
type Watcher struct {
	sh  adb.Runner
	pkg string
	// seen has every report of a crash of the app that was ever read.
	seen map[reportID]bool
	// crashes outlast the log, which is a ring.
	crashes []Crash
	// digest is of the last reading, which is usually the next one too.
	digest uint64
	seed   maphash.Seed
}

// Watch starts to watch a package. What is in the log now is old.
func Watch(ctx context.Context, sh adb.Runner, pkg string) (*Watcher, error) {
	w := &Watcher{sh: sh, pkg: pkg, seen: map[reportID]bool{}, seed: maphash.MakeSeed()}
	if _, err := w.Crashes(ctx); err != nil {
		return nil, err
	}
	w.crashes = nil
	return w, nil
}

// Crashes lists the app's crashes and ANRs since [Watch], in one round trip.
func (w *Watcher) Crashes(ctx context.Context) ([]Crash, error) {
	log, err := fetch(ctx, w.sh)
	if err != nil {
		return nil, err
	}
	if digest := maphash.Bytes(w.seed, log); digest != w.digest {
		all, err := Parse(bytes.NewReader(log))
		if err != nil {
			return nil, err
		}
		w.digest = digest
		w.note(Only(w.pkg, all))
	}
	return slices.Clone(w.crashes), nil
}

// note keeps the crashes that no earlier reading told of. Reports of one crash
// arrive one by one, so a late report of an old crash is not a new crash.
func (w *Watcher) note(crashes []Crash) {
	for _, crash := range crashes {
		if !slices.ContainsFunc(crash.reports, func(id reportID) bool { return w.seen[id] }) {
			w.crashes = append(w.crashes, crash)
		}
	}
	for _, crash := range crashes {
		for _, id := range crash.reports {
			w.seen[id] = true
		}
	}
}
