package trajectory_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

const png = "\x89PNG\r\n\x1a\npicture"

func begin(t *testing.T, out string) (*trajectory.Writer, trajectory.Metadata) {
	t.Helper()
	meta := trajectory.Metadata{FormatVersion: trajectory.FormatVersion, EpisodeID: "one", Steps: 1}
	writer, err := trajectory.Create(out, meta, trajectory.Start{})
	require.NoError(t, err)
	require.NoError(t, writer.Append(trajectory.Step{
		Number: 1, Action: json.RawMessage("{\n\"action_type\": \"wait\"\n}"),
		Observation: &action.Observation{Turn: 1, Screenshot: []byte(png)},
		Verifiers:   []hybrid.Result{hybrid.CheckCrashes(nil)},
	}))
	return writer, meta
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	out := t.TempDir()
	writer, meta := begin(t, out)
	meta.Verdict = trajectory.VerdictOf(hybrid.Verdict{Reward: 1, Score: 1, Progress: 1, Outcome: hybrid.Success})
	require.NoError(t, writer.Finish(meta, json.RawMessage(`{"ledger":[]}`)))

	dirs, err := trajectory.List(out)
	require.NoError(t, err)
	require.Len(t, dirs, 1)
	episode, err := trajectory.Read(dirs[0])
	require.NoError(t, err)
	assert.Equal(t, meta, episode.Metadata)
	assert.JSONEq(t, `{"ledger":[]}`, string(episode.Evidence))
	assert.JSONEq(t, `{"action_type":"wait"}`, string(episode.Steps[1].Action))
	assert.Equal(t, []hybrid.Result{hybrid.CheckCrashes(nil)}, episode.Steps[1].Verifiers)
	picture, err := episode.Screenshot(1)
	require.NoError(t, err)
	assert.Equal(t, png, string(picture))

	episode.Steps[1].ScreenshotFile = "../one/" + trajectory.MetadataFile
	_, err = episode.Screenshot(1)
	assert.Error(t, err, "a stored name must not leave the folder")
}

func TestAKilledEpisodeIsVoidAndOpens(t *testing.T) {
	out := t.TempDir()
	begin(t, out)
	steps, err := os.OpenFile(filepath.Join(out, "one", trajectory.StepsFile), os.O_APPEND|os.O_WRONLY, 0)
	require.NoError(t, err)
	_, err = steps.WriteString(`{"step": 2, "act`)
	require.NoError(t, err)
	require.NoError(t, steps.Close())

	// A copy has the files and no writer, as after a kill.
	killed := t.TempDir()
	require.NoError(t, os.CopyFS(killed, os.DirFS(filepath.Join(out, "one"))))
	episode, err := trajectory.Read(killed)
	require.NoError(t, err)
	assert.Nil(t, episode.Metadata.TerminalReward)
	assert.Equal(t, fault.Interrupted, episode.Metadata.Fault.Code)
	assert.Len(t, episode.Steps, 2)
}

func TestAFolderIsNeverReused(t *testing.T) {
	out := t.TempDir()
	writer, meta := begin(t, out)
	meta.Fault = fault.New(fault.Released, "a test")
	require.NoError(t, writer.Finish(meta, nil))
	_, err := trajectory.Create(out, meta, trajectory.Start{})
	require.Error(t, err)
	episode, err := trajectory.Read(filepath.Join(out, "one"))
	require.NoError(t, err)
	assert.Len(t, episode.Steps, 2)
}

func TestAnUnchangedScreenIsStoredOnceAndEveryFileIsPrivate(t *testing.T) {
	out := t.TempDir()
	writer, meta := begin(t, out)
	for number, picture := range []string{png + " of another screen", png} {
		require.NoError(t, writer.Append(trajectory.Step{Number: number + 2, Observation: &action.Observation{Screenshot: []byte(picture)}}))
	}
	require.NoError(t, writer.Finish(meta, json.RawMessage(`{}`)))
	paths, err := filepath.Glob(filepath.Join(out, "one", "*"))
	require.NoError(t, err)
	files := map[string]os.FileInfo{}
	for _, path := range append(paths, filepath.Join(out, "one")) {
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Zero(t, info.Mode().Perm()&0o077, path)
		files[info.Name()] = info
	}
	assert.True(t, os.SameFile(files["screen-001.png"], files["screen-003.png"]))
	assert.False(t, os.SameFile(files["screen-001.png"], files["screen-002.png"]))
}

func TestACompactEpisodeCanBeReadWhileItEnds(t *testing.T) {
	for range 50 {
		out := t.TempDir()
		meta := trajectory.Metadata{FormatVersion: trajectory.FormatVersion, EpisodeID: "one", Record: trajectory.Compact}
		writer, err := trajectory.Create(out, meta, trajectory.Start{})
		require.NoError(t, err)
		meta.EndedAt, meta.Fault = new(time.Now()), fault.New(fault.Released, "a test")
		finished := make(chan error, 1)
		go func() { finished <- writer.Finish(meta, nil) }()
		for ended := false; !ended; {
			episode, err := trajectory.Read(filepath.Join(out, "one"))
			require.NoError(t, err)
			ended = episode.ScreensDropped
		}
		require.NoError(t, <-finished)
	}
}

func TestANewerFormatIsRefusedByName(t *testing.T) {
	out := t.TempDir()
	writer, meta := begin(t, out)
	meta.FormatVersion = 3
	require.NoError(t, writer.Finish(meta, nil))
	_, err := trajectory.Read(filepath.Join(out, "one"))
	assert.ErrorContains(t, err, "format version 3")
}
