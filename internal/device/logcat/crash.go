// Package logcat finds crashes and ANRs in Android's log. Kills for memory or by
// the user, and processes that merely end, are neither.
package logcat

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// MaxLine is the length of the longest line. Android's own limit is about 4 KB.
const MaxLine = 1 << 20

// ErrUnreadable means that there is no log to tell whether anything crashed.
var ErrUnreadable = errors.New("the log is unreadable")

// Kind is the way in which a process failed.
type Kind string

// The kinds.
const (
	Java   Kind = "java"
	Native Kind = "native"
	ANR    Kind = "anr"
)

// Crash is one failure of one process, however many messages report it.
type Crash struct {
	Kind Kind `json:"kind"`
	// Process is empty for a shell tool, such as uiautomator, which has no name.
	Process string `json:"process"`
	// PID is zero where the log does not give it.
	PID int `json:"pid,omitempty"`
	// Time is as the log prints it.
	Time string `json:"time,omitempty"`
	// Reason is the exception, the signal or what timed out.
	Reason string `json:"reason"`
	// Line is where the first report starts, from 1.
	Line int `json:"line"`

	// reports are the messages that tell of it.
	reports []*report
	// at is Time, read.
	at time.Time
	// nameIsCut is true while Process is the kernel's name for it, of 15 characters.
	nameIsCut bool
}

// kernelNameLength is as much of a process's name as the kernel keeps. Android
// gives it the end of an app's name.
const kernelNameLength = 15

// String describes the crash in one line that is safe to print.
func (c Crash) String() string {
	what := map[Kind]string{Java: "Java crash", Native: "native crash", ANR: "ANR"}[c.Kind]
	if c.Process == "" {
		return fmt.Sprintf("%s in a process without a name: %.300q", what, c.Reason)
	}
	return fmt.Sprintf("%s in %.200q: %.300q", what, c.Process, c.Reason)
}

// ReadableTime returns Time, with seconds since 1970 as a local date and time.
func (c Crash) ReadableTime() string {
	// Less would be seconds since boot, which the monotonic format prints.
	const year2001 = 1e9
	if at := clock(c.Time); at.Unix() >= year2001 && !strings.Contains(c.Time, " ") {
		return at.Format(time.DateTime)
	}
	return c.Time
}

// Of reports whether the process is the package's main one, or one like "pkg:sync".
func (c Crash) Of(pkg string) bool {
	owner, _, _ := strings.Cut(c.Process, ":")
	return owner == pkg || c.isNamed(pkg)
}

func (c Crash) isNamed(process string) bool {
	return c.Process == process || (c.nameIsCut && strings.HasSuffix(process, c.Process))
}

// Only keeps the crashes of one package.
func Only(pkg string, crashes []Crash) []Crash {
	return slices.DeleteFunc(slices.Clone(crashes), func(c Crash) bool { return !c.Of(pkg) })
}
