package devicedb_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/devicedb"
)

func TestTablesThatExistOnlyInTheLog(t *testing.T) {
	d := newDevice(t)
	a, source := &app{t: t, path: d.path()}, d.source(t)
	a.open()
	defer a.close()
	a.exec(`CREATE TABLE cart(sku); INSERT INTO cart VALUES ('a')`)
	assert.Equal(t, [][]any{{"a"}}, query(t, take(t, source), `SELECT sku FROM cart`))
	a.exec(`INSERT INTO cart VALUES ('b')`)
	assert.Equal(t, [][]any{{"a"}, {"b"}}, query(t, take(t, source), `SELECT sku FROM cart`))
	require.Len(t, saveFiles(d.path())[""], 4096, "the main file should still be empty")
}

func TestTimestampsAreNotWhatShowsACommit(t *testing.T) {
	bothSizes(t, func(t *testing.T, d *device, a *app, source *devicedb.Source) {
		for range 50 {
			a.commit(4)
			for _, suffix := range []string{"", "-wal"} {
				require.NoError(t, os.Chtimes(d.path()+suffix, time.Time{}, time.Unix(1e9, 0)))
			}
			a.requireSound(source)
		}
	})
}

func TestWaysIntoTheAppsFolder(t *testing.T) {
	for _, way := range []string{"root", "su", "none"} {
		d := newDevice(t)
		d.runAsError, d.root, d.su = "run-as: package not debuggable: "+testPackage, way == "root", way == "su"
		a, source := startApp(t, d.path(), shape{size: 1}), d.source(t)
		if way == "none" {
			_, err := source.Snapshot(t.Context())
			require.ErrorIs(t, err, devicedb.ErrAccess)
			require.ErrorContains(t, err, "package not debuggable")
			continue
		}
		a.requireSound(source)
		assert.Equal(t, 1, a.requireSound(source).Stats.RoundTrips, "the way in is remembered")
		d.runAsError, d.root, d.su = "", false, false
		a.requireSound(source)
	}
}

func TestErrorTextIsNeverTakenForData(t *testing.T) {
	cases := []struct {
		command, file, text string
		status              uint8
		want                error
	}{
		{"run-as", "", "run-as: unknown package: x\x1b[2J", 1, devicedb.ErrAccess},
		{"stat", "", "stat: Permission denied", 1, devicedb.ErrUnreadable},
		{"dd", "app.db ", "dd: Permission denied", 1, devicedb.ErrUnreadable},
		{"dd", "app.db-wal ", "dd: Permission denied", 1, devicedb.ErrUnreadable},
		{"dd", "app.db-wal ", "", 1, devicedb.ErrUnreadable},
		{"dd", "app.db-wal ", "", 0, adb.ErrTruncated},
		{"dd", "app.db ", "dd: Permission denied", 0, adb.ErrTruncated},
	}
	for _, c := range cases {
		d := newDevice(t)
		a, source := startApp(t, d.path(), shape{size: 1}), d.source(t)
		d.replace = func(args []string, stdout, _ io.Writer) (uint8, bool) {
			strikes := args[0] == c.command && strings.Contains(strings.Join(args, " "), c.file)
			if strikes {
				fmt.Fprint(stdout, c.text)
			}
			return c.status, strikes
		}
		_, err := source.Snapshot(t.Context())
		require.ErrorIs(t, err, c.want, c)
		assert.NotContains(t, err.Error(), "\x1b")
		d.replace = nil
		a.requireSound(source)
	}
}

func TestACutReplyNeverPassesForAShorterLog(t *testing.T) {
	d := newDevice(t)
	a, source := startApp(t, d.path(), shape{size: 8 << 10}), d.source(t)
	for _, fresh := range []bool{true, false} {
		for share := range 20 {
			a.commit(1)
			if fresh {
				source.Forget()
			}
			d.tamper = func(out adb.Output) adb.Output {
				out.Stdout = out.Stdout[:(len(out.Stdout)-1)*share/19]
				return out
			}
			_, err := source.Snapshot(t.Context())
			require.ErrorIs(t, err, adb.ErrTruncated)
			d.tamper = nil
			a.requireSound(source)
		}
	}
}

func TestOneCutIsRiddenOut(t *testing.T) {
	bothSizes(t, func(t *testing.T, d *device, a *app, source *devicedb.Source) {
		take(t, source)
		a.commit(1)
		a.commit(1)
		d.tamper = func(out adb.Output) adb.Output { // The last frame goes missing, and the rest arrives.
			d.tamper = nil
			log := saveFiles(d.path())["-wal"]
			cut := bytes.Replace(out.Stdout, log[len(log)-4120:], nil, 1)
			require.Less(t, len(cut), len(out.Stdout))
			return adb.Output{Stdout: cut}
		}
		assert.Equal(t, 1, a.requireSound(source).Stats.Retries)
	})
}

func TestAMainFileReplacedUnderItsLog(t *testing.T) {
	for _, how := range []string{"overwritten", "renamed", "overwritten after a checkpoint", "overwritten before a restart"} {
		t.Run(how, func(t *testing.T) {
			bothSizes(t, func(t *testing.T, d *device, a *app, source *devicedb.Source) {
				if strings.HasPrefix(how, "overwritten ") {
					take(t, source)
					a.exec(`PRAGMA wal_checkpoint`)
				}
				edited := &app{t: t, path: filepath.Join(t.TempDir(), "edited.db")}
				require.NoError(t, take(t, source).Save(edited.path))
				edited.open()
				edited.exec(`UPDATE items SET pad = zeroblob(980)`)
				edited.close()
				settle(t, source)
				if how == "renamed" {
					require.NoError(t, os.Rename(edited.path, d.path()))
				} else {
					require.NoError(t, os.WriteFile(d.path(), saveFiles(edited.path)[""], 0o600))
				}
				if how == "overwritten before a restart" {
					a.exec(`UPDATE meta SET n = n + 1`)
				}

				reopened := &app{t: t, path: filepath.Join(t.TempDir(), "reopened.db")}
				saveFiles(d.path()).restore(t, reopened.path)
				require.NoError(t, os.Remove(reopened.path+"-shm"))
				reopened.open()
				defer reopened.close()
				const count = `SELECT count(*) FROM items WHERE pad = zeroblob(980)`
				var want int64
				require.NoError(t, reopened.db.QueryRow(count).Scan(&want))
				require.Positive(t, want)
				assert.Equal(t, [][]any{{want}}, query(t, take(t, source), count))
			})
		})
	}
}

// A restored emulator has the same files, salts and timestamps as before, and then another future.
func TestARestoredMachineIsNoticedWithoutForget(t *testing.T) {
	for _, commitsAfter := range []int{0, 2, 5} {
		t.Run(fmt.Sprint(commitsAfter), func(t *testing.T) {
			bothSizes(t, func(t *testing.T, d *device, a *app, source *devicedb.Source) {
				other := &app{t: t, path: filepath.Join(t.TempDir(), "other.db")}
				saveFiles(d.path()).restore(t, other.path)
				other.open()
				defer other.close()
				for i := range commitsAfter {
					other.exec(`UPDATE meta SET n = ?`, -i)
				}
				a.exec(`UPDATE meta SET n = 100`)
				a.exec(`UPDATE meta SET n = 101`)
				take(t, source)

				require.NoError(t, os.WriteFile(d.path()+"-wal", saveFiles(other.path)["-wal"], 0o600))
				assert.Equal(t, [][]any{{int64(1 - commitsAfter)}}, query(t, take(t, source), `SELECT n FROM meta`))
			})
		})
	}
}

func TestTheLimitIsRefusedQuickly(t *testing.T) {
	for _, suffix := range []string{"", "-wal"} {
		d := newDevice(t)
		startApp(t, d.path(), shape{size: 1}).close()
		file, err := os.OpenFile(d.path()+suffix, os.O_WRONLY|os.O_CREATE, 0o600)
		require.NoError(t, err)
		require.NoError(t, file.Truncate(devicedb.MaxSize+4096))
		require.NoError(t, file.Close())

		_, err = d.source(t).Snapshot(t.Context())
		require.ErrorIs(t, err, devicedb.ErrTooLarge)
		assert.Len(t, d.scripts, 1)
		_, err = devicedb.OpenFile(d.path())
		require.ErrorIs(t, err, devicedb.ErrTooLarge)
		assert.ErrorContains(t, err, "512 MB")
	}
}

func TestAShellThatGarblesTheGuardCostsOneRetry(t *testing.T) {
	bothSizes(t, func(t *testing.T, d *device, a *app, source *devicedb.Source) {
		d.garbledRead = true
		assert.Equal(t, 1, a.requireSound(source).Stats.Retries)
		a.commit(1)
		assert.Zero(t, a.requireSound(source).Stats.Retries)
	})
}
