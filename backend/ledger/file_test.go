package ledger

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

func execute(t *testing.T, path, statement string) error {
	db, err := sql.Open("sqlite3", path)
	require.NoError(t, err)
	defer db.Close()
	_, err = db.Exec(statement)
	return err
}

func TestASessionOutlivesItsProcess(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "what? #1 100%.db")
	l := openAt(t, path, Options{})
	token := begin(t, l, "s")
	operate(t, l, token, "a", "go:search", "")
	reply, before := operate(t, l, token, "b", "search", "it's \x00 é"), stateOf(t, l, "s")
	require.NoError(t, l.Close())

	l = openAt(t, path, Options{})
	assert.Equal(t, before, stateOf(t, l, "s"))
	assert.Equal(t, reply, operate(t, l, token, "b", "search", "it's \x00 é"))
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.NotZero(t, info.Size())
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
}

func TestNothingCanBeChangedOrRemoved(t *testing.T) {
	path := newPath(t)
	l := openAt(t, path, Options{})
	operate(t, l, begin(t, l, "s"), "a", "go:cart", "")
	for _, statement := range []string{"UPDATE entries SET op = ''", "DELETE FROM entries", "UPDATE sessions SET task = ''", "DELETE FROM sessions"} {
		assert.ErrorContains(t, execute(t, path, statement), "append-only")
	}
}

func TestOtherFilesAreRefusedAndLeftAlone(t *testing.T) {
	foreign, newer, text := newPath(t), newPath(t), newPath(t)
	require.NoError(t, execute(t, foreign, "CREATE TABLE notes (body)"))
	require.NoError(t, openAt(t, newer, Options{}).Close())
	require.NoError(t, execute(t, newer, "PRAGMA user_version = 2"))
	require.NoError(t, os.WriteFile(text, []byte("a shopping list, and no database at all\n"), 0o600))
	for path, want := range map[string]string{foreign: "another program's database", newer: "has format 2", text: "not a database"} {
		before, err := os.ReadFile(path)
		require.NoError(t, err)
		_, err = Open(t.Context(), path, Options{Read: readSetup})
		require.ErrorContains(t, err, want)
		after, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, before, after)
	}
}

func TestEarlierRulesAreReplayedAndOthersRefused(t *testing.T) {
	const own = "catalog 2, shop 10"
	for stored, known := range map[string]bool{
		"catalog 1, shop 1": true, "catalog 2, shop 9": true, own: true,
		"catalog 3, shop 1": false, "catalog 1, shop 11": false, "catalog 0, shop 0": false,
		"catalog 1, shop 1-fork": false, "catalog 1, shop 1, tax 1": false, "": false,
	} {
		path := newPath(t)
		writer, reader := openAt(t, path, Options{}), openAt(t, path, Options{})
		writer.rules, reader.rules = stored, own
		task, err := json.Marshal(taskOf(t, shop.Setup{}))
		require.NoError(t, err)
		require.NoError(t, writer.file.begin(header{sid: "s", token: "t", rules: stored, task: string(task), opened: time.Now()}))
		checked := evidence{Format: Format, Rules: stored}.check(api.Task{}, own)
		if !known {
			_, err := reader.State("s")
			require.ErrorIs(t, err, ErrEnded, stored)
			require.ErrorContains(t, err, strconv.Quote(stored)+", the rules of a later or unknown release")
			require.ErrorContains(t, checked, "later or unknown release", stored)
			continue
		}
		require.NoError(t, checked)
		operate(t, writer, "t", "a", "go:cart", "")
		assert.Equal(t, stateOf(t, writer, "s"), stateOf(t, reader, "s"))
		closed, err := reader.End("s")
		require.NoError(t, err)
		assert.Contains(t, string(closed), stored, "evidence names the rules that the session began under")
	}
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	l := openAt(t, newPath(t), Options{})
	token := begin(t, l, "s")
	_, err := l.file.db.Exec("PRAGMA query_only = ON")
	require.NoError(t, err)
	_, err = l.Operate(token, wire.Request{ID: "a", Op: "go:cart"})
	require.ErrorContains(t, err, "writing to the ledger")
	assert.Zero(t, stateOf(t, l, "s").Revision)
}

// Every process makes the file, opens one session, and sends both operations of
// its own and ones that all the others send too.
func TestProcessesShareAFile(t *testing.T) {
	const variable, processes, each = "LEDGER_TEST_SHARED_FILE", 3, 40
	if path := os.Getenv(variable); path != "" {
		l := openAt(t, path, Options{})
		token := begin(t, l, "s")
		for i := range each {
			operate(t, l, token, strconv.Itoa(i), "go:cart", "")
			operate(t, l, token, fmt.Sprint(os.Getpid(), "-", i), "go:orders", "")
		}
		return
	}
	path := newPath(t)
	var group errgroup.Group
	for range processes {
		group.Go(func() error {
			child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
			child.Env = append(os.Environ(), variable+"="+path)
			if output, err := child.CombinedOutput(); err != nil {
				return fmt.Errorf("%w: %s", err, output)
			}
			return nil
		})
	}
	require.NoError(t, group.Wait())
	assert.Len(t, stateOf(t, openAt(t, path, Options{}), "s").Operations, each*(processes+1))
}

func TestAnotherWritersEntriesAreSeenAtOnce(t *testing.T) {
	path := newPath(t)
	here, there := openAt(t, path, Options{}), openAt(t, path, Options{})
	token := begin(t, here, "s")
	assert.Zero(t, stateOf(t, here, "s").Revision)
	operate(t, there, token, "a", "go:cart", "")
	assert.Equal(t, int64(1), stateOf(t, here, "s").Revision)
	_, err := there.End("s")
	require.NoError(t, err)
	_, err = here.Bootstrap(token)
	require.ErrorIs(t, err, ErrEnded)
}
