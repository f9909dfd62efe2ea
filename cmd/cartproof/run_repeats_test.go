package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/testkit/modeltest"
)

func TestRepeatsResumeAndGrow(t *testing.T) {
	server := modeltest.Start(t, modeltest.InTurn(
		modeltest.Say(modelGivesUp), modeltest.Fail(400, "invalid_request_error", "no"), modeltest.Say(modelGivesUp),
	))
	out := t.TempDir()
	args := func(more ...string) []string {
		return append(modelRunArgs(server, out, "--tier", "t1", "-n", "2", "--mode", "both", "--resume"), more...)
	}
	played := func(repeats string) (tasks []string) {
		for _, line := range parseRunLines(t, runToEnd(t, cartproofCommand(t, args("--repeats", repeats)...)).stdout) {
			tasks = append(tasks, line.TaskID)
		}
		return tasks
	}
	const first, second = "t1-eval-0000", "t1-eval-0001"
	assert.Equal(t, []string{first, first, second, second}, played("2"))
	assert.Equal(t, []string{first, first, second}, played("3"), "the void episode, and the third of each")
	mustRefuse(t, cartproofCommand(t, args("--marks")...), "marks (not set, then true)")
	mustRefuse(t, cartproofCommand(t, args("--repeats", "0")...), "--repeats must be")

	report := runToEnd(t, cartproofCommand(t, "report", out))
	require.Zero(t, report.code, report.stderr)
	assert.Regexp(t, `\n3 +2 +0.0% +0.0%\n`, report.stdout)
	assert.NotContains(t, report.stdout, "Caution")
}

// Hazards add a warning to the instruction, which a listing of the tasks lacks.
func TestARunWithHazardsResumes(t *testing.T) {
	out := t.TempDir()
	for i, n := range []string{"1", "2"} {
		result := runToEnd(t, cartproofCommand(t, "run", "--tier", "t1", "--hazards", "all", "--resume", "--json", "--out", out, "-n", n))
		require.Zero(t, result.code, result.stderr)
		lines := parseRunLines(t, result.stdout)
		require.Len(t, lines, 1)
		assert.Equal(t, []string{"t1-eval-0000", "t1-eval-0001"}[i], lines[0].TaskID)
	}
}
