package logcat

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/adbd"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/testkit/drivertest"
)

const patience, pollInterval = 20 * time.Second, time.Millisecond

func mustWatch(t testing.TB, sh adb.Runner, pkg string) *Watcher {
	w, err := Watch(t.Context(), sh, pkg)
	require.NoError(t, err)
	return w
}

func kinds(t testing.TB, w *Watcher) []Kind {
	crashes, err := w.Crashes(t.Context())
	require.NoError(t, err)
	var all []Kind
	for _, c := range crashes {
		all = append(all, c.Kind)
	}
	return all
}

func TestOnlyTheAppsNewCrashesCount(t *testing.T) {
	phone := drivertest.Start(t, sim.Options{})
	logged := 0
	strike := func(pkg string, fail func(string) error) {
		phone.Run(t, "am force-stop "+pkg)
		phone.Open(t, pkg)
		require.NoError(t, fail(pkg))
		logged++
		require.Eventually(t, func() bool { all, _ := Read(t.Context(), phone.Shell); return len(all) == logged }, patience, pollInterval)
	}
	for kind, fail := range map[Kind]func(string) error{Java: phone.CrashApp, Native: phone.CrashAppNatively, ANR: phone.HangApp} {
		strike(drivertest.Package, fail)
		w := mustWatch(t, phone.Shell, drivertest.Package)
		strike(drivertest.Other, fail)
		assert.Empty(t, kinds(t, w), "an old %s crash, and another app's", kind)
		strike(drivertest.Package, fail)
		assert.Equal(t, []Kind{kind}, kinds(t, w))
	}
}

func TestKillsAndTheSystemsTroublesAreNoCrashes(t *testing.T) {
	phone := drivertest.Start(t, sim.Options{})
	w := mustWatch(t, phone.Shell, drivertest.Package)
	require.NoError(t, phone.KillApp(drivertest.Package))
	phone.Open(t, drivertest.Package)
	phone.Run(t, "pm clear "+drivertest.Package)
	phone.HangSystemUI()
	phone.Inject(failures.DumpCrash, 1)
	phone.Run(t, "uiautomator dump || true")

	all, err := Read(t.Context(), phone.Shell)
	require.NoError(t, err)
	assert.Len(t, all, 2, "System UI's and uiautomator's")
	before := phone.Device.Stats().RoundTrips
	assert.Empty(t, kinds(t, w))
	assert.Equal(t, before+1, phone.Device.Stats().RoundTrips)
}

func TestTheWatcherNeedsNoClockAndNoWholeLog(t *testing.T) {
	device := &drivertest.Reply{Stdout: javaCrash(900, 700, shop) + signal(901, 701, shop)}
	w := mustWatch(t, device, shop)

	device.Stdout += tombstone(902, 701, shop) + nativeEvent(902, shop)
	assert.Empty(t, kinds(t, w), "late reports of an old crash")
	device.Stdout = nativeEvent(902, shop)
	assert.Empty(t, kinds(t, w), "the rest of an old crash, once the ring has turned")
	device.Stdout += javaCrash(5, 700, shop+":sync")
	assert.Equal(t, []Kind{Java}, kinds(t, w), "the clock was set back")
	device.Stdout += javaEvent(5, 700, shop+":sync")
	assert.Equal(t, []Kind{Java}, kinds(t, w), "a second report")
	device.Stdout = ""
	assert.Equal(t, []Kind{Java}, kinds(t, w), "someone cleared the log")
}

func TestAnUnreadableLogIsNeverACleanOne(t *testing.T) {
	for _, reply := range []drivertest.Reply{
		{Stderr: "logcat read failure\n", ExitCode: 1},
		{Stderr: "/system/bin/sh: logcat: inaccessible or not found\n", ExitCode: 127},
		{Stderr: "read: unexpected EOF!\n"},
		{Stderr: "logcat: Unexpected EOF!\n", Stdout: javaCrash(1, 7, "other")},
		{Stdout: "Unable to open log device '/dev/log/crash': No such file or directory\n"},
		{Stdout: javaCrash(1, 7, shop)[:80]},
	} {
		device := &drivertest.Reply{}
		w := mustWatch(t, device, shop)
		*device = reply
		for range 2 {
			_, err := w.Crashes(t.Context())
			assert.ErrorIs(t, err, ErrUnreadable, reply)
		}
		_, err := Watch(t.Context(), device, shop)
		assert.ErrorIs(t, err, ErrUnreadable, reply)
	}

	phone := drivertest.Start(t, sim.Options{})
	phone.Inject(failures.UnreadableLog, 1)
	_, err := Read(t.Context(), phone.Shell)
	assert.ErrorIs(t, err, ErrUnreadable)
	phone.Transport().CutNext(adbd.Cut{Match: "logcat"})
	_, err = Read(t.Context(), phone.Shell)
	assert.ErrorIs(t, err, ErrUnreadable)
	assert.ErrorIs(t, err, adb.ErrTruncated)
}

// clockedLog is a device whose clock can be set, and whose logcat obeys -T.
type clockedLog struct {
	drivertest.Reply
	now     int
	entries map[int]string
	// decoded is how many entries the last logcat went through.
	decoded int
}

func (d *clockedLog) Run(_ context.Context, script string) (adb.Output, error) {
	_, since, _ := strings.Cut(script, " -T ")
	out := fmt.Sprintln(1_700_000_000 + d.now)
	d.decoded = 0
	for _, second := range slices.Sorted(maps.Keys(d.entries)) {
		if 1_700_000_000+second >= number(strings.TrimSuffix(since, ".0")) {
			out += d.entries[second]
			d.decoded++
		}
	}
	return adb.Output{Stdout: []byte(out)}, nil
}

func TestAStepReadsOnlyTheEndOfTheLog(t *testing.T) {
	device := &clockedLog{now: 5000, entries: map[int]string{1000: javaCrash(1000, 700, shop), 4990: signal(4990, 701, shop)}}
	w := mustWatch(t, device, shop)
	device.entries[5001] = nativeEvent(5001, shop)
	assert.Empty(t, kinds(t, w), "a late report of an old crash")
	assert.Equal(t, 2, device.decoded)

	device.now, device.entries[2000] = 2001, anrEvent(2000, 702, shop)
	assert.Equal(t, []Kind{ANR}, kinds(t, w), "the clock was set back")
}

func TestTextInAMessageIsNoCrash(t *testing.T) {
	for name, log := range map[string]string{
		"after a carriage return": message(1, 9, tagJava, "x\r"+strings.ReplaceAll(javaCrash(1, 700, shop), "\n", "\r")),
		"in another's exception":  javaCrash(1, 9, "other") + message(1, 9, tagJava, "FATAL EXCEPTION: main", "Process: "+shop+", PID: 9", "a.Error"),
		"in another's event":      javaEvent(1, 9, "other") + javaEvent(1, 700, shop),
		"in another's abort":      tombstone(1, 9, "other") + message(2, 9000, tagTombstone, "Abort message: 'x") + tombstone(2, 700, shop),
		"under the app's tag":     message(1, 700, "Shop", strings.Split(javaCrash(1, 700, shop)+tombstone(1, 700, shop), "\n")...),
		"with no header":          message(1, 700, "Shop", "typed") + "FATAL EXCEPTION: main\nProcess: " + shop + ", PID: 700\na.Error\n",
	} {
		device := &drivertest.Reply{}
		w := mustWatch(t, device, shop)
		device.Stdout = log
		assert.Empty(t, kinds(t, w), name)
	}
}
