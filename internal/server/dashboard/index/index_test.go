package index

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

func nameOf(i int) string { return fmt.Sprintf("20260101-%09d-abcdefghijkl", i) }

// episode is a success, a failure or void, in turn.
func episode(i int) trajectory.Metadata {
	meta := trajectory.Metadata{
		FormatVersion: 1, EpisodeID: nameOf(i), Device: fmt.Sprint("sim-", i%256), EndedAt: new(time.Unix(0, 0)),
		GroupID: fmt.Sprint("group-", i/8), Labels: map[string]string{"run": fmt.Sprint(i % 2), "slot": fmt.Sprintf("%06d", i), "mode": "dom", "tasks.split": "train-pool"},
		TaskSummary: api.TaskSummary{
			ID: fmt.Sprint("task-", i/8), Tier: fmt.Sprint("t", i%6+1), Instruction: fmt.Sprint("Buy Kettle number ", i/8, ".", strings.Repeat(" And nothing else.", 15)),
		},
	}
	switch i % 3 {
	case 0:
		meta.Verdict = trajectory.VerdictOf(hybrid.Verdict{Reward: 1, Score: 0.5, Outcome: hybrid.Success})
	case 1:
		meta.Verdict, meta.FailureCode = trajectory.VerdictOf(hybrid.Verdict{Reward: -1, Outcome: hybrid.Failure}), new("WRONG_ANSWER")
	default:
		meta.Fault = fault.New(fault.AppCrashed, "it crashed")
	}
	return meta
}

func store(t testing.TB, dir string, meta trajectory.Metadata) {
	data, err := json.Marshal(meta)
	require.NoError(t, err)
	require.NoError(t, os.MkdirAll(filepath.Join(dir, meta.EpisodeID), 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(dir, meta.EpisodeID, trajectory.MetadataFile), data, 0o644))
}

func folderOf(t testing.TB, episodes int) string {
	dir := t.TempDir()
	for i := range episodes {
		store(t, dir, episode(i))
	}
	return dir
}

// search waits until the index is idle, so it must run in a synctest bubble.
func search(t *testing.T, x *Index, text string) Page {
	values, err := url.ParseQuery(text)
	require.NoError(t, err)
	query, err := ParseQuery(values)
	require.NoError(t, err)
	x.Search(query)
	synctest.Wait()
	return x.Search(query)
}

func TestFiltersTotalsAndPages(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		x := New(NewFolder(folderOf(t, 120)))
		defer x.Close()
		for query, want := range map[string]int{
			"": 120, "state=void": 40, "kind=t1": 20, "code=APP_CRASHED": 40, "device=sim-1": 1, "task=task-1": 8, "group=group-2": 8,
			"label=run%3D1&state=success": 20, "agent=x": 0, "owner=x": 0, "q=KETTLE+wrong_answer": 40, "q=sim-11": 11, "q=" + nameOf(7): 1,
			`q="kettle  number 3."`: 8, `q=“Kettle number 3.” void`: 2, `q="number kettle"`: 0, `q='kettle number'`: 120, `q="kettle numb`: 120,
			"q=" + episode(24).Instruction: 16,
		} {
			assert.Equal(t, want, search(t, x, query).Matched, query)
		}
		totals := search(t, x, "state=failure&label=run%3D0").Totals
		assert.Equal(t, Totals{
			States: map[string]int{"success": 20, "failure": 20, "void": 20},
			Kinds:  map[string]map[string]int{"t1": {"success": 20}, "t3": {"void": 20}, "t5": {"failure": 20}},
			Codes:  map[string]int{"WRONG_ANSWER": 20, "APP_CRASHED": 20}, Rewarded: 40, Reward: 0, Score: 10, Fingerprints: 1,
		}, totals)

		next := 119
		for page := (Page{More: true}); page.More; {
			page = search(t, x, "before="+nameOf(next+1))
			for _, e := range page.Episodes {
				require.Equal(t, nameOf(next), e.Name)
				next--
			}
		}
		assert.Equal(t, -1, next)
	})
}

func TestItFollowsAFolderThatOthersChange(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := folderOf(t, 3)
		unfinished := episode(3)
		unfinished.Verdict, unfinished.EndedAt, unfinished.Fault = trajectory.Verdict{}, nil, fault.New(fault.Interrupted, "not ended")
		store(t, dir, unfinished)
		store(t, dir, trajectory.Metadata{EpisodeID: "later-format", FormatVersion: 99})
		require.NoError(t, os.Mkdir(filepath.Join(dir, "notes"), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, "ledger.db"), nil, 0o644))
		x := New(NewFolder(dir))
		defer x.Close()
		page := search(t, x, "")
		assert.Equal(t, map[string]int{"success": 1, "failure": 1, "void": 2}, page.Totals.States)
		assert.Equal(t, 1, page.Unreadable)
		assert.Contains(t, page.Problem, "format version 99")

		store(t, dir, episode(3))
		store(t, dir, episode(6))
		require.NoError(t, os.RemoveAll(filepath.Join(dir, nameOf(1))))
		time.Sleep(rescanEvery) // The bubble's clock.
		assert.Equal(t, map[string]int{"success": 3, "void": 1}, search(t, x, "").Totals.States)
	})
}

func TestALateUpdateOrAnOldFileNeverUndoesANewerState(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		running := episode(0)
		running.Verdict, running.EndedAt = trajectory.Verdict{}, nil
		onDisk, dir := running, t.TempDir()
		onDisk.Fault = fault.New(fault.Interrupted, "not ended")
		store(t, dir, onDisk)
		x := New(NewFolder(dir))
		defer x.Close()
		search(t, x, "")
		x.Update(running)
		time.Sleep(rescanEvery)
		assert.Equal(t, Running, search(t, x, "").Episodes[0].State)
		x.Update(episode(0))
		x.Update(running)
		time.Sleep(rescanEvery)
		assert.Equal(t, "success", search(t, x, "").Episodes[0].State)
	})
}

func TestItHoldsNothingWhileNobodyLooks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		x := New(NewFolder(folderOf(t, 2)))
		defer x.Close()
		for range 2 {
			x.Update(episode(9))
			assert.Empty(t, x.inbox)
			assert.Nil(t, x.table)
			assert.Equal(t, 2, search(t, x, "").Matched)
			time.Sleep(forgetAfter + 2*rescanEvery)
			synctest.Wait()
		}
	})
}

// BenchmarkIndex searches 100,000 episodes, and reports what it took to read them.
// Making them takes minutes on a slow disk, and seconds with TMPDIR=/dev/shm.
func BenchmarkIndex(b *testing.B) {
	const episodes = 100_000
	dir := folderOf(b, episodes)
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	before, began := heap(), time.Now()
	x := New(NewFolder(dir))
	defer x.Close()
	// It asks as often as the page does.
	until := func(holds func(Page) bool) float64 {
		require.Eventually(b, func() bool { return holds(x.Search(Query{Device: "sim-1"})) }, 10*time.Minute, 500*time.Millisecond)
		return time.Since(began).Seconds()
	}
	first, whole := until(func(p Page) bool { return p.Matched > 0 }), until(func(p Page) bool { return !p.Reading })
	held := heap() - before
	for b.Loop() {
		require.Equal(b, episodes/3, x.Search(Query{Words: []string{"kettle"}, State: "failure"}).Matched)
	}
	b.ReportMetric(first, "s-to-first-rows")
	b.ReportMetric(whole, "s-to-read-all")
	b.ReportMetric(held/1e6, "MB-held")
}
