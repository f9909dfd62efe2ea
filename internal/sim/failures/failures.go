// Package failures names the ways in which a simulated phone can be told to
// misbehave, and keeps count of them. Each imitates a failure of real Android.
package failures

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Kind is a failure that fires when the phone next does the thing it spoils.
type Kind string

// Failures of input.
const (
	// LostInput drops the events of one input command, which still exits 0.
	LostInput Kind = "lost-input"
)

// Failures of a UI dump, by the stock tool or the resident server.
const (
	// DumpNotIdle waits for [Delays.Idle], says that the screen never came to
	// rest, exits 0 and leaves any old file.
	DumpNotIdle Kind = "dump-not-idle"
	// DumpNullRoot says that there is no root node, exits 0 and leaves any old file.
	DumpNullRoot Kind = "dump-null-root"
	// DumpCrash kills the dumper, which logs a fatal exception that is no app's.
	DumpCrash Kind = "dump-crash"
	// DumpTaken fails as if another client held the only UiAutomation connection.
	DumpTaken Kind = "dump-taken"
	// DumpKilled kills the dumper when half of the file is written.
	DumpKilled Kind = "dump-killed"
	// DumpUnwritten reports success and writes nothing.
	DumpUnwritten Kind = "dump-unwritten"
	// DumpErrorText reports success and writes an error message in place of the XML.
	DumpErrorText Kind = "dump-error-text"
	// DumpStale gives the previous dump's tree again, as a stale node cache does.
	DumpStale Kind = "dump-stale"
	// IllegalLabel adds a label with a NUL, on which the XML serializer throws.
	IllegalLabel Kind = "illegal-label"
	// MisleadingLabels adds labels that read like the dumper's error messages.
	MisleadingLabels Kind = "misleading-labels"
)

// Failures of the way to an app's database.
const (
	// RunAsUnknown makes run-as deny that the package exists.
	RunAsUnknown Kind = "run-as-unknown"
	// UnreadableDatabase refuses to open a file of a databases folder.
	UnreadableDatabase Kind = "unreadable-database"
	// ShortRead ends the reading of such a file early, with no error.
	ShortRead Kind = "short-read"
	// CheckpointMidCopy checkpoints the database and restarts its log while one
	// of its files is being read. No row that the app wrote changes.
	CheckpointMidCopy Kind = "checkpoint-mid-copy"
)

// Failures of launches, logs and screenshots.
const (
	// UnreadableLog makes logcat fail before it prints anything.
	UnreadableLog Kind = "unreadable-log"
	// MissingActivity makes "am start" report an unknown activity and exit 0.
	MissingActivity Kind = "missing-activity"
	// LaunchTimeout makes "am start -W" report a timeout for a launch that works.
	LaunchTimeout Kind = "launch-timeout"
	// LostLaunch kills the app as soon as "am start" has reported it started, with
	// no crash, as the removal of its old task can just after "pm clear".
	LostLaunch Kind = "lost-launch"
	// ScreencapWarning makes screencap warn of several displays before the image.
	ScreencapWarning Kind = "screencap-warning"
)

// Failures of a phone that has only just started.
const (
	// Booting denies that the boot is complete. Until it has fired for the last time, wm fails.
	Booting Kind = "booting"
	// FallbackHome names Settings' placeholder as the home app.
	FallbackHome Kind = "fallback-home"
	// SetupHome names the SDK's setup activity as the home app.
	SetupHome Kind = "setup-home"
)

// Kinds lists every Kind.
func Kinds() []Kind {
	return []Kind{
		LostInput, DumpNotIdle, DumpNullRoot, DumpCrash, DumpTaken, DumpKilled, DumpUnwritten,
		DumpErrorText, DumpStale, IllegalLabel, MisleadingLabels, RunAsUnknown, UnreadableDatabase,
		ShortRead, CheckpointMidCopy, UnreadableLog, MissingActivity, LaunchTimeout, LostLaunch, ScreencapWarning,
		Booting, FallbackHome, SetupHome,
	}
}

// Parse reads values of --fault, each NAME or NAME=N, into the times for [Board.Inject].
func Parse(values []string) (map[Kind]int, error) {
	times := map[Kind]int{}
	for _, value := range values {
		name, count, counted := strings.Cut(value, "=")
		n, err := strconv.Atoi(count)
		switch {
		case !slices.Contains(Kinds(), Kind(name)):
			return nil, fmt.Errorf("unknown fault %q; choose from %s", name, Names(", "))
		case !counted:
			n = Always
		case err != nil || n < 1:
			return nil, fmt.Errorf("--fault %q needs a number of times above 0, as in %s=3", value, name)
		}
		times[Kind(name)] = n
	}
	return times, nil
}

// Names joins the names of all kinds.
func Names(separator string) string {
	var names []string
	for _, kind := range Kinds() {
		names = append(names, string(kind))
	}
	return strings.Join(names, separator)
}

// Always, as a number of times, keeps a failure on until it is switched off.
const Always = -1

// Delays slow a phone down. The zero value is a phone that never waits.
type Delays struct {
	// Input is the time from an input command to its events reaching the window.
	Input time.Duration
	// Write is how long each write to an app's database waits.
	Write time.Duration
	// Dump is how long every stock dump takes; a second or more on Android.
	Dump time.Duration
	// Idle is how long a dump waits before [DumpNotIdle] fails it; ten seconds on Android.
	Idle time.Duration
	// ANR is the time from an app's hanging to the system's report; five seconds on Android.
	ANR time.Duration
}

// Board holds one phone's switches. Its zero value has them all off, and it is
// safe for concurrent use.
type Board struct {
	mu     sync.Mutex
	left   map[Kind]int
	fired  map[Kind]int
	delays Delays
}

// Inject makes a failure fire the next so many times. Zero switches it off.
func (b *Board) Inject(kind Kind, times int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.left == nil {
		b.left, b.fired = map[Kind]int{}, map[Kind]int{}
	}
	b.left[kind] = times
}

// Armed reports whether the failure is on.
func (b *Board) Armed(kind Kind) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.left[kind] != 0
}

// Fires reports whether the failure is on, and uses up one of its times.
func (b *Board) Fires(kind Kind) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.left[kind] == 0 {
		return false
	}
	if b.left[kind] > 0 {
		b.left[kind]--
	}
	b.fired[kind]++
	return true
}

// Fired counts the times that a failure has fired since the phone started.
func (b *Board) Fired(kind Kind) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.fired[kind]
}

// SetDelays replaces all the delays.
func (b *Board) SetDelays(delays Delays) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.delays = delays
}

// Delays returns the delays in force.
func (b *Board) Delays() Delays {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.delays
}

// Clear switches off every failure and delay.
func (b *Board) Clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	clear(b.left)
	b.delays = Delays{}
}
