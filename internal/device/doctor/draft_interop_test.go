//go:build interop

package doctor_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestInteropEveryRealSchemaAndDatabaseGivesADraftThatRuns(t *testing.T) {
	for _, pattern := range []string{"*.db", "*.json"} {
		paths, err := filepath.Glob(filepath.Join(os.Getenv("CARTPROOF_CORPUS"), "room", pattern))
		require.NoError(t, err)
		require.NotEmpty(t, paths, "set CARTPROOF_CORPUS")
		for _, path := range paths {
			t.Run(filepath.Base(path), func(t *testing.T) {
				_, tables := tryDraft(t, path)
				assert.NotEmpty(t, tables)
				assert.NotContains(t, tables, "android_metadata")
			})
		}
	}
}
