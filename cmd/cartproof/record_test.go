package main

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

// blocksOf is what a file takes on a disk of 4 KiB blocks.
func blocksOf(t *testing.T, path string) int64 {
	info, err := os.Stat(path)
	require.NoError(t, err)
	return (info.Size() + 4095) / 4096 * 4096
}

func TestCompactEpisodesWithoutLevelsAreSmallAndCanBeJudgedAndReplayed(t *testing.T) {
	const kinds, sessionBytes = 13, 3000
	out := t.TempDir()
	const withoutLevels = "VU-CHECKOUT,VU-SEARCH-ADD,VU-FILTER-ADD,VU-CHEAPEST-QTY,VU-BUDGET-FALLBACK,VU-COMPARE-SWAP,VU-QTY-ADJUST"
	mustSucceed(t, "run", "--family", withoutLevels, "--tier", "all", "-n", "13", "--mode", "both", "--record", "compact", "--out", out)
	assert.Contains(t, mustSucceed(t, "rescore", out), "13 the same")
	assert.Contains(t, mustSucceed(t, "report", out), "100.0%")
	mustRefuse(t, cartproofCommand(t, "export", out, "--allow-eval"), "13 recorded with --record compact")

	dirs, err := trajectory.List(out)
	require.NoError(t, err)
	require.Len(t, dirs, kinds)
	_, client := startServe(t, "--sim", "1")
	for _, dir := range dirs {
		files, err := filepath.Glob(filepath.Join(dir, "*"))
		require.NoError(t, err)
		size := int64(4096)
		for _, file := range files {
			size += blocksOf(t, file)
		}
		assert.LessOrEqual(t, size+sessionBytes, int64(20_000), dir)

		stored, err := trajectory.Read(dir)
		require.NoError(t, err)
		id := client.Reset(servertest.Object{"task_id": stored.Metadata.ID}).EpisodeID
		var last rollout.Reply
		for _, step := range stored.Steps[1:] {
			last = client.Step(id, string(step.Action))
		}
		assert.Equal(t, stored.Metadata.Verdict, last.Verdict, stored.Metadata.ID)
	}
}

func TestACompactServerRepeatsItsRepliesAndSaysWhatWasNotKept(t *testing.T) {
	_, client := startServe(t, "--sim", "1", "--record", "compact")
	reset := servertest.Object{"tier": "t4", "mode": "both", "request_id": "once"}
	started := client.Reset(reset)
	path := "/v1/episodes/" + started.EpisodeID
	step := func(turn int, action string) rollout.Reply {
		return servertest.Decode[rollout.Reply](client.Call(http.MethodPost, path+"/steps", servertest.Object{"turn": turn, "action": action}))
	}
	first := step(0, scrollAction)
	assert.Equal(t, first, step(0, scrollAction), "a live episode has its screens")
	assert.Equal(t, started, client.Reset(reset))

	last, again := step(1, completeAction), step(1, completeAction)
	assert.NotEmpty(t, last.Observation.Screenshot)
	assert.Contains(t, again.Observation.Message, "--record compact")
	assert.Contains(t, client.Reset(reset).Observation.Message, "--record compact")
	last.Observation, again.Observation = nil, nil
	assert.Equal(t, last, again)
	assert.Contains(t, client.Call(http.MethodGet, path+"/screenshot", nil).Refused(http.StatusNotFound, server.CodeNotFound).Message, "--record compact")
}

func TestBadStorageFlagsAreRefused(t *testing.T) {
	mustRefuse(t, cartproofCommand(t, "run", "--record", "small"), "--record", "full, compact")
	mustRefuse(t, cartproofCommand(t, "serve", "--grace", "0s"), "--grace")
	mustRefuse(t, cartproofCommand(t, "store", "--keep", "0"), "--keep")
}
