package server_test

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

func TestACleanedTemporaryFolderVoidsTheEpisodeAndThePhoneComesBack(t *testing.T) {
	// Without its log alone a database still opens, as it was some steps ago.
	for name, suffix := range map[string]string{"all": "-cleaned", "the log": "-wal"} {
		t.Run(name, func(t *testing.T) {
			temp := filepath.Join(t.TempDir(), "to-be-cleaned")
			require.NoError(t, os.Mkdir(temp, 0o700))
			t.Setenv("TMPDIR", temp)
			s := withPhones(t, 1)
			clean := func() {
				require.NoError(t, filepath.WalkDir(temp, func(path string, _ fs.DirEntry, _ error) error {
					if strings.HasSuffix(path, suffix) {
						return os.RemoveAll(path)
					}
					return nil
				}))
			}
			id := s.Reset(checkout(nil)).EpisodeID
			database, err := s.Env.Phones()[0].Sim.Database(wire.Package)
			require.NoError(t, err)
			require.NoError(t, database.Checkpoint())
			s.Step(id, scroll)
			clean()
			reply := s.TryStep(id, complete)
			require.Equal(t, http.StatusBadGateway, reply.Status, "%.600s", reply.Body)
			reply.Status = http.StatusOK
			assert.True(t, servertest.Decode[api.ErrorBody](reply).Error.Fault)

			for range 2 {
				assert.True(t, s.Step(s.Reset(checkout(nil)).EpisodeID, complete).Done)
				clean()
			}
		})
	}
}
