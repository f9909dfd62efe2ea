package doctor_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/devicedb"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/device"
	"github.com/cartproof/cartproof/internal/device/doctor"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/roomdb"
	"github.com/cartproof/cartproof/internal/testkit/drivertest"
)

func load(t *testing.T, draft doctor.Draft) *profile.Profile {
	t.Helper()
	text, err := draft.Write()
	require.NoError(t, err)
	p, err := profile.Parse(text)
	require.NoError(t, err)
	return p
}

// tryDraft drafts a profile from a file, and runs its queries on the database that
// the file is or describes.
func tryDraft(t *testing.T, path string) (*profile.Profile, hybrid.Tables) {
	t.Helper()
	schema, err := doctor.SchemaFromFile(t.Context(), path)
	require.NoError(t, err)
	p := load(t, doctor.Draft{Package: "com.example.shop", Schema: schema})
	if filepath.Ext(path) == ".json" {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		path = filepath.Join(t.TempDir(), "app.db")
		db, err := roomdb.NewOpener(text).Open(path)
		require.NoError(t, err)
		require.NoError(t, db.Kill())
		fromDatabase, _ := tryDraft(t, path)
		assert.Equal(t, fromDatabase, p, "a schema and its database give one draft")
	}
	snapshot, err := devicedb.OpenFile(path)
	require.NoError(t, err)
	defer snapshot.Close()
	records, err := device.ReadRecords(t.Context(), snapshot, p.Database)
	require.NoError(t, err)
	return p, records.Account.Tables
}

func TestADraftOfARoomSchema(t *testing.T) {
	p, tables := tryDraft(t, "../../sim/grocerapp/schema.json")
	example, err := profile.Load("../../../examples/own-app/profile.yaml")
	require.NoError(t, err)
	assert.Equal(t, example.Database.IdentityHash, p.Database.IdentityHash)
	assert.Len(t, tables, 3)
}

func TestAnyNameAndAnyValueMakesAMirror(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd: name #1.db")
	db, err := sql.Open("sqlite3", path)
	require.NoError(t, err)
	_, err = db.ExecContext(t.Context(), "CREATE TABLE \"a`: #b\n\x1b\" (\"x\ny\");"+`
		CREATE TABLE "order" ("group" INTEGER, price REAL, picture BLOB, loose);
		INSERT INTO "order" VALUES (1, 19.99, x'00ff', 0.5);
		CREATE TABLE outbox (id); CREATE TABLE "null" (id); CREATE TABLE "<<" (id);
		CREATE VIRTUAL TABLE search USING fts4(title); CREATE TABLE search_history (words);
		CREATE VIEW cheap AS SELECT 1`)
	require.NoError(t, err)
	require.NoError(t, db.Close())
	p, tables := tryDraft(t, path)
	assert.Equal(t, filepath.Base(path), p.Database.Name)
	assert.Equal(t, hybrid.Tables{
		"order":        {{"group": int64(1), "price_x100": int64(1999), "picture": "00FF", "loose_x100": int64(50)}},
		"a`: #b\n\x1b": {}, "outbox_rows": {}, "null": {}, "<<": {}, "search_history": {},
	}, tables)
}

func TestOtherFilesAreRefused(t *testing.T) {
	for text, want := range map[string]string{"\ufeff{\"name\": 1}": "not a Room exported schema", "package: a.b\n": "not a SQLite database"} {
		path := filepath.Join(t.TempDir(), "file")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		_, err := doctor.SchemaFromFile(t.Context(), path)
		assert.ErrorContains(t, err, want)
	}
}

func TestADraftFromADevice(t *testing.T) {
	phone := drivertest.Start(t, sim.Options{})
	draft, err := doctor.DraftFromDevice(t.Context(), phone.Device, drivertest.Package, "")
	require.NoError(t, err)
	p := load(t, draft)
	assert.Equal(t, drivertest.Activity, draft.Activity)
	assert.Equal(t, drivertest.Database, p.Database.Name)
	assert.Equal(t, "SELECT `text` FROM `notes`", p.Database.Mirrors["notes"].Query)

	phone.Run(t, "run-as "+drivertest.Package+" cp databases/notes.db databases/second.db")
	for pkg, want := range map[string]string{drivertest.Package: "choose one with --db", drivertest.Other: "debuggable", "com.example.absent": "pm list packages"} {
		_, err = doctor.DraftFromDevice(t.Context(), phone.Device, pkg, "")
		assert.ErrorContains(t, err, want)
	}
}
