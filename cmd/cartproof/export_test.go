package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/eval/export"
	"github.com/cartproof/cartproof/internal/rollout/action"
)

func TestAnEditableCopyOfAnEvaluationTaskIsNotExported(t *testing.T) {
	file, out := filepath.Join(t.TempDir(), "mine.jsonl"), t.TempDir()
	copies := mustSucceed(t, "tasks", "--tier", "t4", "-n", "1", "--editable", "--split", "eval") + mustSucceed(t, "tasks", "--tier", "t4", "-n", "1", "--editable")
	require.NoError(t, os.WriteFile(file, []byte(copies), 0o600))
	assert.Regexp(t, `^t4-file-\w+ shares .* export leaves it out.\n$`, runToEnd(t, cartproofCommand(t, "tasks", "--tasks", file)).stderr)

	mustSucceed(t, "run", "--tasks", file, "-n", "2", "--sim", "1", "--out", out)
	assert.Regexp(t, `from 1 episodes\nEpisodes left out: 1 of your own tasks`, runToEnd(t, cartproofCommand(t, "export", out)).stderr)
	assert.Contains(t, runToEnd(t, cartproofCommand(t, "export", out, "--allow-eval")).stderr, "from 2 episodes")
}

func TestSlipsStayInTheHistoryAndAreNotTaught(t *testing.T) {
	out := t.TempDir()
	mustSucceed(t, "run", "--agent", "demonstrator", "--split", "train-pool", "--family", "all", "-n", "7", "--sim", "1", "--out", out)
	plain, explained := mustSucceed(t, "export", out), mustSucceed(t, "export", out, "--reasons")
	assert.NotContains(t, plain, "think")
	assert.Equal(t, strings.Count(plain, "\n"), strings.Count(explained, "\n"))
	lastStep, slips := map[string]int{}, 0
	for line := range strings.Lines(explained) {
		var example export.Example
		require.NoError(t, json.Unmarshal([]byte(line), &example))
		slips += example.Step - lastStep[example.EpisodeID] - 1
		lastStep[example.EpisodeID] = example.Step
		assert.Len(t, example.Messages, 1+2*example.Step, "every earlier turn is in the prompt")
		said := example.Messages[len(example.Messages)-1].Content.(string)
		assert.Regexp(t, `^<think>.+</think>\n\{"action_type"`, said)
		parsed, err := action.Parse([]byte(said))
		require.NoError(t, err)
		assert.Equal(t, example.Action, parsed)
	}
	assert.Len(t, lastStep, 7, "every demonstration earns +1")
	assert.Positive(t, slips)
}

func TestADemonstrationInADialectTeachesTheExpertsGestures(t *testing.T) {
	play := func(flags ...string) string {
		out := t.TempDir()
		mustSucceed(t, append([]string{"run", "--split", "train-pool", "--level", "1", "-n", "5", "--sim", "1", "--out", out}, flags...)...)
		return out
	}
	examples := func(args ...string) int {
		return strings.Count(mustSucceed(t, append([]string{"export"}, args...)...), "\n")
	}
	oracle := play("--dialect", "anthropic", "--mode", "dom")
	assert.Equal(t, examples(oracle), examples(oracle, "--reasons"), "every step of the oracle's has its reason")
	assert.GreaterOrEqual(t, examples(play("--agent", "demonstrator", "--dialect", "anthropic", "--mode", "dom")), examples(oracle))

	_, err := printed(t, "export", play("--agent", "demonstrator", "--dialect", "qwen3-vl", "--screenshot-max-side", "64", "-n", "1"))
	assert.ErrorContains(t, err, "--mode both")
}
