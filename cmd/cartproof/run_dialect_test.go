package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout/prompt"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/testkit/modeltest"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

func TestExportRunAndThePromptCallGiveTheSameBytes(t *testing.T) {
	file := filepath.Join(t.TempDir(), "prompt.txt")
	require.NoError(t, os.WriteFile(file, []byte("\ufeffTheir\r\n<words>\r\n"), 0o600))
	served := servertest.Start(t, server.Options{Env: env.Options{Sim: 1}})
	for _, c := range []struct {
		flags []string
		reset servertest.Object
	}{
		{[]string{"--history", "1"}, servertest.Object{"history": 1}},
		{[]string{"--dialect", "gelab", "--mode", "dom"}, servertest.Object{"dialect": "gelab", "mode": "dom"}},
		{
			[]string{"--dialect", "ui-tars-1.5", "--screenshot-max-side", "400", "--system-prompt", file},
			servertest.Object{"dialect": "ui-tars-1.5", "screenshot_max_side": 400, "system_prompt": "Their\n<words>"},
		},
	} {
		flags, demos, out := slices.Concat(c.flags, []string{"--family", "VU-SEARCH-ADD", "--split", "train-pool", "-n", "1"}), t.TempDir(), t.TempDir()
		mustSucceed(t, append([]string{"run", "--out", demos}, flags...)...)
		var prompts, replies []string
		var says []http.HandlerFunc
		for line := range strings.Lines(mustSucceed(t, "export", demos)) {
			var example struct {
				Messages []prompt.Message
				TaskID   string `json:"task_id"`
			}
			require.NoError(t, json.Unmarshal([]byte(line), &example))
			last := len(example.Messages) - 1
			prompts, replies = append(prompts, textOfChat(example.Messages[:last])), append(replies, fmt.Sprint(example.Messages[last].Content))
			says, c.reset["task_id"] = append(says, modeltest.Say(replies[len(replies)-1])), example.TaskID
		}

		model := modeltest.Start(t, modeltest.InTurn(says...))
		lines := parseRunLines(t, mustSucceed(t, modelRunArgs(model, out, flags...)...))
		assert.Equal(t, new(1.0), lines[0].TerminalReward)
		require.Len(t, model.Requests(), len(prompts))

		started := served.Reset(c.reset)
		for i, want := range prompts {
			var sent server.Prompt
			require.NoError(t, json.Unmarshal([]byte(model.Requests()[i].Body), &sent))
			asked := servertest.Decode[server.Prompt](served.Call(http.MethodGet, "/v1/episodes/"+started.EpisodeID+"/prompt", nil))
			assert.Equal(t, want, textOfChat(sent.Messages))
			assert.Equal(t, want, textOfChat(asked.Messages))
			served.Call(http.MethodPost, "/v1/episodes/"+started.EpisodeID+"/steps", servertest.Object{"action": replies[i]})
		}
	}
}

// textOfChat leaves out the weights, which only training data has.
func textOfChat(messages []prompt.Message) (text string) {
	for _, message := range messages {
		text += fmt.Sprintf("%s: %q\n", message.Role, message.Content)
	}
	return text
}

func TestADialectAndASystemPromptTellRunsApart(t *testing.T) {
	out, file := t.TempDir(), filepath.Join(t.TempDir(), "prompt.txt")
	require.NoError(t, os.WriteFile(file, []byte("Theirs."), 0o600))
	for _, flags := range [][]string{{"qwen3.5"}, {"gui-owl"}, {"gui-owl", "--system-prompt", file}} {
		mustSucceed(t, append([]string{"run", "--tier", "t1", "-n", "1", "--mode", "dom", "--out", out, "--dialect"}, flags...)...)
	}
	report := mustSucceed(t, "report", out)
	for _, detail := range []string{"dialect qwen3.5", "dialect gui-owl", "system-prompt sha256:"} {
		assert.Contains(t, report, detail)
	}
	other := runToEnd(t, cartproofCommand(t, "run", "--tier", "t1", "-n", "2", "--mode", "dom", "--out", out, "--dialect", "gemini", "--resume"))
	assert.Equal(t, 1, other.code)
	assert.Contains(t, other.stderr, "dialect")
}
