//go:build interop

package devicedb_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/devicedb"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
)

func corpusFiles(t *testing.T, pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(os.Getenv("CARTPROOF_CORPUS"), "room", pattern))
	require.NoError(t, err)
	require.NotEmpty(t, paths, "set CARTPROOF_CORPUS")
	return paths
}

func summarize(t *testing.T, snap *devicedb.Snapshot) []string {
	room, err := snap.Room(t.Context())
	require.NoError(t, err)
	var tables []string
	for _, row := range query(t, snap, `SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name`) {
		tables = append(tables, fmt.Sprint(row[0], ":", query(t, snap, fmt.Sprintf(`SELECT count(*) FROM "%s"`, row[0]))[0][0]))
	}
	return []string{
		fmt.Sprint(room.Version), room.IdentityHash, map[bool]string{true: "wal", false: "delete"}[snap.WAL()],
		fmt.Sprint(snap.PageSize()), strings.Join(tables, ","), fmt.Sprint(query(t, snap, `PRAGMA integrity_check`)[0][0]),
	}
}

func TestInteropRealDatabases(t *testing.T) {
	table := corpusFiles(t, "expected.tsv")[0]
	text, err := os.ReadFile(table)
	require.NoError(t, err)
	lines := strings.Split(strings.TrimRight(string(text), "\n"), "\n")[1:]
	require.Len(t, lines, len(corpusFiles(t, "*.db")))
	host := adbtest.StartHostDevice(t)
	folder := filepath.Join(host.AddApp(t, testPackage), "databases")
	device := host.Through(t, adbtest.StartServer(t))
	for _, line := range lines {
		fields := strings.Split(line, "\t")
		name, want := fields[0], fields[1:7]
		path := filepath.Join(filepath.Dir(table), name)
		saveFiles(path).restore(t, filepath.Join(folder, name))
		source := devicedb.NewSource(device, testPackage, name)
		assert.Equal(t, want, summarize(t, open(t, path)), name)
		assert.Equal(t, want, summarize(t, take(t, source)), name)
		require.NoError(t, source.Close())
	}
}

func TestInteropRealRoomSchemas(t *testing.T) {
	type part struct {
		TableName, ViewName, CreateSQL string
		FtsVersion                     string
		Indices                        []struct{ CreateSQL string }
		ContentSyncTriggers            []string
	}
	for _, path := range corpusFiles(t, "schema_*.json") {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		var schema struct {
			Database struct {
				IdentityHash    string
				Version         int
				Entities, Views []part
				SetupQueries    []string
			}
		}
		require.NoError(t, json.Unmarshal(text, &schema))
		db := schema.Database
		script := append(db.SetupQueries, fmt.Sprint("PRAGMA user_version=", db.Version))
		var triggers, queries []string
		for _, p := range append(db.Entities, db.Views...) {
			name := p.TableName + p.ViewName
			named := strings.NewReplacer("${TABLE_NAME}", name, "${VIEW_NAME}", name)
			script = append(script, named.Replace(p.CreateSQL))
			for _, index := range p.Indices {
				script = append(script, named.Replace(index.CreateSQL))
			}
			triggers = append(triggers, p.ContentSyncTriggers...)
			queries = append(queries, "SELECT * FROM `"+name+"`")
			if p.FtsVersion != "" {
				queries = append(queries, "SELECT * FROM `"+name+"` WHERE `"+name+"` MATCH 'x'")
			}
		}
		snap := build(t, strings.Join(append(script, triggers...), ";\n"))
		room, err := snap.Room(t.Context())
		require.NoError(t, err)
		assert.Equal(t, devicedb.Room{IdentityHash: db.IdentityHash, Version: db.Version}, room, path)
		for _, sql := range queries {
			query(t, snap, sql)
		}
	}
}
