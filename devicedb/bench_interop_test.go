//go:build interop

package devicedb_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/devicedb"
)

// turn is how often one method runs before the other has its turn.
const turn = 25

// BenchmarkAfterOneCommit times getting at the database's new state through the real adb server: by a
// snapshot and one small query, and by pulling each file. The two take turns on one device, so that a
// busy moment slows them alike. Run it with -benchtime 300x, so that the log restarts many times.
func BenchmarkAfterOneCommit(b *testing.B) {
	for _, megabytes := range []int{1, 10} {
		b.Run(fmt.Sprintf("%dMB", megabytes), func(b *testing.B) {
			p, dir := startRealPeers(b, shape{size: megabytes * 1_000_000}), b.TempDir()
			query(b, take(b, p.source), `SELECT n FROM meta`)
			var ours, kilobytes, theirs []float64
			catchUp := func() {
				for len(theirs) < len(ours) {
					theirs = append(theirs, milliseconds(func() { p.pullEachFile(b, dir) }))
				}
			}
			for b.Loop() {
				p.commit(1)
				ours = append(ours, milliseconds(func() {
					snap, err := p.source.Snapshot(b.Context())
					require.NoError(b, err)
					require.Equal(b, p.committed.Load(), query(b, snap, `SELECT n FROM meta`)[0][0])
					require.NoError(b, snap.Close())
					kilobytes = append(kilobytes, float64(snap.Stats.Bytes)/1000)
				}))
				if len(ours)%turn == 0 {
					catchUp()
				}
			}
			catchUp()
			b.ReportMetric(0, "ns/op")
			for unit, values := range map[string][]float64{"ms": ours, "KB": kilobytes, "pull-ms": theirs} {
				reportSpread(b, unit, values)
			}
		})
	}
}

func milliseconds(work func()) float64 {
	start := time.Now()
	work()
	return time.Since(start).Seconds() * 1000
}

// pullEachFile is how other environments do it. Its time leaves out opening and querying the copy.
func (p *realPeers) pullEachFile(b *testing.B, dir string) {
	const folder = "/data/data/" + testPackage + "/databases/"
	names, err := p.server.Command(b.Context(), "shell", "ls", folder).Output()
	require.NoError(b, err)
	require.Contains(b, string(names), "app.db-wal")
	for name := range strings.FieldsSeq(string(names)) {
		require.NoError(b, p.server.Command(b.Context(), "pull", folder+name, dir).Run())
	}
}

func reportSpread(b *testing.B, unit string, values []float64) {
	slices.Sort(values)
	sum := 0.0
	for _, value := range values {
		sum += value
	}
	b.ReportMetric(sum/float64(len(values)), "mean-"+unit)
	b.ReportMetric(values[len(values)/2], "median-"+unit)
	b.ReportMetric(values[len(values)*99/100], "p99-"+unit)
}

// BenchmarkFirstSnapshot shows that time and memory grow no faster than the database.
func BenchmarkFirstSnapshot(b *testing.B) {
	for _, megabytes := range []int{1, 10, 100} {
		b.Run(fmt.Sprintf("%dMB", megabytes), func(b *testing.B) {
			p := startRealPeers(b, shape{size: megabytes * 1_000_000})
			b.ReportAllocs()
			for b.Loop() {
				source := devicedb.NewSource(p.device, testPackage, "app.db")
				snap, err := source.Snapshot(b.Context())
				require.NoError(b, err)
				b.SetBytes(snap.Size())
				require.NoError(b, snap.Close())
				require.NoError(b, source.Close())
			}
		})
	}
}

func BenchmarkUnchanged(b *testing.B) {
	p := startRealPeers(b, shape{size: 10_000_000})
	take(b, p.source)
	for b.Loop() {
		snap, err := p.source.Snapshot(b.Context())
		require.NoError(b, err)
		require.NoError(b, snap.Close())
	}
}
