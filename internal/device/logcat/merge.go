package logcat

import (
	"cmp"
	"slices"
	"strconv"
	"time"
)

const (
	// Reports of one crash lie this close together. The stack dumps of an ANR,
	// which come between its two reports, can take most of a minute.
	maxGap = time.Minute
	// lookBack is how many crashes of other processes may lie between them.
	lookBack = 16
)

// merge joins the reports of each crash.
func merge(reports []*report) []Crash {
	var crashes []Crash
	for _, r := range reports {
		known := findCrash(crashes[max(0, len(crashes)-lookBack):], r)
		if known == nil {
			crashes = append(crashes, r.Crash)
			known = &crashes[len(crashes)-1]
		}
		known.reports = append(known.reports, r.id)
		if known.Process == "" || (known.nameIsCut && r.Process != "") || (r.id.source == fromTombstone && r.Process != "") {
			known.Process, known.nameIsCut = r.Process, r.nameIsCut
		}
		known.PID = cmp.Or(known.PID, r.PID)
		known.Reason = cmp.Or(known.Reason, r.Reason)
	}
	return crashes
}

// findCrash returns the latest crash that r may be another report of.
func findCrash(crashes []Crash, r *report) *Crash {
	for i, c := range slices.Backward(crashes) {
		same := c.PID == r.PID
		if c.PID == 0 || r.PID == 0 {
			same = c.isNamed(r.Process) || r.isNamed(c.Process)
		}
		told := slices.ContainsFunc(c.reports, func(id reportID) bool { return id.source == r.id.source })
		if same && !told && c.Kind == r.Kind && clock(c.Time).Sub(clock(r.Time)).Abs() <= maxGap {
			return &crashes[i]
		}
	}
	return nil
}

// clock reads a log's time well enough to subtract it from another of that log.
func clock(text string) time.Time {
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		return time.Unix(int64(seconds), 0)
	}
	for _, layout := range []string{"01-02 15:04:05", time.DateTime} {
		if at, err := time.Parse(layout, text[:min(len(text), len(layout))]); err == nil {
			return at
		}
	}
	return time.Time{}
}
