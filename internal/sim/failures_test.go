package sim_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/devicedb"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/failures"
)

func TestEachFailureFiresOnceAndThenPasses(t *testing.T) {
	const (
		dumped  = "UI hierchary dumped to: " + dumpFile + "\n"
		oldDump = "echo old > " + dumpFile + "; uiautomator dump && cat " + dumpFile
	)
	// Each case has a script, and patterns for what it gives when the failure fires.
	cases := map[failures.Kind]struct {
		script string
		want   result
	}{
		failures.DumpNotIdle:        {oldDump, result{"^old\n$", "^ERROR: could not get idle state.\n$", 0}},
		failures.DumpNullRoot:       {oldDump, result{"^old\n$", "^ERROR: null root node returned by UiTestAutomationBridge.\n$", 0}},
		failures.DumpUnwritten:      {oldDump, result{"^" + dumped + "old\n$", "^$", 0}},
		failures.DumpErrorText:      {oldDump, result{"^" + dumped + "ERROR: ", "^$", 0}},
		failures.DumpKilled:         {"uiautomator dump; s=$?; grep -c /hierarchy " + dumpFile + "; exit $s", result{"^0\n$", "^Killed\n$", 137}},
		failures.DumpCrash:          {dump + " || " + crashLog, result{`FATAL EXCEPTION: main\n.*: PID: \d+\n.*childNafCheck`, "^Killed\n$", 0}},
		failures.DumpTaken:          {dump + " || " + crashLog, result{"already registered!", "^Killed\n$", 0}},
		failures.IllegalLabel:       {dump + " || " + crashLog, result{`Illegal character \(U\+0\)`, "^Killed\n$", 0}},
		failures.MisleadingLabels:   {dump, result{`text="Killed".*text="ERROR: could not get idle state.".*</hierarchy>$`, "^$", 0}},
		failures.RunAsUnknown:       {inStore + "id", result{"^$", "^run-as: unknown package: ", 1}},
		failures.UnreadableDatabase: {inStore + "cat " + storeDB, result{"^$", "^cat: " + storeDB + ": Permission denied\n$", 1}},
		failures.ShortRead:          {inStore + "wc -c " + storeDB, result{"^2048 ", "^$", 0}},
		failures.UnreadableLog:      {crashLog, result{"^$", "Unexpected EOF", 1}},
		failures.MissingActivity:    {startStore, result{"Error type 3\n", "^$", 0}},
		failures.LaunchTimeout:      {startStore, result{`Status: timeout\nLaunchState: UNKNOWN \(-1\)\nActivity: .*\nWaitTime: \d+\nComplete\n$`, "^$", 0}},
		failures.LostLaunch:         {startStore + "; pidof " + wire.Package + "; logcat -d -b crash -v raw", result{`Status: ok\n(?s:.*)Complete\n$`, "^$", 0}},
		failures.Booting:            {"wm size; getprop sys.boot_completed", result{"^\n$", "Can't find service", 0}},
		failures.FallbackHome:       {"pm resolve-activity --brief -a android.intent.action.MAIN -c android.intent.category.HOME", result{"FallbackHome", "^$", 0}},
		failures.SetupHome:          {"pm resolve-activity --brief -a android.intent.action.MAIN -c android.intent.category.HOME", result{"sdksetup", "^$", 0}},
		failures.ScreencapWarning:   {"screencap -p 2>&1 | head -c 40", result{`^\[Warning\] Multiple displays`, "^$", 0}},
	}
	// These three have tests of their own.
	assert.Len(t, failures.Kinds(), len(cases)+len([]failures.Kind{failures.LostInput, failures.DumpStale, failures.CheckpointMidCopy}))
	for kind, c := range cases {
		t.Run(string(kind), func(t *testing.T) {
			f := boot(t)
			f.run(startStore)
			f.Inject(kind, 1)
			got := f.try(c.script)
			assert.Regexp(t, c.want.out, got.out)
			assert.Regexp(t, c.want.err, got.err)
			assert.Equal(t, c.want.code, got.code)

			after := f.try(c.script)
			assert.NotRegexp(t, c.want.out, after.out)
			assert.Equal(t, result{out: after.out}, after)
			assert.Equal(t, 1, f.Fired(kind))
		})
	}
}

func TestLostAndLateInput(t *testing.T) {
	f := boot(t)
	f.run(startNotes)
	f.Inject(failures.LostInput, failures.Always)
	f.run("input text lost; input tap 1 100")
	f.ClearFailures()
	f.SetDelays(failures.Delays{Input: 30 * time.Millisecond})
	sent := time.Now()
	f.run("input text late")
	f.ClearFailures()
	f.run("input text r")
	f.await(dump, `text="later"`)
	assert.GreaterOrEqual(t, time.Since(sent), 30*time.Millisecond)
	assert.Equal(t, "resume map[]", f.notes.seen())

	f.SetDelays(failures.Delays{Input: time.Hour, Write: time.Minute})
	assert.Contains(t, f.run("input text never; "+dump), `text="later"`, "the command returns before its events land")
	assert.Equal(t, time.Minute, f.notes.system().WriteDelay())
}

func TestAStaleDumpShowsTheScreenBefore(t *testing.T) {
	f := boot(t)
	before := f.run(dump)
	f.Inject(failures.DumpStale, 2)
	f.run(startNotes)
	assert.Equal(t, before, f.run(dump))
	assert.Equal(t, before, f.run(dump))
	assert.Contains(t, f.run(dump), notesPackage)
}

func TestTwoDumpsAtOnceCollide(t *testing.T) {
	f := boot(t)
	f.SetDelays(failures.Delays{Dump: time.Hour})
	f.run("uiautomator dump >/dev/null 2>&1 & uiautomator dump >/dev/null 2>&1 &")
	f.await(crashLog, "already registered!")
}

const mark = "INSERT INTO outbox (id, op, text, state) VALUES (hex(randomblob(8)), 'x', '', 'done')"

// marks copies files one after another, with no guard, and counts the rows that mark made.
func marks(f *fixture, suffixes ...string) (int, error) {
	copied := filepath.Join(f.t.TempDir(), "copy")
	for _, suffix := range suffixes {
		require.NoError(f.t, os.WriteFile(copied+suffix, []byte(f.run(inStore+"cat "+storeDB+suffix)), 0o600))
	}
	db, err := sql.Open("sqlite3", copied)
	require.NoError(f.t, err)
	defer db.Close()
	var count int
	err = db.QueryRowContext(f.t.Context(), "SELECT count(*) FROM outbox").Scan(&count)
	return count, err
}

func (f *fixture) assertMarks(want int, suffixes ...string) {
	f.t.Helper()
	count, err := marks(f, suffixes...)
	require.NoError(f.t, err)
	assert.Equal(f.t, want, count)
}

func TestTheMainFileAloneIsNotTheDatabase(t *testing.T) {
	f := boot(t)
	f.run(startStore)
	_, err := marks(f, "")
	assert.ErrorContains(t, err, "no such table")
	require.NoError(t, f.Checkpoint(wire.Package))
	require.NoError(t, f.Exec(wire.Package, mark))
	f.assertMarks(0, "")
	f.assertMarks(1, "", "-wal")

	require.NoError(t, f.KillApp(wire.Package))
	assert.Error(t, f.Exec(wire.Package, mark))
	f.run("am force-stop " + wire.Package)
	f.assertMarks(0, "")
	f.assertMarks(1, "", "-wal")
}

func TestACheckpointInMidCopyFoolsOnlyAnUnguardedCopy(t *testing.T) {
	f := boot(t)
	f.run(startStore)
	require.NoError(t, f.Checkpoint(wire.Package))
	require.NoError(t, f.Exec(wire.Package, mark))
	f.Inject(failures.CheckpointMidCopy, 2)
	count, err := marks(f, "", "-wal")
	assert.True(t, err != nil || count == 0, "the copy lacks the row, or is damaged")
	f.assertMarks(1, "", "-wal")

	require.NoError(t, f.Exec(wire.Package, mark))
	f.Inject(failures.CheckpointMidCopy, 1)
	source := devicedb.NewSource(f.device, wire.Package, wire.Database)
	defer source.Close()
	snapshot, err := source.Snapshot(t.Context())
	require.NoError(t, err)
	defer snapshot.Close()
	rows, err := snapshot.Query(t.Context(), "SELECT count(*) FROM outbox")
	require.NoError(t, err)
	assert.EqualValues(t, 2, rows.Values[0][0])
	assert.Equal(t, 3, f.Fired(failures.CheckpointMidCopy))
}

func TestRestoreGoesOfflineAndComesBackOlder(t *testing.T) {
	f := boot(t, func(opts *sim.Options) { opts.RestartTime = 20 * time.Millisecond })
	f.run(startStore)
	require.NoError(t, f.Exec(wire.Package, mark))
	snapshot, err := f.Save()
	require.NoError(t, err)
	f.run(startStore)
	require.NoError(t, f.Exec(wire.Package, mark))

	restored := time.Now()
	require.NoError(t, f.Restore(snapshot))
	require.Eventually(t, func() bool {
		_, err := f.shell.Run(t.Context(), startStore)
		return err == nil
	}, patience, often)
	assert.GreaterOrEqual(t, time.Since(restored), 20*time.Millisecond)
	f.assertMarks(1, "", "-wal")
}

func TestACrashShowsADialogOnlyTheSecondTime(t *testing.T) {
	f := boot(t)
	assert.Error(t, f.CrashApp(notesPackage))
	f.run(startNotes)
	pid := strings.TrimSpace(f.run("pidof " + notesPackage))
	require.NoError(t, f.CrashApp(notesPackage))
	log := f.run(crashLog)
	assert.Contains(t, log, "E AndroidRuntime: Process: "+notesPackage+", PID: "+pid+"\n")
	assert.Contains(t, log, "I am_crash: ["+pid+",0,"+notesPackage+",")
	f.awaitFocus(launcher)

	assert.Contains(t, f.run(startNotes+" --es fail 'a panic, too'"), "Status: ok")
	assert.Contains(t, f.run(crashLog), "java.lang.RuntimeException: a panic, too")
	f.awaitFocus("Application Error: " + notesPackage)
	f.tap("Close app")
	f.awaitFocus(launcher)

	f.run("settings put global hide_error_dialogs 1; " + startNotes)
	require.NoError(t, f.CrashAppNatively(notesPackage))
	log = f.run(crashLog)
	assert.Contains(t, log, ">>> "+notesPackage+" <<<")
	assert.Contains(t, log, "am_crash: [500,0,"+notesPackage+",")
	f.awaitFocus(launcher)
}

func TestAHungAppIsANullRootAndThenADialog(t *testing.T) {
	f := boot(t)
	f.run(startNotes)
	f.SetDelays(failures.Delays{ANR: time.Hour})
	require.NoError(t, f.HangApp(notesPackage))
	assert.Contains(t, f.try("input tap 1 100; uiautomator dump").err, "null root node")
	assert.Contains(t, f.run(startNotes), "Status: timeout")
	assert.NotContains(t, f.run(crashLog), "am_anr")

	f.ClearFailures()
	require.NoError(t, f.HangApp(notesPackage))
	assert.Regexp(t, `am_anr  : \[0,\d+,`+notesPackage, f.run(crashLog))
	assert.Contains(t, f.run(dump), "android:id/aerr_wait")
	f.tap("Close app")
	f.awaitEvents("resume map[]; kill")
}

func TestAnotherPackagesANRStaysOnTop(t *testing.T) {
	f := boot(t)
	f.HangSystemUI()
	f.run(startNotes + "; input keyevent BACK; input tap 1 100")
	assert.Contains(t, f.run(crashLog), ",com.android.systemui,")
	f.tap("Wait")
	f.awaitFocus(notesPackage)
	assert.Equal(t, "resume map[]", f.notes.seen())
}

func TestAKilledAppLogsNoCrash(t *testing.T) {
	f := boot(t)
	f.run(startNotes + " --es k v")
	first := f.run("pidof " + notesPackage)
	require.NoError(t, f.RestartApp(notesPackage))
	f.awaitEvents("resume map[k:v]; kill; resume map[]")
	assert.NotEqual(t, first, f.run("pidof "+notesPackage))
	require.NoError(t, f.KillApp(notesPackage))
	f.awaitFocus(launcher)
	assert.Equal(t, "2\n", f.run(crashLog+" | grep -c am_proc_died"))
	assert.Empty(t, f.run("logcat -d -b crash"))
}
