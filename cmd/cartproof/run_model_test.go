package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/eval/report"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/testkit/modeltest"
)

const modelGivesUp = `{"action_type":"status","goal_status":"infeasible"}`

func modelRunArgs(server *modeltest.Server, out string, more ...string) []string {
	return append([]string{"run", "--agent", "model", "--model", "m", "--base-url", server.URL, "--out", out, "--json"}, more...)
}

// The server knows only the oracle's exported prompts, so it earns +1 only if the
// model agent sends the very same, pictures included.
func TestAModelThatLearnedTheExportByHeartSucceeds(t *testing.T) {
	demos := t.TempDir()
	common := []string{"--tier", "t1", "--split", "train-pool", "-n", "1", "--coord-space", "norm1000"}
	pictures := []string{"--screenshot-format", "jpeg", "--screenshot-max-side", "200"}
	mustSucceed(t, slices.Concat([]string{"run", "--mode", "both", "--out", demos}, common, pictures)...)
	for mode, flags := range map[string][]string{"dom": nil, "cua": pictures} {
		learned := map[string]string{}
		for line := range strings.Lines(mustSucceed(t, "export", demos, "--mode", mode)) {
			var example modeltest.Request
			require.NoError(t, json.Unmarshal([]byte(line), &example))
			last := len(example.Messages) - 1
			learned[fmt.Sprint(example.Messages[:last])] = fmt.Sprint(example.Messages[last].Content)
		}
		server := modeltest.Start(t, func(r modeltest.Request) http.HandlerFunc { return modeltest.Say(learned[fmt.Sprint(r.Messages)]) })
		out := t.TempDir()
		lines := parseRunLines(t, mustSucceed(t, modelRunArgs(server, out, slices.Concat([]string{"--mode", mode}, common, flags)...)...))
		require.Len(t, lines, 1)
		assert.Equal(t, new(1.0), lines[0].TerminalReward, mode)
		for _, request := range server.Requests() {
			assert.NotRegexp(t, `train-pool|IN_PROGRESS|verifier|`+lines[0].EpisodeID, request.Body)
			assert.Equal(t, mode == "cua", strings.Contains(request.Body, "data:image/jpeg;base64,"))
		}
		assert.Contains(t, mustSucceed(t, "report", demos, out), "No clear difference")
	}
}

func TestABadReplyIsTheModelsAndAFailureTheEndpoints(t *testing.T) {
	const key = "sk-never-to-be-stored"
	server := modeltest.Start(t, modeltest.InTurn(
		modeltest.Say(""), modeltest.Complete(map[string]string{"content": "I have " + key + ` {"action_`}, "length"),
		modeltest.Fail(500, "server_error", "Bearer "+key),
		modeltest.Fail(401, "invalid_api_key", "Incorrect API key provided: "+key),
	))
	out := t.TempDir()
	cmd := cartproofCommand(t, modelRunArgs(server, out, "-n", "9", "--max-turns", "1", "--retries", "0", "--tools", "--temperature", "0", "--extra-body", `{"seed": 7}`)...)
	cmd.Env = append(cmd.Env, "CARTPROOF_MODEL_API_KEY="+key)
	result := runToEnd(t, cmd)
	assert.Equal(t, 1, result.code)
	assert.Contains(t, result.stderr, "check the key")
	lines := parseRunLines(t, result.stdout)
	require.Len(t, lines, 3, "a wrong key stops the run")
	assert.Equal(t, new(hybrid.Truncated), lines[0].Outcome)
	for _, line := range lines[1:] {
		assert.Nil(t, line.TerminalReward)
		assert.Equal(t, fault.AgentFailed, line.Fault.Code)
	}
	second := server.Requests()[1]
	assert.Equal(t, "Bearer "+key, second.Header.Get("Authorization"))
	assert.Regexp(t, `Invalid action.*"seed":7,"temperature":0,"tools":`, second.Body)

	assert.NotContains(t, result.stdout+result.stderr, key)
	require.NoError(t, filepath.WalkDir(out, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		assert.False(t, strings.Contains(string(data), key), path)
		return err
	}))
}

func TestAKilledRunResumesAndJudgesEachEpisodeOnce(t *testing.T) {
	hung := make(chan struct{})
	server := modeltest.Start(t, modeltest.InTurn(
		modeltest.Say(modelGivesUp), modeltest.Fail(400, "invalid_request_error", "no"), modeltest.Say(modelGivesUp),
		func(_ http.ResponseWriter, r *http.Request) { close(hung); <-r.Context().Done() }, modeltest.Say(modelGivesUp),
	))
	out := t.TempDir()
	args := modelRunArgs(server, out, "--tier", "t1", "-n", "5")
	resume := append(slices.Clone(args), "--resume")
	first := cartproofCommand(t, resume...)
	require.NoError(t, first.Start())
	ended := make(chan error, 1)
	go func() { ended <- first.Wait() }()
	select {
	case <-hung:
	case err := <-ended:
		require.FailNow(t, "the run ended early", err)
	}
	require.NoError(t, first.Process.Kill())
	<-ended

	mustRefuse(t, cartproofCommand(t, append(resume, "--temperature", "1")...), "temperature (not set, then 1)", "--resume")
	result := runToEnd(t, cartproofCommand(t, resume...))
	require.Zero(t, result.code, result.stderr)
	var replayed []string
	for _, line := range parseRunLines(t, result.stdout) {
		replayed = append(replayed, line.TaskID)
	}
	assert.Equal(t, []string{"t1-eval-0001", "t1-eval-0003", "t1-eval-0004"}, replayed)
	assert.Contains(t, result.stderr, "(0 of 5)", "the summary is of the whole run")
	assert.Empty(t, mustSucceed(t, resume...))

	var summary report.Report
	require.NoError(t, json.Unmarshal([]byte(mustSucceed(t, "report", out, "--json")), &summary))
	require.Len(t, summary.Groups, 1)
	all := summary.Groups[0].Overall
	assert.Equal(t, []int{5, 5, 2}, []int{all.Tasks, all.Judged, all.Void})

	dirs, err := trajectory.List(out)
	require.NoError(t, err)
	for _, dir := range dirs {
		meta, err := trajectory.ReadMetadata(dir)
		require.NoError(t, err)
		meta.EnvFingerprint, meta.Versions["gate"] = "older", "0"
		data, err := json.Marshal(meta)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, trajectory.MetadataFile), data, 0o600))
	}
	mustRefuse(t, cartproofCommand(t, resume...), "environment has changed", "gate (0, then")
	assert.Len(t, parseRunLines(t, mustSucceed(t, args...)), 5, "a plain run is a new one")
	after, err := trajectory.List(out)
	require.NoError(t, err)
	assert.Equal(t, dirs, after[:len(after)-5])

	file := filepath.Join(t.TempDir(), "train.jsonl")
	mustRefuse(t, cartproofCommand(t, "export", out, "-o", file), "--allow-eval")
	assert.NoFileExists(t, file)
}

func TestEvaluationNamesABadFlagAndTheWayOut(t *testing.T) {
	server := modeltest.Start(t, modeltest.InTurn(modeltest.Say(modelGivesUp)))
	model := "run --agent model --model m --base-url " + server.URL
	for args, part := range map[string]string{
		"run --agent model --model m":           "--base-url",
		"run --model m":                         "--agent model",
		model + " --api-key-env NOT_SET":        "--api-key-env",
		model + " --extra-body [1]":             "JSON object",
		model + ` --extra-body {"stream":true}`: "stream",
		"run --screenshot-format jpeg":          "--mode cua",
		"run --mode cua --screenshot-quality 5": "--screenshot-format jpeg",
		"report":                                "one folder or two",
		"report .":                              "holds no episodes",
		"export nowhere":                        "nowhere",
	} {
		cmd := cartproofCommand(t, strings.Fields(args)...)
		mustRefuse(t, cmd, part)
		assert.NoDirExists(t, filepath.Join(cmd.Dir, "trajectories"), args)
	}
	assert.Empty(t, server.Requests())
}

func TestAModelsFailuresRetireNoPhone(t *testing.T) {
	// One phone's first request is held, so that every refusal falls on the other phone.
	const refusals = 6
	refused := make(chan struct{})
	var served atomic.Int32
	server := modeltest.Start(t, func(modeltest.Request) http.HandlerFunc {
		switch n := served.Add(1); {
		case n == 1:
			select {
			case <-refused:
			case <-t.Context().Done():
			}
		case n <= 1+refusals:
			return modeltest.Fail(400, "invalid_request_error", "no")
		case n == 2+refusals: // Only a phone that is still in use can ask this.
			close(refused)
		}
		return modeltest.Say(modelGivesUp)
	})
	result := runToEnd(t, cartproofCommand(t, modelRunArgs(server, t.TempDir(), "--tier", "t1", "-n", "8", "--parallel", "2")...))
	require.Zero(t, result.code, result.stderr)
	assert.Contains(t, result.stderr, "AGENT_FAILED: 6")
	assert.NotContains(t, result.stderr, "left out")
}

func TestALiveFolderIsReadWithItsRunningEpisodeApart(t *testing.T) {
	asked := make(chan struct{})
	server := modeltest.Start(t, modeltest.InTurn(
		modeltest.Say(modelGivesUp), func(_ http.ResponseWriter, r *http.Request) { close(asked); <-r.Context().Done() },
	))
	out := t.TempDir()
	live := cartproofCommand(t, modelRunArgs(server, out, "--tier", "t1", "--split", "train-pool", "-n", "2")...)
	require.NoError(t, live.Start())
	ended := make(chan error, 1)
	go func() { ended <- live.Wait() }()
	select {
	case <-asked:
	case err := <-ended:
		require.FailNow(t, "the run ended early", err)
	}
	read := func() []int {
		var summary report.Report
		require.NoError(t, json.Unmarshal([]byte(mustSucceed(t, "report", out, "--json")), &summary))
		return []int{summary.Groups[0].Overall.Judged, summary.Groups[0].Overall.Void, summary.Running}
	}
	assert.Equal(t, []int{1, 0, 1}, read())
	assert.Contains(t, mustSucceed(t, "report", out), "still running, and are in no figure: 1")
	assert.Contains(t, mustSucceed(t, "report", out, out), "still running, and in no figure: 1")
	assert.Contains(t, mustSucceed(t, "rescore", out), "1 the same, 0 differ, 0 unreadable, 0 void\n1 are still running")
	exported := runToEnd(t, cartproofCommand(t, "export", out, "--all-rewards"))
	assert.Zero(t, exported.code)
	assert.Contains(t, exported.stderr, "left out: 1 still running")

	require.NoError(t, live.Process.Kill())
	<-ended
	assert.Equal(t, []int{1, 1, 0}, read())
}

func TestRepliesWithOnlyReasoningAreCountedAndExplained(t *testing.T) {
	server := modeltest.Start(t, modeltest.InTurn(
		modeltest.Complete(map[string]any{"content": nil, "reasoning_content": modelGivesUp}, "stop"), modeltest.Say(modelGivesUp),
	))
	result := runToEnd(t, cartproofCommand(t, "run", "--agent", "model", "--model", "m", "--base-url", server.URL, "--out", t.TempDir(), "-n", "1"))
	assert.Contains(t, result.stdout+result.stderr, "1 of the replies had reasoning and no content")
	assert.Len(t, server.Requests(), 2, "the drafted action was not performed")
}
