package logcat

import (
	"cmp"
	"slices"
	"strings"
)

// finder collects reports. Messages of several processes may be interleaved.
type finder struct {
	// saved is true for a log that someone may have filtered.
	saved   bool
	section int
	reports []*report
	// latest has each author's last report, which a further line may belong to.
	latest map[author]*report
}

type author struct {
	pid int
	tag string
}

// reach is how many lines after a report's last one the next may come, where no header names its author.
const reach = 20

func (f *finder) add(e entry, line int) {
	who := author{e.pid, e.tag}
	last := f.latest[who]
	if last != nil && (last.section != f.section || (e.pid == 0 && line > last.lastLine+reach)) {
		last = nil
	}
	if last != nil && last.Reason == "" && last.id.source != fromEvents && last.extend(e.text) {
		last.doubtful, last.lastLine = false, line
		return
	}
	if last != nil && strings.HasPrefix(e.text, "Abort message: ") {
		last.textTime = e.time
	}
	r := startReport(e)
	if m := processLine.FindStringSubmatch(e.text); f.saved && e.tag == tagJava && m != nil && m[1] != "" {
		// A log that was filtered by the app's name has only this line.
		r, e.doubtful = newReport(fromProcess, Crash{Kind: Java, PID: number(m[2]), Process: m[1]}), false
	}
	if r == nil {
		return
	}
	r.Time, r.at, r.Line = e.time, clock(e.time), line
	r.id.time, r.id.writer, r.id.text = e.time, e.pid, e.text
	r.section, r.textTime, r.lastLine = f.section, e.time, line
	r.doubtful = e.doubtful && r.Kind != Native && r.id.source != fromEvents
	// All lines of one message have its author and its time. Two ANRs can have them too.
	if last != nil && r.Kind != ANR && e.pid != 0 && e.time != "" && e.time == last.textTime {
		r.within = cmp.Or(last.within, last)
	}
	if f.latest == nil {
		f.latest = map[author]*report{}
	}
	f.reports, f.latest[who] = append(f.reports, r), r
}

func (f *finder) crashes() []Crash {
	return merge(slices.DeleteFunc(slices.Clone(f.reports), func(r *report) bool {
		return r.doubtful || (r.within != nil && r.within.Process != r.Process)
	}))
}
