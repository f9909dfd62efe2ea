package trajectory

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachDetailGivesItsPartOfWhatTheStandardParserReads(t *testing.T) {
	var files []string
	require.NoError(t, filepath.WalkDir("../../../fixtures/formats", func(path string, _ os.DirEntry, err error) error {
		if filepath.Base(path) == StepsFile {
			files = append(files, path)
		}
		return err
	}))
	require.NotEmpty(t, files)
	for _, file := range files {
		dir := filepath.Dir(file)
		meta, err := ReadMetadata(dir)
		require.NoError(t, err)
		standard, err := readLines(file, func(line []byte, step *Step) error { return json.Unmarshal(line, step) })
		require.NoError(t, err)
		for _, detail := range []Detail{Everything, ToJudge, ToPrompt} {
			episode, err := ReadRest(dir, meta, detail)
			require.NoError(t, err)
			for i, want := range standard {
				got := episode.Steps[i+1]
				want.fillParsed()
				got.Verifiers = nil
				switch detail {
				case ToJudge:
					want.Observation = nil
				case ToPrompt:
					want.Witnesses = nil
				}
				require.Equal(t, want, got, "%s, step %d, detail %d", dir, i+1, detail)
			}
		}
	}
}

func TestEndlessNestingIsAnErrorAndNoCrash(t *testing.T) {
	assert.ErrorContains(t, unmarshal([]byte(`{"action":`+strings.Repeat("[", 20<<20)), new(Step)), "depth")
}

func TestAParallelWalkKeepsItsOrderAndStaysNear(t *testing.T) {
	out, ahead := t.TempDir(), aheadPerCore*runtime.GOMAXPROCS(0)
	var dirs []string
	for i := range 3 * ahead {
		dirs = append(dirs, filepath.Join(out, fmt.Sprintf("%05d", i)))
		require.NoError(t, os.Mkdir(dirs[i], 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dirs[i], MetadataFile), nil, 0o600))
	}
	var prepared atomic.Int64
	var finished []string
	enough := errors.New("enough")
	err := WalkInParallel(t.Context(), out, func(dir string, _ Metadata, _ error) func() error {
		prepared.Add(1)
		return func() error {
			assert.LessOrEqual(t, int(prepared.Load()), len(finished)+ahead)
			if finished = append(finished, dir); len(finished) == 2*ahead {
				return enough
			}
			return nil
		}
	})
	assert.Equal(t, enough, err)
	assert.Equal(t, dirs[:2*ahead], finished)
}
