//go:build interop

package devicedb_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/devicedb"
)

// BenchmarkAfterOneCommit times getting at the database's new state, one small query included,
// through the real adb server. Run it with -benchtime 300x, so that the log restarts many times.
func BenchmarkAfterOneCommit(b *testing.B) {
	for _, megabytes := range []int{1, 10} {
		b.Run(fmt.Sprintf("%dMB/snapshot", megabytes), func(b *testing.B) {
			p := startRealPeers(b, shape{size: megabytes * 1_000_000})
			p.measure(b, func() (*devicedb.Snapshot, int64) {
				snap, err := p.source.Snapshot(b.Context())
				require.NoError(b, err)
				return snap, snap.Stats.Bytes
			})
		})
		b.Run(fmt.Sprintf("%dMB/ls+pull", megabytes), func(b *testing.B) {
			p, dir := startRealPeers(b, shape{size: megabytes * 1_000_000}), b.TempDir()
			p.measure(b, func() (*devicedb.Snapshot, int64) { return nil, p.pullEachFile(b, dir) })
		})
	}
}

// pullEachFile is how other environments do it. Its time leaves out opening and querying the copy.
func (p *realPeers) pullEachFile(b *testing.B, dir string) (bytes int64) {
	const folder = "/data/data/" + testPackage + "/databases/"
	names, err := p.server.Command(b.Context(), "shell", "ls", folder).Output()
	require.NoError(b, err)
	for name := range strings.FieldsSeq(string(names)) {
		require.NoError(b, p.server.Command(b.Context(), "pull", folder+name, dir).Run())
		info, err := os.Stat(filepath.Join(dir, name))
		require.NoError(b, err)
		bytes += info.Size()
	}
	return bytes
}

func (p *realPeers) measure(b *testing.B, fetch func() (*devicedb.Snapshot, int64)) {
	var times, sizes []float64
	once := func() {
		p.commit(1)
		start := time.Now()
		snap, bytes := fetch()
		if snap != nil {
			require.Equal(b, p.committed.Load(), query(b, snap, `SELECT n FROM meta`)[0][0])
			require.NoError(b, snap.Close())
		}
		times, sizes = append(times, time.Since(start).Seconds()*1000), append(sizes, float64(bytes)/1000)
	}
	once()
	times, sizes = nil, nil
	for b.Loop() {
		once()
	}
	b.ReportMetric(0, "ns/op")
	for unit, values := range map[string][]float64{"ms": times, "KB": sizes} {
		slices.Sort(values)
		sum := 0.0
		for _, value := range values {
			sum += value
		}
		b.ReportMetric(sum/float64(len(values)), "mean-"+unit)
		b.ReportMetric(values[len(values)/2], "median-"+unit)
		b.ReportMetric(values[len(values)*99/100], "p99-"+unit)
	}
}

// BenchmarkFirstSnapshot shows that time and memory grow no faster than the database.
func BenchmarkFirstSnapshot(b *testing.B) {
	for _, megabytes := range []int{1, 10, 100} {
		b.Run(fmt.Sprintf("%dMB", megabytes), func(b *testing.B) {
			p := startRealPeers(b, shape{size: megabytes * 1_000_000})
			b.ReportAllocs()
			for b.Loop() {
				source := devicedb.NewSource(p.shell, testPackage, "app.db")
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
