//go:build interop && linux

package main

import (
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/server/stream"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

// soakWatch follows the folder from outside, and keeps the soak's figures.
type soakWatch struct {
	*soak
	mu sync.Mutex
	// rewards were told, and their folders have not been seen to go.
	rewards map[string]toldReward
	// seen has the served episodes of the last minutes, and runs the size of each other one.
	seen map[string]seenEpisode
	runs map[string]usage

	rewardsTold, rewardsDeleted int
	faults                      map[string]int
	longestWait                 time.Duration
	// groups and peaks are by quarter of the soak.
	groups map[*soakServer]*[4]int
	peaks  map[string]*[4]float64
}

type toldReward struct {
	reward float64
	// asked is just before the episode's end.
	asked time.Time
}

type seenEpisode struct {
	// ended is the time of the look, if the episode has no end yet.
	ended time.Time
	bytes int64
	// final is true once its writer is gone.
	final bool
}

type usage struct{ bytes, inodes int64 }

func newSoakWatch(s *soak) *soakWatch {
	return &soakWatch{
		soak: s, rewards: map[string]toldReward{}, seen: map[string]seenEpisode{}, runs: map[string]usage{}, faults: map[string]int{},
		groups: map[*soakServer]*[4]int{s.steady: {}, s.killed: {}}, peaks: map[string]*[4]float64{},
	}
}

func (w *soakWatch) quarter() int { return min(3, int(4*time.Since(w.began) / *soakLength)) }

func (w *soakWatch) told(id string, reward float64, asked time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.rewards[id] = toldReward{reward, asked}
	w.rewardsTold++
}

func (w *soakWatch) faulted(code string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.faults[code]++
}

func (w *soakWatch) groupServed(server *soakServer, waited time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.groups[server][w.quarter()]++
	w.longestWait = max(w.longestWait, waited)
}

// look wants each reward that was told to be on disk, unless its grace is over and the
// episodes that ended after it fill a limit.
func (w *soakWatch) look() {
	w.mu.Lock()
	defer w.mu.Unlock()
	gone := map[string]toldReward{}
	for id, told := range w.rewards {
		dir := filepath.Join(w.out, id)
		if meta, err := trajectory.ReadMetadata(dir); err != nil && trajectory.IsGone(dir) {
			gone[id] = told
			assert.GreaterOrEqual(w.t, time.Since(told.asked), soakGrace, "%s went within its grace", id)
		} else if assert.NoError(w.t, err) {
			assert.Equal(w.t, &told.reward, meta.TerminalReward, id)
		}
	}
	w.list()
	for id, told := range gone {
		var episodes, bytes int64
		for _, episode := range w.seen {
			if episode.ended.After(told.asked) {
				episodes, bytes = episodes+1, bytes+episode.bytes
			}
		}
		assert.True(w.t, episodes > soakKeep || bytes > soakMaxDisk, "%s went with %d episodes of %d bytes from it on", id, episodes, bytes)
		delete(w.rewards, id)
		w.rewardsDeleted++
	}
	maps.DeleteFunc(w.seen, func(_ string, episode seenEpisode) bool { return time.Since(episode.ended) > 10*time.Minute })
}

func (w *soakWatch) list() {
	dirs, err := trajectory.List(w.out)
	assert.NoError(w.t, err)
	for _, dir := range dirs {
		id := filepath.Base(dir)
		if _, isRun := w.runs[id]; isRun || w.seen[id].final {
			continue
		}
		writing := trajectory.IsBeingWritten(dir)
		switch meta, err := trajectory.ReadMetadata(dir); {
		case err != nil:
			assert.True(w.t, trajectory.IsGone(dir), err)
		case meta.Served():
			// A limit also counts a block for the folder, which a tmpfs does not, and one for the session.
			episode := seenEpisode{ended: time.Now(), bytes: usageOf(dir).bytes + 2*4096, final: !writing}
			if meta.EndedAt != nil {
				episode.ended = *meta.EndedAt
			}
			w.seen[id] = episode
		case !writing:
			w.runs[id] = usageOf(dir)
		}
	}
}

func usageOf(root string) (total usage) {
	counted := map[uint64]bool{}
	_ = filepath.Walk(root, func(_ string, info fs.FileInfo, err error) error {
		if err == nil { // Or else it was deleted meanwhile.
			if stat := info.Sys().(*syscall.Stat_t); !counted[stat.Ino] {
				counted[stat.Ino] = true
				total = usage{total.bytes + 512*stat.Blocks, total.inodes + 1}
			}
		}
		return nil
	})
	return total
}

// sample notes all that must level off. The results of runs, which nothing deletes, are left out.
func (w *soakWatch) sample(steady servertest.Client) {
	w.look()
	metrics := string(steady.Call(http.MethodGet, "/metrics", nil).Body)
	folder := usageOf(w.out)
	ledger, err := os.Stat(filepath.Join(w.out, env.LedgerFile))
	require.NoError(w.t, err)
	log := usageOf(filepath.Join(w.out, env.LedgerFile+"-wal"))
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, run := range w.runs {
		folder = usage{folder.bytes - run.bytes, folder.inodes - run.inodes}
	}
	const sessionKB = 2.5
	figures := map[string]float64{
		"episodes, KB": float64(folder.bytes-ledger.Size()-log.bytes) / 1000, "inodes": float64(folder.inodes),
		"ledger, KB": float64(ledger.Size())/1000 - sessionKB*float64(len(w.runs)), "ledger's log, KB": float64(log.bytes) / 1000,
		"temporary inodes": float64(usageOf(w.temp).inodes),
	}
	for name, metric := range map[string]string{"memory, MB": "process_resident_memory_bytes", "goroutines": "go_goroutines", "open files": "process_open_fds"} {
		_, rest, _ := strings.Cut(metrics, "\n"+metric+" ")
		value, _, _ := strings.Cut(rest, "\n")
		figures[name], err = strconv.ParseFloat(value, 64)
		require.NoError(w.t, err, metric)
	}
	figures["memory, MB"] /= 1e6
	for name, value := range figures {
		if w.peaks[name] == nil {
			w.peaks[name] = new([4]float64)
		}
		w.peaks[name][w.quarter()] = max(w.peaks[name][w.quarter()], value)
	}
}

// conclude holds the peak of each figure in the last quarter to that of the two before it. A
// figure that grew steadily would be a third higher.
func (w *soakWatch) conclude() {
	// The slack is for what comes and goes: the episodes of one grace, a checkpoint of the log, connections.
	slack := map[string]float64{
		"episodes, KB": 1000, "inodes": 100, "ledger, KB": 100, "ledger's log, KB": 2000,
		"temporary inodes": 40, "memory, MB": 4, "goroutines": 30, "open files": 20,
	}
	if *soakLength < time.Hour {
		// The stream's buffer is still filling, and the collector lets the heap grow to several times
		// what is live. So many episodes come in a grace that their number swings.
		slack["memory, MB"] += 3 * stream.DefaultCapacity / 1e6
		slack["episodes, KB"], slack["inodes"], slack["ledger, KB"] = 4000, 400, 250
	}
	for _, name := range slices.Sorted(maps.Keys(w.peaks)) {
		peaks := w.peaks[name]
		w.t.Logf("peak by quarter of %-18s %8.0f", name, *peaks)
		assert.LessOrEqual(w.t, peaks[3], 1.1*max(peaks[1], peaks[2])+slack[name], "%s must level off", name)
	}
	for _, server := range []*soakServer{w.steady, w.killed} {
		w.t.Logf("groups by quarter of serve %v: %v", server.args, *w.groups[server])
		assert.NotContains(w.t, w.groups[server][:], 0, "groups must be served throughout")
	}
	w.t.Logf("%d rewards told, %d of them deleted past their retention; %d results of runs kept; the longest wait of a group %v; faults %v",
		w.rewardsTold, w.rewardsDeleted, len(w.ran), w.longestWait.Round(time.Millisecond), w.faults)
	assert.Positive(w.t, w.rewardsDeleted, "the limits must have come into play")
}
