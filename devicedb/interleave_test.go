package devicedb_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/devicedb"
)

// sizeFromEnv lets a long run be the same test as a short one.
func sizeFromEnv(t testing.TB, name string, usual int) int {
	n, err := strconv.Atoi(cmp.Or(os.Getenv(name), strconv.Itoa(usual)))
	require.NoError(t, err, name)
	return n
}

// act does one of the things that apps do to their databases.
func (a *app) act() {
	rows := a.shape.size / rowSize
	switch roll := a.rng.IntN(100); {
	case roll < 70:
		a.commit(1 + a.rng.IntN(4))
	case roll < 78:
		a.commit(10 + a.rng.IntN(30))
	case roll < 84:
		a.exec(`PRAGMA wal_checkpoint(PASSIVE)`)
	case roll < 87:
		a.exec(`PRAGMA wal_checkpoint(RESTART)`)
	case roll < 89:
		a.exec(`PRAGMA wal_checkpoint(TRUNCATE)`)
	case roll < 93:
		a.abandon(func() {})
	case roll < 97:
		a.resize(rows - a.rng.IntN(60))
	case roll < 98:
		a.exec(`VACUUM`)
	default:
		a.close()
		a.open()
	}
}

// The app acts between any two reads of the device, even those of one dd.
func TestSnapshotsAreSoundWhereverTheAppWrites(t *testing.T) {
	shapes := []shape{
		{size: smallDB, checkpoint: 20},
		{size: largeDB, checkpoint: 30},
		{size: 700 << 10, checkpoint: 20, limit: 70_000},
		{size: 700 << 10, checkpoint: 40, pageSize: 512, limit: 1},
		{size: smallDB, journal: "TRUNCATE"},
		{size: smallDB, journal: "DELETE"},
		{size: smallDB, journal: "PERSIST"},
	}
	for _, s := range shapes {
		t.Run(fmt.Sprintf("%+v", s), func(t *testing.T) {
			d := newDevice(t)
			a, source := startApp(t, d.path(), s), d.source(t)
			rng := rand.New(rand.NewPCG(7, uint64(s.size)))
			for range sizeFromEnv(t, "CARTPROOF_INTERLEAVINGS", 40) {
				budget, odds := rng.IntN(12), 2+rng.IntN(20)
				d.beforeRead = func([]string) {
					for ; budget > 0 && rng.IntN(odds) == 0; budget-- {
						a.act()
					}
				}
				for range rng.IntN(4) {
					a.act()
				}
				if rng.IntN(10) == 0 {
					source.Forget()
				}
				require.NoError(t, a.requireSound(source).Close())
			}
		})
	}
}

// No generation of the log lasts as long as the copy, so one guard around it all would never hold.
func TestASteadyWriterDoesNotStarveALargeCopy(t *testing.T) {
	d := newDevice(t)
	a := startApp(t, d.path(), shape{size: 12 << 20})
	d.beforeRead = func(args []string) {
		if args[0] == "dd" && args[1] == "if=databases/app.db" && a.rng.IntN(3) == 0 {
			a.commit(3)
		}
	}
	snap := a.requireSound(d.source(t))
	require.Greater(t, a.committed.Load()*4, int64(200), "the log should have restarted twice")
	require.Less(t, snap.Stats.Bytes, 2*snap.Size())
}

func TestAWriterThatOutrunsEveryAttemptIsAnError(t *testing.T) {
	d := newDevice(t)
	a := startApp(t, d.path(), shape{size: 8 << 10, checkpoint: 1})
	d.beforeRead = func([]string) { a.commit(1) }
	_, err := d.source(t).Snapshot(t.Context())
	require.ErrorIs(t, err, devicedb.ErrBusy)
}
