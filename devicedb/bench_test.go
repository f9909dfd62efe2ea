package devicedb_test

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/devicedb"
)

// BenchmarkOpenFile shows that time and memory grow no faster than the database.
func BenchmarkOpenFile(b *testing.B) {
	for _, megabytes := range []int{1, 10, 100} {
		b.Run(fmt.Sprintf("%dMB", megabytes), func(b *testing.B) {
			a := startApp(b, filepath.Join(b.TempDir(), "app.db"), shape{size: megabytes * 1_000_000})
			b.ReportAllocs()
			for b.Loop() {
				snap, err := devicedb.OpenFile(a.path)
				require.NoError(b, err)
				b.SetBytes(snap.Size())
				query(b, snap, `SELECT sum(stamp) FROM items`)
				require.NoError(b, snap.Close())
			}
		})
	}
}

// offTheClock keeps the device's work out of a benchmark.
type offTheClock struct {
	*device
	b *testing.B
}

func (o offTheClock) NewSession(under []string, setup ...string) adb.Session {
	return oneShot{o, under, setup}
}

func (o offTheClock) Run(ctx context.Context, script string) (adb.Output, error) {
	o.b.StopTimer()
	defer o.b.StartTimer()
	o.scripts = nil
	return o.device.Run(ctx, script)
}

// BenchmarkHostSide is the host's share of a step: a snapshot and, if it has changed, eight queries.
func BenchmarkHostSide(b *testing.B) {
	for _, commits := range []int{0, 2} {
		b.Run(fmt.Sprintf("%d commits", commits), func(b *testing.B) {
			d := newDevice(b)
			a := startApp(b, d.path(), shape{size: smallDB})
			source := devicedb.NewSource(offTheClock{d, b}, testPackage, "app.db")
			defer source.Close()
			b.ReportAllocs()
			for seq := uint64(0); b.Loop(); {
				b.StopTimer()
				for range commits {
					a.commit(2)
				}
				b.StartTimer()
				snap, err := source.Snapshot(b.Context())
				require.NoError(b, err)
				for i := 0; i < 8 && snap.Seq != seq; i++ {
					_, err := snap.Query(b.Context(), fmt.Sprint(`SELECT id, stamp FROM items WHERE id < `, i))
					require.NoError(b, err)
				}
				seq = snap.Seq
				require.NoError(b, snap.Close())
			}
		})
	}
}
