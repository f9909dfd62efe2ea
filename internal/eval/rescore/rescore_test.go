package rescore_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/eval/rescore"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

// record plays each agent on one task, and returns the episodes' folders.
func record(t *testing.T, names ...string) map[string]string {
	out, dirs := t.TempDir(), map[string]string{}
	r := envtest.Start(t, env.Options{Out: out})
	task := envtest.Tasks(t, r, api.Selection{Families: []string{"VU-QTY-ADJUST"}, N: 1})[0]
	for _, name := range names {
		newAgent := func(rollout.Privileged) (rollout.Agent, error) { return nil, os.ErrClosed }
		if agent, err := agents.Named(name); err == nil {
			newAgent = agent.New(r)
		}
		dirs[name] = filepath.Join(out, envtest.Play(t, r, task.ID, newAgent).EpisodeID)
	}
	return dirs
}

func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		files[path] = string(data)
		return err
	}))
	return files
}

func TestEveryOutcomeComesOutTheSameAndNoFileChanges(t *testing.T) {
	outcomes := map[string]bool{}
	for name, dir := range record(t, "oracle", "detour-home", "do-nothing", "stall", "superset", "order-unasked", "call-storefront", "edit-database") {
		before := contents(t, dir)
		finding := rescore.Episode(dir)
		assert.Equal(t, rescore.Same, finding.Status, "%s: %+v", name, finding)
		assert.Equal(t, before, contents(t, dir))
		meta, err := trajectory.ReadMetadata(dir)
		require.NoError(t, err)
		outcomes[string(*meta.Outcome)] = true
	}
	assert.Len(t, outcomes, 6)
}

func TestAVoidEpisodeHasNoVerdictToGive(t *testing.T) {
	assert.Equal(t, rescore.Void, rescore.Episode(record(t, "broken")["broken"]).Status)
}

type edit struct{ file, pattern, replacement string }

func edited(t *testing.T, dir string, edits ...edit) string {
	duplicate := t.TempDir()
	require.NoError(t, os.CopyFS(duplicate, os.DirFS(dir)))
	for _, e := range edits {
		path := filepath.Join(duplicate, e.file)
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		changed := regexp.MustCompile(e.pattern).ReplaceAll(data, []byte(e.replacement))
		require.NotEqual(t, string(data), string(changed), e.pattern)
		require.NoError(t, os.WriteFile(path, changed, 0o644))
	}
	return duplicate
}

func TestAStoredVerdictThatTheEvidenceDoesNotBearOutIsListed(t *testing.T) {
	dirs := record(t, "oracle", "claim-done")
	for _, c := range []struct {
		agent                   string
		edit                    edit
		field, stored, rescored string
	}{
		{"claim-done", edit{trajectory.MetadataFile, `"terminal_reward": *-1`, `"terminal_reward": 1`}, "terminal_reward", "1", "-1"},
		{"claim-done", edit{trajectory.MetadataFile, `TARGET_NOT_REACHED`, `OTHER`}, "failure_code", "OTHER", "TARGET_NOT_REACHED"},
		{"oracle", edit{trajectory.MetadataFile, `"score": *1`, `"score": 0.5`}, "score", "0.5", "1"},
		{"oracle", edit{trajectory.ResultsFile, `IN_PROGRESS`, `FAIL`}, "VU-QTY-ADJUST", "FAIL", "IN_PROGRESS"},
		{"oracle", edit{trajectory.EvidenceFile, `"complete"`, `"infeasible"`}, "VU-QTY-ADJUST", "PASS", "FAIL FALSE_INFEASIBLE"},
		{"oracle", edit{trajectory.StepsFile, `"standard"`, `"express"`}, "ROOM_DEVICE_DB", "PASS", "FAIL DB_ASSERTION_FAILED"},
	} {
		finding := rescore.Episode(edited(t, dirs[c.agent], c.edit))
		require.Equal(t, rescore.Differs, finding.Status, "%+v: %+v", c.edit, finding)
		first := finding.Differences[0]
		assert.Equal(t, rescore.Difference{Step: first.Step, Field: c.field, Stored: c.stored, Rescored: c.rescored}, first)
	}
}

func TestDamagedFilesAreReportedAndNeverPass(t *testing.T) {
	dir := record(t, "oracle")["oracle"]
	for _, e := range []edit{
		{trajectory.EvidenceFile, `(?s)^(.{20}).*`, `$1`},
		{trajectory.StartFile, `"goal"`, `"gone"`},
		{trajectory.StepsFile, `"witnesses"`, `"gone"`},
		{trajectory.StepsFile, `(?s)\n.*`, "\n"},
		{trajectory.ResultsFile, `NO_CRASH`, `GONE`},
	} {
		finding := rescore.Episode(edited(t, dir, e))
		assert.Equal(t, rescore.Unreadable, finding.Status, "%+v", e)
		assert.NotEmpty(t, finding.Error)
	}
	require.NoError(t, os.Remove(filepath.Join(dir, trajectory.EvidenceFile)))
	assert.Contains(t, rescore.Episode(dir).Error, "evidence.json is missing")
}

func TestAnotherBackendsEpisodeGoesThroughTheGateAlone(t *testing.T) {
	foreign := edited(t, record(t, "oracle")["oracle"],
		edit{trajectory.StartFile, `"goal"`, `"theirs"`}, edit{trajectory.MetadataFile, `"env_id": *"store"`, `"env_id": "notes"`})
	assert.Equal(t, rescore.GateOnly, rescore.Episode(foreign).Status)
	assert.Equal(t, rescore.Differs, rescore.Episode(edited(t, foreign, edit{trajectory.MetadataFile, `"success"`, `"failure"`})).Status)
}

// Older releases stored an open_app that did nothing as a device action.
func TestAnIdleOpenAppThatWasStoredAsADeviceActionIsNone(t *testing.T) {
	dir := record(t, "claim-done")["claim-done"]
	require.Equal(t, rescore.Same, rescore.Episode(dir).Status)
	finding := rescore.Episode(edited(t, dir, edit{trajectory.StepsFile, `("gesture":\{"\w+":)"\w+"`, `$1"open_app"`}))
	require.Equal(t, rescore.Differs, finding.Status, "%+v", finding)
	last := finding.Differences[0].Step
	assert.Contains(t, finding.Differences, rescore.Difference{Step: last, Field: "terminal_reward", Stored: "-1", Rescored: "0"})
	assert.Contains(t, finding.Differences, rescore.Difference{Step: last, Field: "outcome", Stored: "failure", Rescored: "undecided"})
}
