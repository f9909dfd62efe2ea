package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/audit"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

func TestAuditPrintsATableAndRescoreConfirmsItsEpisodes(t *testing.T) {
	out := t.TempDir()
	table := mustSucceed(t, "audit", "--tier", "t1,t4", "-n", "2", "--agent", "oracle,claim-done", "--sim", "1", "--out", out)
	assert.Regexp(t, `agent +t1 +t4 +all +got \+1 +wrong\noracle +1 +1 +2 +2 +0\nclaim-done +1 +1 +2 +0 +0\n`, table)
	assert.Equal(t, "4 episodes: 4 the same, 0 differ, 0 unreadable, 0 void\n", mustSucceed(t, "rescore", out))
	assert.Equal(t, 4, strings.Count(mustSucceed(t, "rescore", out, "--json"), `"status":"same"}`+"\n"))

	dirs, err := trajectory.List(out)
	require.NoError(t, err)
	path := filepath.Join(dirs[0], trajectory.MetadataFile)
	stored, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, []byte(strings.Replace(string(stored), `"success"`, `"\u001b[2J"`, 1)), 0o644))
	result := runToEnd(t, cartproofCommand(t, "rescore", out))
	assert.Equal(t, 1, result.code)
	assert.Contains(t, result.stdout, "outcome was \uFFFD[2J, is now success")
	assert.Contains(t, result.stderr, "1 of 4 stored verdicts")
}

func TestAuditReportsAsJSONAndListsItsAgents(t *testing.T) {
	var report audit.Report
	require.NoError(t, json.Unmarshal([]byte(mustSucceed(t, "audit", "-n", "1", "--agent", "do-nothing,do-nothing", "--sim", "1", "--json")), &report))
	assert.Equal(t, audit.Count{Episodes: 1}, report.Total)
	assert.Regexp(t, `\nskip-confirmation +cheater +orders`, mustSucceed(t, "audit", "--list"))
}

func TestAuditAndRescoreRefuseBadFlagsInOneLine(t *testing.T) {
	mustRefuse(t, cartproofCommand(t, "audit", "--agent", "nobody"), `"nobody"`, "oracle")
	mustRefuse(t, cartproofCommand(t, "audit", "--family", "VU-NOPE"), "VU-NOPE", "VU-CHECKOUT")
	mustRefuse(t, cartproofCommand(t, "audit", "-n", "5000"), "has 1900 tasks", "train-pool")
	mustRefuse(t, cartproofCommand(t, "audit", "--spread", "-1"), "negative")
	mustRefuse(t, cartproofCommand(t, "rescore"), "one folder")
	mustRefuse(t, cartproofCommand(t, "rescore", "missing"), "missing", "--out")
	mustRefuse(t, cartproofCommand(t, "rescore", "."), "no episodes")
}
