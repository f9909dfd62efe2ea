package retention

import (
	"bytes"
	"context"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/ledger"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// begin starts a served episode of about 100 KB.
func begin(t *testing.T, dir string, age time.Duration) (*trajectory.Writer, trajectory.Metadata) {
	meta := trajectory.Metadata{FormatVersion: 1, EpisodeID: trajectory.NewID(time.Now().Add(-age)), Origin: trajectory.FromServer}
	writer, err := trajectory.Create(dir, meta, trajectory.Start{Step: trajectory.Step{InvalidAction: strings.Repeat("x", 90_000)}})
	require.NoError(t, err)
	return writer, meta
}

// store makes an episode that ended so long ago.
func store(t *testing.T, dir string, age time.Duration, changes ...func(*trajectory.Metadata)) string {
	writer, meta := begin(t, dir, age)
	meta.EndedAt, meta.Fault = new(time.Now().Add(-age)), fault.New(fault.Released, "a test")
	for _, change := range changes {
		change(&meta)
	}
	require.NoError(t, writer.Finish(meta, nil))
	return meta.EpisodeID
}

// prune makes one pass, as a server that has just started does, and returns its log.
func prune(t *testing.T, dir string, limits Limits) string {
	var log bytes.Buffer
	p := New(dir, limits, slog.New(slog.NewTextHandler(&log, nil)))
	p.sweep()
	p.pass(t.Context())
	assert.NotContains(t, log.String(), "WARN")
	return log.String()
}

func left(t *testing.T, dir string) (names []string) {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestTheOldestEpisodesGoAndNothingElse(t *testing.T) {
	for limits, deleted := range map[Limits]int{{}: 0, {Episodes: 2}: 1, {Bytes: 150_000}: 2, {Episodes: 2, Bytes: 1}: 3} {
		dir := t.TempDir()
		names := []string{store(t, dir, 3*time.Hour), store(t, dir, 2*time.Hour), store(t, dir, time.Hour), "my-best"}
		require.NoError(t, os.Rename(filepath.Join(dir, store(t, dir, 4*time.Hour)), filepath.Join(dir, "my-best")))
		log := prune(t, dir, limits)
		assert.Equal(t, names[deleted:], left(t, dir), "%+v", limits)
		assert.Equal(t, deleted > 0, strings.Contains(log, "count="+strconv.Itoa(deleted)+" first="+names[0]), log)
	}
}

func TestTheGraceHoldsAcrossARestart(t *testing.T) {
	dir := t.TempDir()
	ids := []string{store(t, dir, 70*time.Second), store(t, dir, 20*time.Second), store(t, dir, 0)}
	prune(t, dir, Limits{Episodes: 1, Grace: time.Minute})
	assert.Equal(t, ids[1:], left(t, dir))
}

func TestLiveEpisodesAndResultsOfRunsAreNeitherDeletedNorCounted(t *testing.T) {
	dir := t.TempDir()
	writer, live := begin(t, dir, 9*time.Hour)
	kept := []string{live.EpisodeID, store(t, dir, 8*time.Hour, func(m *trajectory.Metadata) { m.Origin = trajectory.FromRun })}
	store(t, dir, 7*time.Hour, func(m *trajectory.Metadata) { m.Origin, m.Labels = "", map[string]string{"run": "my-training"} })
	store(t, dir, 6*time.Hour, func(m *trajectory.Metadata) { m.Labels = map[string]string{"run": m.EpisodeID, "slot": "0"} })
	kept = append(kept, store(t, dir, time.Hour))
	prune(t, dir, Limits{Episodes: 1})
	assert.Equal(t, kept, left(t, dir))
	assert.NoError(t, writer.Finish(live, nil))
}

func TestServersBoundAFolderTogether(t *testing.T) {
	dir, quiet := t.TempDir(), slog.New(slog.DiscardHandler)
	servers := []*Pruner{New(dir, Limits{Episodes: 3}, quiet), New(dir, Limits{Episodes: 3}, quiet)}
	var ids []string
	for i := range 10 {
		ids = append(ids, store(t, dir, time.Duration(10-i)*time.Hour))
		servers[i%2].pass(t.Context())
		assert.Equal(t, ids[max(0, i-2):], left(t, dir))
	}
}

func TestWhatKillsLeaveIsSweptEvenWithNoLimit(t *testing.T) {
	dir, id := t.TempDir(), func() string { return "." + trajectory.NewID(time.Now()) }
	var kept []string
	for name, left := range map[string]struct {
		age  time.Duration
		kept bool
	}{
		id(): {time.Hour, false}, id() + ".deleted": {0, false}, "..stream-seq.ABCDEFGH.partial": {time.Hour, false},
		id(): {0, true}, ".git": {time.Hour, true}, ".mine.deleted": {time.Hour, true}, ".data.jsonl.ABCDEFGH.partial": {time.Hour, true},
	} {
		require.NoError(t, os.MkdirAll(filepath.Join(dir, name, "inside"), 0o700))
		require.NoError(t, os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().Add(-left.age)))
		if left.kept {
			kept = append(kept, name)
		}
	}
	prune(t, dir, Limits{})
	assert.ElementsMatch(t, kept, left(t, dir))
}

// sessionsIn opens the folder's ledger, and returns it with a function that lists it.
func sessionsIn(t *testing.T, dir string, now func() time.Time) (*ledger.Ledger, func() []string) {
	read := func(api.Task) (ledger.Task, error) { return ledger.Task{}, nil }
	file, err := ledger.Open(t.Context(), filepath.Join(dir, env.LedgerFile), ledger.Options{Read: read, Now: now})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, file.Close()) })
	return file, func() (sids []string) {
		for sid, err := range file.SIDs(t.Context()) {
			require.NoError(t, err)
			sids = append(sids, sid)
		}
		return sids
	}
}

func TestTheLedgerKeepsOnlyWhatIsLiveOrWithinTheLimits(t *testing.T) {
	dir, now := t.TempDir(), time.Now()
	file, list := sessionsIn(t, dir, func() time.Time { return now })
	folderless := func() string { return trajectory.NewID(time.Now()) }
	var kept []string
	for _, s := range []struct {
		sid          string
		age          time.Duration
		closed, kept bool
	}{
		{store(t, dir, 99*time.Hour, func(m *trajectory.Metadata) { m.Origin = trajectory.FromRun }), 99 * time.Hour, true, true},
		{store(t, dir, 3*time.Hour), 3 * time.Hour, true, false},
		{store(t, dir, 2*time.Hour), 2 * time.Hour, false, false}, // Its server was killed.
		{store(t, dir, time.Hour), time.Hour, true, true},
		{folderless(), time.Hour, true, false},
		{folderless(), 30 * time.Hour, false, false},
		{folderless(), 0, true, true},
		{folderless(), time.Hour, false, true}, // Its reset may be going on.
		{"play-abandoned", 30 * time.Hour, false, false},
		{"play-older", 2 * time.Hour, true, false},
		{"play-latest", time.Hour, true, true},
		{"play-live", 5 * time.Hour, false, true},
	} {
		now = time.Now().Add(-s.age)
		_, err := file.Begin(s.sid, api.Task{})
		require.NoError(t, err)
		if s.closed {
			_, err = file.End(s.sid)
			require.NoError(t, err)
		}
		if s.kept {
			kept = append(kept, s.sid)
		}
	}
	all := list()
	prune(t, dir, Limits{})
	assert.Equal(t, all, list())
	assert.Contains(t, prune(t, dir, Limits{Episodes: 1, Grace: time.Minute}), `ledger" count=6`)
	assert.ElementsMatch(t, kept, list())
}

func TestAStoreThatRunsAloneKeepsItsLatestSessions(t *testing.T) {
	dir := t.TempDir()
	file, list := sessionsIn(t, dir, nil)
	for _, sid := range []string{"0-live", "1", "2", "3"} {
		_, err := file.Begin(sid, api.Task{})
		if sid != "0-live" {
			_, err = file.End(sid)
		}
		require.NoError(t, err)
	}
	ctx, stop := context.WithCancel(t.Context())
	var bounding sync.WaitGroup
	bounding.Go(func() {
		BoundLedger(ctx, filepath.Join(dir, env.LedgerFile), time.Hour, Limits{Episodes: 2}, slog.New(slog.DiscardHandler))
	})
	assert.Eventually(t, func() bool { return slices.Equal(list(), []string{"0-live", "2", "3"}) }, time.Minute, 5*time.Millisecond)
	stop()
	bounding.Wait()
}

func TestRunsOfFormat1AreKeptWithTheirSessions(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("../../../fixtures/formats/v1-kinds")))
	var runs []string
	require.NoError(t, trajectory.Walk(t.Context(), dir, func(_ string, meta trajectory.Metadata, err error) error {
		if meta.Labels["slot"] != "" {
			runs = append(runs, meta.EpisodeID)
		}
		return err
	}))
	require.NotEmpty(t, runs)
	prune(t, dir, Limits{Bytes: 1})
	_, list := sessionsIn(t, dir, nil)
	assert.Subset(t, list(), runs)
	assert.Equal(t, runs, slices.DeleteFunc(left(t, dir), func(name string) bool { return !trajectory.IsID(name) }))
}

func TestARefusalNamesWhatIsLargeFirst(t *testing.T) {
	dir := t.TempDir()
	store(t, dir, 0)
	for range 2 {
		store(t, dir, 0, func(m *trajectory.Metadata) { m.Origin = trajectory.FromRun })
	}
	p := New(dir, Limits{MinFree: math.MaxInt64}, slog.New(slog.DiscardHandler))
	p.pass(t.Context())
	require.ErrorIs(t, p.CheckSpace(), ErrDiskFull)
	assert.Regexp(t, `kB of 2 episodes of runs.*kB of 1 served episodes \(restart with --keep`, p.CheckSpace().Error())
	assert.Equal(t, "for about 0 more episodes", p.Room(trajectory.Compact))
}

func TestASizeNeedsItsUnit(t *testing.T) {
	for text, want := range map[string]int64{"50GB": 50e9, "1 mib": 1 << 20, "50": 0, "lots": 0, "-1GB": 0, "15EB": 0} {
		size, err := ParseSize(text)
		assert.Equal(t, []any{want, want == 0}, []any{size, err != nil}, text)
	}
}
