package roomdb_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/devicedb/roomschema"
	"github.com/cartproof/cartproof/internal/sim/roomdb"
)

func opener() *roomdb.Opener { return roomdb.NewOpener([]byte(wire.RoomSchema)) }

func open(t *testing.T, path string) *roomdb.DB {
	db, err := opener().Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Kill() })
	return db
}

func value(t *testing.T, db *roomdb.DB, query string) any {
	rows, err := db.Query(query)
	require.NoError(t, err)
	return rows[0][0]
}

func size(t *testing.T, path string) int64 {
	info, err := os.Stat(path)
	require.NoError(t, err)
	return info.Size()
}

func wish(sku string) func(*roomdb.Tx) error {
	return func(tx *roomdb.Tx) error { return tx.Put("wishlist", map[string]any{"sku": sku}) }
}

func TestTheStoresSchemaHasTheHashThatRoomWouldGiveIt(t *testing.T) {
	assert.Equal(t, wire.RoomIdentityHash, computeHash(t, []byte(wire.RoomSchema)))
	for _, bad := range []string{"", "{}", `{"database": {"version": 1}}`} {
		_, err := roomschema.Parse([]byte(bad))
		assert.Error(t, err, bad)
		_, err = roomdb.NewOpener([]byte(bad)).Open(filepath.Join(t.TempDir(), "app.db"))
		assert.ErrorContains(t, err, "Room", bad)
	}
}

func TestANewDatabaseLooksLikeAndroids(t *testing.T) {
	db := open(t, filepath.Join(t.TempDir(), "odd ?#% name", "app.db"))
	for query, want := range map[string]any{
		"PRAGMA app.journal_mode":                                 "wal",
		"PRAGMA wal_autocheckpoint":                               int64(100),
		"PRAGMA app.journal_size_limit":                           int64(524288),
		"PRAGMA app.user_version":                                 int64(wire.RoomVersion),
		"SELECT max(instr(sql, char(10))) FROM app.sqlite_master": int64(0),
		"SELECT locale FROM android_metadata":                     "en_US",
		"SELECT identity_hash FROM room_master_table":             wire.RoomIdentityHash,
	} {
		assert.Equal(t, want, value(t, db, query), query)
	}
}

func TestKillLeavesTheRowsInTheLog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "app.db")
	db := open(t, path)
	require.NoError(t, db.Write(wish("A")))
	log := size(t, path+"-wal")
	require.NoError(t, db.Kill())
	assert.Equal(t, log, size(t, path+"-wal"))
	assert.EqualValues(t, 4096, size(t, path))
	assert.ErrorIs(t, db.Write(wish("B")), roomdb.ErrKilled)

	db = open(t, path)
	assert.Equal(t, "A", value(t, db, "SELECT sku FROM wishlist"))
	require.NoError(t, db.Checkpoint())
	assert.Greater(t, size(t, path), int64(4096))
}

func TestAConnectionThatIsUsedAgainKeepsNothingOfItsLastFile(t *testing.T) {
	shared, folder := opener(), t.TempDir()
	for _, last := range []string{"SELECT 1", "BEGIN; INSERT INTO wishlist VALUES ('uncommitted')", "SELECT 1"} {
		db, err := shared.Open(filepath.Join(folder, "app.db"))
		require.NoError(t, err)
		assert.EqualValues(t, 0, value(t, db, "SELECT count(*) FROM wishlist"))
		assert.ErrorContains(t, db.Exec("CREATE TABLE outside_the_file (n)"), "readonly")
		require.NoError(t, db.Write(wish("A")))
		require.NoError(t, db.Exec(last))
		require.NoError(t, os.RemoveAll(folder))
		require.NoError(t, db.Kill())
	}
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	db := open(t, filepath.Join(t.TempDir(), "app.db"))
	require.NoError(t, db.Write(wish("A")))
	failure := errors.New("no")
	assert.ErrorIs(t, db.Write(func(tx *roomdb.Tx) error { return errors.Join(tx.Clear(), failure) }), failure)
	assert.ErrorContains(t, db.Write(func(tx *roomdb.Tx) error { return tx.Delete("wishlist", nil) }), `key column "sku"`)
	assert.Error(t, db.Write(func(tx *roomdb.Tx) error { return tx.Put("wishlist", map[string]any{"sku`) --": "B"}) }))
	assert.Equal(t, "A", value(t, db, "SELECT group_concat(sku) FROM wishlist"))
	require.NoError(t, db.Write(func(tx *roomdb.Tx) error { return tx.Delete("wishlist", map[string]any{"sku": "A"}) }))
	assert.EqualValues(t, 0, value(t, db, "SELECT count(*) FROM wishlist"))
}

func TestAFileOfAnotherSchemaIsRefused(t *testing.T) {
	for _, edit := range []string{"PRAGMA app.user_version = 7", "UPDATE room_master_table SET identity_hash = 'x'", "DROP TABLE room_master_table"} {
		path := filepath.Join(t.TempDir(), "app.db")
		db := open(t, path)
		require.NoError(t, db.Exec(edit))
		require.NoError(t, db.Kill())
		_, err := opener().Open(path)
		assert.ErrorIs(t, err, roomdb.ErrSchemaMismatch, edit)
	}
}
