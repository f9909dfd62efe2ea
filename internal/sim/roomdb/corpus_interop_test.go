//go:build interop

package roomdb_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/devicedb/roomschema"
	"github.com/cartproof/cartproof/internal/sim/roomdb"
)

func TestInteropRealSchemasHashAndOpen(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(os.Getenv("CARTPROOF_CORPUS"), "room", "schema_*.json"))
	require.NoError(t, err)
	require.NotEmpty(t, files, "set CARTPROOF_CORPUS to the corpus's folder")
	hashed := 0
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			exported, err := os.ReadFile(file)
			require.NoError(t, err)
			schema, err := roomschema.Parse(exported)
			require.NoError(t, err)
			if hash := computeHash(t, exported); hash != "" {
				hashed++
				assert.Equal(t, schema.IdentityHash, hash)
			}

			path := filepath.Join(t.TempDir(), "app.db")
			for range 2 { // create, then reopen
				db, err := roomdb.NewOpener(exported).Open(path)
				require.NoError(t, err)
				assert.NoError(t, db.Write((*roomdb.Tx).Clear))
				for _, view := range schema.Views {
					_, err := db.Query("SELECT * FROM `" + view.ViewName + "`")
					assert.NoError(t, err)
				}
				require.NoError(t, db.Kill())
			}
		})
	}
	assert.GreaterOrEqual(t, hashed, 3, "schemas whose export holds all that Room hashed")
}
