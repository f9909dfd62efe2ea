//go:build interop

package devicedb_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/devicedb"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
)

// realPeers is an app on a device with the real mksh and toybox, behind the real adb server.
type realPeers struct {
	*app
	host   *adbtest.HostDevice
	server *adbtest.Server
	device *adb.Device
	shell  *adb.Shell
	source *devicedb.Source
	// sinceTrip counts the writer's turns since the source's last round trip began.
	sinceTrip atomic.Int64
}

func startRealPeers(t testing.TB, s shape) *realPeers {
	p := &realPeers{host: adbtest.StartHostDevice(t), server: adbtest.StartServer(t)}
	p.app = startApp(t, filepath.Join(p.host.AddApp(t, testPackage), "databases", "app.db"), s)
	p.device = p.host.Through(t, p.server)
	p.shell = p.device.Shell()
	p.source = devicedb.NewSource(edited{p.device, func(script string) string {
		p.sinceTrip.Store(0)
		return script
	}}, testPackage, "app.db")
	t.Cleanup(func() { require.NoError(t, errors.Join(p.source.Close(), p.shell.Close())) })
	return p
}

// keepWriting calls write at the given rate until the test ends. With a perTrip above zero, it
// pauses when a round trip has lasted that many writes: a loaded machine stalls the reader's many
// processes far more than the writer, and no reader keeps up with a log that is lapped between looks.
func (p *realPeers) keepWriting(perSecond int, perTrip int64, write func()) {
	t := p.t
	ctx, cancel := context.WithCancel(t.Context())
	var group sync.WaitGroup
	group.Go(func() {
		ticker := time.NewTicker(time.Second / time.Duration(perSecond))
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				if p.sinceTrip.Add(1) <= perTrip || perTrip == 0 {
					write()
				}
			case <-ctx.Done():
				return
			}
		}
	})
	t.Cleanup(func() { cancel(); group.Wait() })
}

// naiveCopy takes the main file and then the log, with no guard.
func (p *realPeers) naiveCopy(ctx context.Context, dir string) (*devicedb.Snapshot, error) {
	for _, name := range []string{"app.db", "app.db-wal"} {
		out, err := p.shell.Run(ctx, adb.Quote("run-as", testPackage, "cat", "databases/"+name))
		if exit := (*adb.ExitError)(nil); err != nil && !errors.As(err, &exit) {
			return nil, err
		}
		if err := os.WriteFile(filepath.Join(dir, name), out.Stdout, 0o600); err != nil {
			return nil, err
		}
	}
	return devicedb.OpenFile(filepath.Join(dir, "app.db"))
}

// tally counts the verdicts on snapshots taken beside a writer, until enough says to stop.
func (p *realPeers) tally(take func(context.Context) (*devicedb.Snapshot, error), enough func(map[string]int) bool) map[string]int {
	counts := map[string]int{}
	for ctx := p.t.Context(); !enough(counts); {
		floor := p.committed.Load()
		snap, err := take(ctx)
		if errors.Is(err, devicedb.ErrBusy) || errors.Is(err, devicedb.ErrCorrupt) {
			counts["refused"]++
			continue
		}
		require.NoError(p.t, err)
		counts["taken"]++
		counts["retries"] += snap.Stats.Retries
		if _, wrong := verdict(ctx, snap, floor); wrong != "" {
			counts[wrong]++
		}
		require.NoError(p.t, snap.Close())
	}
	return counts
}

// Set CARTPROOF_SNAPSHOTS=10000 for the long run.
func TestInteropNoTornOrStaleSnapshotBesideAWriter(t *testing.T) {
	steady := func(a *app) { a.commit(1 + a.rng.IntN(6)) }
	cases := []struct {
		name      string
		shape     shape
		perSecond int
		perTrip   int64
		write     func(*app)
	}{
		{"400KB", shape{size: 400 << 10}, 400, 14, steady},
		{"1MB", shape{size: 1 << 20}, 200, 14, steady},
		{"10MB", shape{size: 10 << 20}, 200, 8, steady},
		{"1MB of everything", shape{size: 1 << 20}, 50, 3, (*app).act},
		{"rollback journal", shape{size: 200 << 10, journal: "TRUNCATE"}, 30, 1, func(a *app) {
			if a.rng.IntN(2) == 0 { // Without a log, a copy needs two round trips with no commit.
				steady(a)
			}
		}},
	}
	each := sizeFromEnv(t, "CARTPROOF_SNAPSHOTS", 300) / len(cases)
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			p := startRealPeers(t, c.shape)
			p.keepWriting(c.perSecond, c.perTrip, func() { c.write(p.app) })
			rng := rand.New(rand.NewPCG(3, 4))
			counts := p.tally(func(ctx context.Context) (*devicedb.Snapshot, error) {
				if rng.IntN(10) == 0 {
					p.source.Forget()
				}
				return p.source.Snapshot(ctx)
			}, func(counts map[string]int) bool { return counts["taken"] >= each || counts["refused"] > each/2 })
			t.Logf("%v over %d commits", counts, p.committed.Load())
			require.Zero(t, counts["torn"]+counts["stale"])
			require.GreaterOrEqual(t, counts["taken"], each)
		})
	}
}

func TestInteropANaiveCopyFailsTheSameTest(t *testing.T) {
	p, dir := startRealPeers(t, shape{size: 1 << 20}), t.TempDir()
	p.keepWriting(200, 0, func() { p.commit(1 + p.rng.IntN(6)) })
	least := sizeFromEnv(t, "CARTPROOF_SNAPSHOTS", 0) / 10
	counts := p.tally(func(ctx context.Context) (*devicedb.Snapshot, error) { return p.naiveCopy(ctx, dir) },
		func(counts map[string]int) bool {
			return counts["torn"]+counts["stale"] > 0 && counts["taken"] >= least || counts["taken"] >= 5000
		})
	t.Log(counts)
	require.Positive(t, counts["torn"]+counts["stale"])
}

// Set CARTPROOF_WRITES_PER_TRIP=0 on a quiet machine, for a writer that never waits.
func TestInteropASteadilyWritten100MBDatabase(t *testing.T) {
	p := startRealPeers(t, shape{size: 100_000_000})
	p.keepWriting(200, int64(sizeFromEnv(t, "CARTPROOF_WRITES_PER_TRIP", 15)), func() { p.commit(1) })
	for i := range 10 {
		start := time.Now()
		snap := p.requireSound(p.source)
		t.Logf("snapshot %d: %+v in %v", i, snap.Stats, time.Since(start))
	}
}

func TestInteropOneTransactionLargerThanAnyUsualReply(t *testing.T) {
	p := startRealPeers(t, shape{size: smallDB, checkpoint: -1})
	take(t, p.source)
	p.exec(`CREATE TABLE big AS SELECT zeroblob(70000000) AS x`)
	require.Equal(t, [][]any{{int64(70_000_000)}}, query(t, p.requireSound(p.source), `SELECT length(x) FROM big`))
}

func TestInteropTheRealShellAndTools(t *testing.T) {
	p := startRealPeers(t, shape{size: smallDB})
	t.Run("odd names", func(t *testing.T) {
		for _, name := range []string{"it's a $(db) `x` *;", "-n", "数据 [1].db"} {
			for _, files := range []saved{saveFiles(p.path), {"": saveFiles(p.path)[""]}} {
				files.restore(t, filepath.Join(filepath.Dir(p.path), name))
				source := devicedb.NewSource(p.device, testPackage, name)
				first, again := take(t, source), take(t, source)
				require.Equal(t, fmt.Sprint(first.Seq, 1), fmt.Sprint(again.Seq, again.Stats.RoundTrips), name)
				require.NoError(t, source.Close())
			}
		}
	})
	t.Run("errors", func(t *testing.T) {
		_, err := devicedb.NewSource(p.device, testPackage, "other.db").Snapshot(t.Context())
		require.ErrorIs(t, err, devicedb.ErrNotFound)
		_, err = devicedb.NewSource(p.device, "com.example.other", "app.db").Snapshot(t.Context())
		require.ErrorIs(t, err, devicedb.ErrAccess)
		require.ErrorContains(t, err, "unknown package")
	})
	t.Run("nothing is written", func(t *testing.T) {
		before, err := os.ReadDir(filepath.Dir(p.path))
		require.NoError(t, err)
		files := saveFiles(p.path)
		p.requireSound(p.source)
		after, err := os.ReadDir(filepath.Dir(p.path))
		require.NoError(t, err)
		require.Len(t, after, len(before))
		require.Equal(t, files, saveFiles(p.path))
	})
	t.Run("a folder replaced under the open shell", func(t *testing.T) {
		folder := p.host.AddApp(t, "com.example.moved")
		source := devicedb.NewSource(p.device, "com.example.moved", "app.db")
		defer source.Close()
		for i := range 2 {
			p.commit(1)
			saveFiles(p.path).restore(t, filepath.Join(p.host.AddApp(t, "com.example.moved"), "databases", "app.db"))
			p.requireSound(source)
			require.NoError(t, os.Rename(folder, fmt.Sprint(folder, i)))
		}
		_, err := source.Snapshot(t.Context())
		require.ErrorIs(t, err, devicedb.ErrAccess)
	})
	t.Run("the shell sizes the window", func(t *testing.T) {
		large := startRealPeers(t, shape{size: largeDB})
		take(t, large.source)
		large.commit(15)
		require.Equal(t, 1, large.requireSound(large.source).Stats.RoundTrips)
		require.Less(t, large.requireSound(large.source).Stats.Bytes, int64(17<<10))
	})
	t.Run("as root", func(t *testing.T) {
		p.host.AddCommand(t, "run-as", `echo "run-as: package not debuggable: $1" >&2; exit 1`)
		source := devicedb.NewSource(p.device, testPackage, "app.db")
		defer source.Close()
		p.requireSound(source)
	})
}
