package logcat

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/cartproof/cartproof/adb"
)

const (
	// command asks both buffers, as either alone can miss a crash: an ANR is only
	// an event, and the events of a busy device are soon overwritten.
	command     = "logcat -d -b crash -b events -v epoch -s AndroidRuntime:E libc:F DEBUG:F am_crash:I am_anr:I"
	readTimeout = 30 * time.Second
	// clockSlack is how far the device's clock may fall behind ours between two readings.
	clockSlack = 10 * time.Second
)

// complaint matches what logcat says when it stops early, at times with exit status 0.
var complaint = regexp.MustCompile(`(?mi)^(logcat[: ]|read: |unable to open log|unexpected EOF).*`)

// Read lists the crashes of all processes that are still in a device's log.
func Read(ctx context.Context, sh adb.Runner) ([]Crash, error) {
	log, err := fetch(ctx, sh, command)
	if err != nil {
		return nil, err
	}
	return ParseLive(log)
}

func fetch(ctx context.Context, sh adb.Runner, script string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	out, err := sh.Run(ctx, script)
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
// old ones and does not date them, since a device's clock can be set back; and it never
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
	// deviceTime is the device's clock at the last reading, which was sent at hostTime.
	deviceTime, hostTime time.Time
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
	log, err := w.fetchRecent(ctx)
	if err != nil {
		return nil, err
	}
	if digest := maphash.Bytes(w.seed, log); digest != w.digest {
		all, err := ParseLive(log)
		if err != nil {
			w.deviceTime = time.Time{}
			return nil, err
		}
		w.digest = digest
		w.note(Only(w.pkg, all))
	}
	return slices.Clone(w.crashes), nil
}

// fetchRecent reads only what was logged since shortly before the last reading, as logcat decodes every event before
// it filters them. The overlap keeps the reports of one crash together. If the device's clock went back, it reads all.
func (w *Watcher) fetchRecent(ctx context.Context) ([]byte, error) {
	script, last, lastSent, sent := "date +%s; "+command, w.deviceTime, w.hostTime, time.Now()
	if !last.IsZero() {
		script += fmt.Sprintf(" -T %d.0", max(1, last.Add(-maxGap-clockSlack).Unix()))
	}
	w.deviceTime = time.Time{} // After a failure, the next reading is of all.
	log, err := fetch(ctx, w.sh, script)
	if err != nil {
		return nil, err
	}
	first, rest, _ := bytes.Cut(log, []byte("\n"))
	var now time.Time
	if seconds, err := strconv.ParseInt(string(first), 10, 64); err == nil {
		log, now = rest, time.Unix(seconds, 0)
	}
	if !last.IsZero() && now.Sub(last) < time.Since(lastSent)-clockSlack {
		return w.fetchRecent(ctx)
	}
	w.deviceTime, w.hostTime = now, sent
	return log, nil
}

// note keeps the crashes that no earlier reading told of. Reports of one crash
// arrive one by one, so a late report of an old crash is not a new crash.
func (w *Watcher) note(crashes []Crash) {
	for _, crash := range crashes {
		if !slices.ContainsFunc(crash.reports, func(r *report) bool { return w.seen[r.id] }) {
			w.crashes = append(w.crashes, crash)
		}
	}
	for _, crash := range crashes {
		for _, r := range crash.reports {
			w.seen[r.id] = true
		}
	}
}
