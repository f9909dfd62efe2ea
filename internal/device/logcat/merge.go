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
	// lookBack is how many crashes may lie between them. A bug report lists the events after the whole log.
	lookBack = 1024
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
		known.reports = append(known.reports, r)
		if known.Process == "" || (known.nameIsCut && r.Process != "") || (r.id.source == fromTombstone && r.Process != "") {
			known.Process, known.nameIsCut = r.Process, r.nameIsCut
		}
		known.PID = cmp.Or(known.PID, r.PID)
		known.Reason = cmp.Or(known.Reason, r.Reason)
	}
	return crashes
}

// findCrash returns the crash nearest in time that r may be another report of.
func findCrash(crashes []Crash, r *report) (nearest *Crash) {
	least := maxGap
	for i := range crashes {
		c := &crashes[i]
		same := c.PID == r.PID
		if c.PID == 0 || r.PID == 0 {
			same = c.isNamed(r.Process) || r.isNamed(c.Process)
		}
		if !same || c.Kind != r.Kind {
			continue
		}
		gap := c.at.Sub(r.at).Abs()
		if c.at.IsZero() || r.at.IsZero() {
			gap = 0
		}
		told := slices.ContainsFunc(c.reports, func(other *report) bool { return other.id.source == r.id.source && other.section == r.section })
		if !told && gap <= least {
			nearest, least = c, gap
		}
	}
	return nearest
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
