package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/env/authkey"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
	servertest "github.com/cartproof/cartproof/internal/testkit/servertest"
)

func profileTestPath(t *testing.T, path string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("..", "..", path))
	require.NoError(t, err)
	return path
}

func TestProfileInitDraftsWhatProfileShowLoads(t *testing.T) {
	schema, path := profileTestPath(t, "internal/sim/grocerapp/schema.json"), filepath.Join(t.TempDir(), "shop.yaml")
	draft := mustSucceed(t, "profile", "init", "--package", "com.example.shop", "--file", schema, "--db", "shop.db")
	require.NoError(t, os.WriteFile(path, []byte(draft), 0o600))
	assert.Contains(t, mustSucceed(t, "profile", "show", path), "name: shop.db")

	mustRefuse(t, cartproofCommand(t, "profile", "init", "--file", schema), "--package")
	mustRefuse(t, cartproofCommand(t, "profile", "show", schema), "line 2", `unknown key "formatVersion"`)
	mustRefuse(t, cartproofCommand(t, "doctor", "--reset"), "--profile")
	mustRefuse(t, cartproofCommand(t, "run", "--store", "127.0.0.1:8472"), "--store must be an http")
	mustRefuse(t, cartproofCommand(t, "run", "--store", "http://127.0.0.1:1", "--profile", path), "backend.url")
	mustRefuse(t, cartproofCommand(t, "run", "--profile", path), "--agent model")
}

// Episodes that were played in one process are sent again, action by action, to a
// server whose store is a process of its own.
func TestServeWithASeparateStoreGivesTheSameVerdicts(t *testing.T) {
	_, lines := startWithKey(t, "store", "--listen", "127.0.0.1:0", "--storefront", "127.0.0.1:0")
	require.True(t, lines.Scan())
	var urls struct{ Private string }
	require.NoError(t, json.Unmarshal(lines.Bytes(), &urls))
	out := t.TempDir()
	_, client := startServe(t, "--store", urls.Private, "--sim", "1", "--out", out)

	var steps []trajectory.Step
	r := envtest.Start(t, env.Options{Listen: func(event rollout.Event) {
		if event.Type == rollout.EventStep {
			steps = append(steps, *event.Step)
		}
	}})
	rewards := map[float64]bool{}
	for i, task := range envtest.Tasks(t, r, api.Selection{N: 7}) {
		random, err := agents.Named("random")
		require.NoError(t, err)
		for _, agent := range []rollout.NewAgent{agents.Oracle, random.New(r)}[:2-i%2] {
			steps = nil
			meta := envtest.Play(t, r, task.ID, agent)
			started := client.Reset(servertest.Object{"task_id": task.ID, "ui": "classic", "max_turns": meta.MaxTurns})
			assert.Equal(t, meta.StartStateHash+meta.EnvFingerprint, started.StartStateHash+started.EnvFingerprint)
			for _, step := range steps {
				want, got := rollout.ReplyTo(meta, step), client.Step(started.EpisodeID, string(step.Action))
				assert.Equal(t, want.Verdict, got.Verdict)
				row, _ := hybrid.Find(got.Verifiers, hybrid.RoomDeviceDB)
				assert.Equal(t, hybrid.Pass, row.Status)
				assert.Equal(t, want.Verifiers, got.Verifiers)
			}
			rewards[*meta.TerminalReward] = true
		}
	}
	assert.True(t, rewards[1] && rewards[-1], rewards)
	run := cartproofCommand(t, "run", "--store", urls.Private, "-n", "1", "--json")
	run.Env = append(run.Env, authkey.KeyVariable+"="+servertest.Key)
	assert.Contains(t, runToEnd(t, run).stdout, `"outcome":"success"`)
	assert.NoFileExists(t, filepath.Join(out, env.LedgerFile))
}
