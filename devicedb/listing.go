package devicedb

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// stamp is one line of stat's output. The zero stamp is a file that does not exist.
type stamp struct {
	line  string
	inode string
	size  int64
}

// tick is how long after a write another one may leave the same stamp.
func (s stamp) tick() time.Duration {
	fields := strings.Fields(s.line)
	if len(fields) > 3 {
		if _, fraction, _ := strings.Cut(fields[3], "."); strings.Trim(fraction, "0") != "" {
			return 20 * time.Millisecond // twice the coarsest tick of Linux's clock for files
		}
	}
	return 2 * time.Second
}

type listing struct {
	text      string // as the shell's $(…) gives it
	main, log stamp
}

func parseListing(text string, f files) listing {
	l := listing{text: strings.TrimRight(text, "\n")}
	for line := range strings.SplitSeq(l.text, "\n") {
		fields := strings.SplitN(line, " ", 3)
		if len(fields) < 3 {
			continue
		}
		size, err := strconv.ParseInt(fields[1], 10, 64)
		switch {
		case err != nil || size < 0:
		case strings.HasSuffix(line, " "+f.log):
			l.log = stamp{line, fields[0], size}
		case strings.HasSuffix(line, " "+f.main):
			l.main = stamp{line, fields[0], size}
		}
	}
	return l
}

// listing returns the stamps that a step printed, if they show a database within the limits.
func (r reply) listing(name step, f files) (listing, error) {
	// The status says nothing, since stat also fails for a log that is rightly missing.
	l := parseListing(string(r.sections[name].data), f)
	switch {
	case l.main == stamp{} && !bytes.Contains(r.stderr, []byte("No such file")):
		return l, fmt.Errorf("%w: %s", ErrUnreadable, excerpt(r.stderr))
	case l.main == stamp{}:
		return l, fmt.Errorf("%w: check the name, and that the app has run since its data was cleared", ErrNotFound)
	case l.main.size == 0:
		return l, fmt.Errorf("%w: the file is still empty", ErrNotFound)
	}
	if err := checkSize("the file", l.main.size); err != nil {
		return l, err
	}
	return l, checkSize("its -wal file", l.log.size)
}

// observedStamp is a stamp of the main file and what is known about its age. Only the host's monotonic
// clock is used, so the device's time of day does not matter.
type observedStamp struct {
	stamp
	since time.Time // when the first reply with this stamp had arrived
	// settled says that the copy was found complete a tick or more after that, so that any later
	// write to the main file must change the stamp.
	settled bool
}

func observe(s stamp) observedStamp { return observedStamp{stamp: s, since: time.Now()} }

// confirm notes that a script sent at the given time found the stamp unchanged and the copy complete.
func (s *observedStamp) confirm(sent time.Time) {
	s.settled = s.settled || sent.Sub(s.since) >= s.tick()
}
