package devicedb_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

// Each race around a restart is tried at every read of the snapshot in turn.
func TestRacesAroundARestart(t *testing.T) {
	restart := func(a *app) {
		a.exec(`PRAGMA wal_checkpoint`)
		a.commit(1)
	}
	races := map[string]struct{ before, during func(*app) }{
		"the new generation overtakes the reader": {
			before: func(a *app) { a.commit(8); restart(a) },
			during: func(a *app) { a.commit(16) },
		},
		"the old generation goes on, and then ends": {
			before: func(a *app) { a.commit(12) }, // More than the first look takes without the -shm file.
			during: func(a *app) { a.commit(3); restart(a) },
		},
		"a checkpoint falls between the frames and the listing": {
			before: func(a *app) { a.commit(1) },
			during: func(a *app) { a.commit(2); a.exec(`PRAGMA wal_checkpoint`) },
		},
	}
	for name, race := range races {
		everyShell(t, name, func(t *testing.T, d *device) {
			a, source := startApp(t, d.path(), shape{size: 600 << 10, checkpoint: -1}), d.source(t)
			for at, struck := 1, true; struck; at++ {
				a.exec(`PRAGMA wal_checkpoint(TRUNCATE)`)
				a.commit(6)
				require.NoError(t, source.Close())
				source = d.source(t)
				take(t, source)
				race.before(a)
				reads := 0
				d.beforeRead = func([]string) {
					if reads++; reads == at {
						race.during(a)
					}
				}
				a.requireSound(source)
				d.beforeRead, struck = nil, reads >= at
				a.exec(`PRAGMA wal_checkpoint`) // So that a changed main file gives nothing away.
				a.requireSound(source)
			}
		})
	}
}

// everyShell tries both orders of the listing and the read beside it, with and without mksh's read.
func everyShell(t *testing.T, name string, test func(*testing.T, *device)) {
	for _, late := range []bool{false, true} {
		for _, noRead := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s/late=%t/noRead=%t", name, late, noRead), func(t *testing.T) {
				d := newDevice(t)
				d.listLate, d.noRead = &late, noRead
				test(t, d)
			})
		}
	}
}
