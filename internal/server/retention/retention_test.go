package retention_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/server/retention"
)

// store makes an episode of about 100 KB. It is on a fake clock, which it moves on.
func store(t *testing.T, dir string) string {
	time.Sleep(time.Second)
	id := trajectory.NewID(time.Now())
	require.NoError(t, os.Mkdir(filepath.Join(dir, id), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, id, trajectory.StepsFile), make([]byte, 100_000), 0o600))
	return id
}

func run(t *testing.T, dir string, limits retention.Limits) *retention.Pruner {
	p, err := retention.New(dir, limits, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	go p.Run(t.Context())
	return p
}

// left waits until the pruner is idle, and lists the folder.
func left(t *testing.T, dir string) (names []string) {
	synctest.Wait()
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestTheOldestEpisodesGoAndNothingElse(t *testing.T) {
	for limits, deleted := range map[retention.Limits]int{{}: 0, {Episodes: 2}: 1, {Bytes: 150_000}: 2, {Episodes: 2, Bytes: 1}: 3} {
		synctest.Test(t, func(t *testing.T) {
			dir := t.TempDir()
			names := []string{store(t, dir), store(t, dir), store(t, dir), "ledger.db", "my-notes"}
			require.NoError(t, os.WriteFile(filepath.Join(dir, "ledger.db"), nil, 0o600))
			require.NoError(t, os.Mkdir(filepath.Join(dir, "my-notes"), 0o700))
			require.NoError(t, os.WriteFile(filepath.Join(dir, "my-notes", trajectory.MetadataFile), nil, 0o600))
			run(t, dir, limits)
			assert.Equal(t, names[deleted:], left(t, dir), "%+v", limits)
		})
	}
}

func TestAnEpisodeIsKeptForTheGraceAfterItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		p := run(t, dir, retention.Limits{Episodes: 1, Grace: time.Minute})
		ids := []string{store(t, dir), store(t, dir)}
		for _, id := range ids {
			meta := trajectory.Metadata{EpisodeID: id}
			p.Listen(rollout.Event{Type: rollout.EventStep, Episode: meta, Step: &trajectory.Step{}})
			p.Listen(rollout.Event{Type: rollout.EventEnd, Episode: meta})
		}
		time.Sleep(time.Minute - time.Second)
		assert.Equal(t, ids, left(t, dir))
		time.Sleep(time.Second)
		assert.Equal(t, ids[1:], left(t, dir))
	})
}

func TestAnEpisodeThatAnotherProcessIsWritingIsKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		meta := trajectory.Metadata{EpisodeID: trajectory.NewID(time.Now())}
		writer, err := trajectory.Create(dir, meta, trajectory.Start{})
		require.NoError(t, err)
		store(t, dir)
		latest := store(t, dir)
		run(t, dir, retention.Limits{Episodes: 1})
		assert.Equal(t, []string{meta.EpisodeID, latest}, left(t, dir))
		assert.NoError(t, writer.Finish(meta, nil))
	})
}

func TestASizeNeedsItsUnit(t *testing.T) {
	for text, want := range map[string]int64{"50GB": 50e9, "1 mib": 1 << 20, "50": 0, "lots": 0, "-1GB": 0, "15EB": 0} {
		size, err := retention.ParseSize(text)
		assert.Equal(t, []any{want, want == 0}, []any{size, err != nil}, text)
	}
}
