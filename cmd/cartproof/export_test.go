package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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
