package trajectory

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
)

func TestFoldersAreInOrderWhateverTheWindow(t *testing.T) {
	out := t.TempDir()
	store := func(name string) string {
		dir := filepath.Join(out, name)
		require.NoError(t, os.Mkdir(dir, 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, MetadataFile), nil, 0o644))
		return dir
	}
	var want []string
	for i := range 12 {
		want = append(want, store(fmt.Sprintf("e%02d", i)))
	}
	store(".draft")
	require.NoError(t, os.Mkdir(filepath.Join(out, "e05-notes"), 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(out, "ledger.db"), nil, 0o644))
	for _, size := range []int{1, 5, 13, 100} {
		var seen []string
		for dir, err := range folders(out, size) {
			require.NoError(t, err)
			seen = append(seen, dir)
		}
		assert.Equal(t, want, seen)
	}
}

func TestAnEpisodeRunsOnlyWhileItsWriterLives(t *testing.T) {
	out, id := t.TempDir(), NewID(time.Now())
	w, err := Create(out, Metadata{FormatVersion: FormatVersion, EpisodeID: id}, Start{})
	require.NoError(t, err)
	require.NoError(t, w.Append(Step{Number: 1}))
	episode, err := Read(filepath.Join(out, id))
	require.NoError(t, err)
	assert.True(t, episode.Metadata.Running())
	assert.Equal(t, 1, episode.Metadata.Steps)

	// The system does this when the process dies.
	require.NoError(t, w.close())
	w.unlock()
	episode, err = Read(filepath.Join(out, id))
	require.NoError(t, err)
	assert.False(t, episode.Metadata.Running())
	assert.Equal(t, fault.Interrupted, episode.Metadata.Fault.Code)
	assert.Equal(t, 1, episode.Metadata.Steps)
}

func TestAStoredActionIsNeverParsedAgain(t *testing.T) {
	stored := Step{Number: 1, Action: []byte(`"no parser reads this"`), Parsed: &action.Action{Type: action.Wait}}
	stored.fillParsed()
	assert.Equal(t, "wait", stored.Caption())

	// Without parsed_action, the text means what it meant to the release that performed it.
	old := Step{Number: 1, Action: ActionOf([]byte(`<think>{"action_type": "navigate_back"}</think>`))}
	old.fillParsed()
	assert.Equal(t, "navigate_back", old.Caption())
	refused := Step{Number: 1, Action: []byte(`{"action_type": "wait"}`), InvalidAction: "refused then"}
	refused.fillParsed()
	assert.Nil(t, refused.Parsed)
}
