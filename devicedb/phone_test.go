package devicedb_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/devicedb"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/adbd"
	"github.com/cartproof/cartproof/internal/sim/failures"
)

// simulated is the store app on a simulated phone, with one more table for the tests to count in.
type simulated struct {
	*sim.Phone
	t      *testing.T
	device *adb.Device
	shell  *adb.Shell
	source *devicedb.Source
}

func startSimulated(t *testing.T) *simulated {
	phone, err := sim.Start(context.WithoutCancel(t.Context()), sim.Options{})
	require.NoError(t, err)
	device := adb.Direct(phone.Addr())
	p := &simulated{Phone: phone, t: t, device: device, shell: device.Shell()}
	p.source = devicedb.NewSource(device, wire.Package, wire.Database)
	t.Cleanup(func() {
		assert.NoError(t, p.source.Close())
		p.shell.Close()
		device.Close()
		assert.NoError(t, phone.Close())
	})
	p.launch()
	require.NoError(t, p.Exec(wire.Package, `CREATE TABLE app.counter(n); INSERT INTO counter VALUES (0)`))
	return p
}

func (p *simulated) launch() {
	_, err := p.shell.Run(p.t.Context(), "am start -W -n "+wire.Package+"/"+wire.Activity)
	require.NoError(p.t, err)
}

func (p *simulated) set(n int) {
	require.NoError(p.t, p.Exec(wire.Package, fmt.Sprint(`UPDATE counter SET n = `, n)))
}

func (p *simulated) requireCounter(n int) *devicedb.Snapshot {
	p.t.Helper()
	snap := take(p.t, p.source)
	require.Equal(p.t, [][]any{{int64(n)}}, query(p.t, snap, `SELECT n FROM counter`))
	return snap
}

func TestThePhoneCostsOneRoundTripASnapshot(t *testing.T) {
	p := startSimulated(t)
	room, err := p.requireCounter(0).Room(t.Context())
	require.NoError(t, err)
	assert.Equal(t, devicedb.Room{IdentityHash: wire.RoomIdentityHash, Version: wire.RoomVersion}, room)
	trips := 0
	for n := 1; n <= 220; n++ { // Through two checkpoints and restarts.
		p.set(n)
		trips += p.requireCounter(n).Stats.RoundTrips
	}
	assert.LessOrEqual(t, trips, 222)
}

func TestThePhonesFailuresEndInTheRightResultOrATypedError(t *testing.T) {
	for kind, want := range map[failures.Kind][]error{
		failures.RunAsUnknown:       {devicedb.ErrAccess},
		failures.UnreadableDatabase: {devicedb.ErrUnreadable},
		failures.ShortRead:          {adb.ErrTruncated, devicedb.ErrBusy},
		failures.CheckpointMidCopy:  {devicedb.ErrBusy},
	} {
		t.Run(string(kind), func(t *testing.T) {
			p, n := startSimulated(t), 0
			for _, times := range []int{1, 2, 3, failures.Always} {
				for _, fresh := range []bool{true, false} {
					n++
					p.set(n)
					if fresh {
						p.source.Forget()
					}
					p.Inject(kind, times)
					snap, err := p.source.Snapshot(t.Context())
					if err == nil {
						assert.Equal(t, [][]any{{int64(n)}}, query(t, snap, `SELECT n FROM counter`))
						require.NoError(t, snap.Close())
					} else {
						assert.True(t, slices.ContainsFunc(want, func(e error) bool { return errors.Is(err, e) }), err)
						assert.True(t, times == failures.Always || kind == failures.RunAsUnknown, "a passing failure is ridden out: %v", err)
					}
					p.ClearFailures()
					p.requireCounter(n)
				}
			}
			assert.Positive(t, p.Fired(kind))
		})
	}
}

func TestAStreamCutCleanlyInMidFileIsRiddenOut(t *testing.T) {
	p := startSimulated(t)
	for n, cut := range []adbd.Cut{{After: 10}, {After: 5000}, {After: 30_000}, {After: 5000, Drop: true}} {
		p.set(n)
		p.source.Forget()
		cut.Match = wire.Database
		p.Transport().CutNext(cut)
		assert.Equal(t, 1, p.requireCounter(n).Stats.Retries, cut)
	}
	p.Transport().SetSplitWrites(509)
	p.source.Forget()
	p.requireCounter(3)
}

func TestAnOlderFilePushedOverAnOpenDatabase(t *testing.T) {
	p := startSimulated(t)
	var older bytes.Buffer
	_, err := p.requireCounter(0).WriteTo(&older)
	require.NoError(t, err)
	p.set(1)
	require.NoError(t, p.Checkpoint(wire.Package))
	require.NoError(t, p.Exec(wire.Package, `DELETE FROM room_master_table`)) // The log restarts without the counter's page.
	p.requireCounter(1)
	settle(t, p.source)
	require.NoError(t, p.device.Push(t.Context(), &older, "/data/local/tmp/older", 0o644))
	_, replaceErr := p.device.Run(t.Context(), "cat /data/local/tmp/older | run-as "+wire.Package+" sh -c 'cat >databases/"+wire.Database+"'")
	require.NoError(t, replaceErr)
	p.requireCounter(0)
}

func TestARestoredOrClearedPhoneNeedsNoForget(t *testing.T) {
	p := startSimulated(t)
	p.set(1)
	older, err := p.Save()
	require.NoError(t, err)
	p.launch()
	p.set(2)
	p.requireCounter(2)
	require.NoError(t, p.Restore(older))
	require.Eventually(t, func() bool {
		_, err := p.shell.Run(t.Context(), "true")
		return err == nil
	}, time.Minute, 5*time.Millisecond)
	p.requireCounter(1)

	_, err = p.shell.Run(t.Context(), "pm clear "+wire.Package)
	require.NoError(t, err)
	_, err = p.source.Snapshot(t.Context())
	require.ErrorIs(t, err, devicedb.ErrNotFound)
	p.launch()
	assert.Empty(t, query(t, take(t, p.source), `SELECT 1 FROM sqlite_master WHERE name = 'counter'`))
}

// edited is a device whose shells pass each script through edit.
type edited struct {
	device devicedb.Device
	edit   func(script string) string
}

type editedShell struct {
	adb.Session
	edit func(script string) string
}

func (e edited) NewSession(under []string, setup ...string) adb.Session {
	return editedShell{e.device.NewSession(under, setup...), e.edit}
}

func (e editedShell) Run(ctx context.Context, script string) (adb.Output, error) {
	return e.Session.Run(ctx, e.edit(script))
}

// unguarded copies the files one by one, and runs the script on that still copy.
func unguarded(script string) string {
	return `(mkdir -p copy/databases; for f in databases/*; do cat $f >copy/$f; done; cd copy; home=$PWD; ` + script + `)`
}

func TestACheckpointInMidCopyFoolsACopyWithoutTheGuard(t *testing.T) {
	p := startSimulated(t)
	require.NoError(t, p.Checkpoint(wire.Package))
	source := devicedb.NewSource(edited{p.device, unguarded}, wire.Package, wire.Database)
	defer source.Close()
	// One commit, to the first page of the file and to its last.
	require.NoError(t, p.Exec(wire.Package, `BEGIN; PRAGMA app.user_version = 7; UPDATE counter SET n = 1; COMMIT`))
	p.Inject(failures.CheckpointMidCopy, 1)
	const halves = `SELECT user_version = 7, n FROM pragma_user_version, counter`
	assert.Equal(t, [][]any{{int64(0), int64(1)}}, query(t, take(t, source), halves))
	assert.Equal(t, [][]any{{int64(1), int64(1)}}, query(t, take(t, p.source), halves))
}
