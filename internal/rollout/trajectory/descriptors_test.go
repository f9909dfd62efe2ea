package trajectory

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEpisodesPastTheDescriptorLimitShareALockAndAreWrittenAlike(t *testing.T) {
	out, limit := t.TempDir(), &DescriptorLimit{holding: maxHolding}
	writers := map[*Writer]Metadata{}
	for range 2 {
		meta := Metadata{FormatVersion: FormatVersion, EpisodeID: NewID(time.Now())}
		w, err := limit.Create(out, meta, Start{})
		require.NoError(t, err)
		writers[w] = meta
	}
	assert.False(t, IsLeftOver(limit.shared.Path()))
	for w, meta := range writers {
		require.NoError(t, w.Append(Step{Number: 1}))
		assert.Nil(t, w.steps.file)
		assert.True(t, IsBeingWritten(w.dir))
		require.NoError(t, w.Finish(unended(meta), nil))
		assert.False(t, IsBeingWritten(w.dir))
		steps, err := os.ReadFile(filepath.Join(w.dir, StepsFile))
		require.NoError(t, err)
		assert.Contains(t, string(steps), `"step":1`)
	}
	left, err := os.ReadDir(out)
	require.NoError(t, err)
	assert.Len(t, left, 2, "the shared lock is gone")
}
