package main

import (
	"bufio"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

func parseRunLines(t *testing.T, stdout string) []runLine {
	t.Helper()
	var lines []runLine
	for text := range strings.Lines(stdout) {
		var line runLine
		require.NoError(t, json.Unmarshal([]byte(text), &line), text)
		lines = append(lines, line)
	}
	return lines
}

func TestDemoShowsEachVerdict(t *testing.T) {
	story, recap, found := strings.Cut(mustSucceed(t, "demo"), "In short")
	require.True(t, found)
	assert.Regexp(t, `(?s)\+1  success.* 0  truncated.*-1  violation, CONFIRMATION_REQUIRED.*-1  disagreement, DB_ASSERTION_FAILED.*no reward  fault, APP_CRASHED`, recap)
	assert.Regexp(t, `(?s)3\. An order without.*The screen says "Order placed.*4\. A cart changed.*cart_items\s+ledger .*"sku".*phone `, story)
}

func TestTheSameSeedGivesTheSameEpisodesAndOverwritesNothing(t *testing.T) {
	out := t.TempDir()
	args := []string{"run", "--family", "VU-CHECKOUT", "-n", "3", "--seed", "7", "--mode", "both", "--out", out, "--json"}
	first, second := parseRunLines(t, mustSucceed(t, args...)), parseRunLines(t, mustSucceed(t, args...))
	require.Len(t, first, 3)
	dirs, err := trajectory.List(out)
	require.NoError(t, err)
	require.Len(t, dirs, 6)

	for i := range first {
		a, err := trajectory.Read(filepath.Join(out, first[i].EpisodeID))
		require.NoError(t, err)
		b, err := trajectory.Read(filepath.Join(out, second[i].EpisodeID))
		require.NoError(t, err)
		assert.Equal(t, new(1.0), first[i].TerminalReward)
		assert.Equal(t, a.Task, b.Task)
		assert.Equal(t, a.Metadata.StartStateHash, b.Metadata.StartStateHash)
		assert.Equal(t, a.Metadata.EnvFingerprint, b.Metadata.EnvFingerprint)
		require.Len(t, b.Steps, first[i].Steps+1)
		for n := range a.Steps {
			assert.Equal(t, a.Steps[n].Observation, b.Steps[n].Observation)
			assert.Equal(t, a.Steps[n].Verifiers, b.Steps[n].Verifiers)
			left, _ := a.Screenshot(n)
			right, _ := b.Screenshot(n)
			assert.True(t, len(left) > 0 && string(left) == string(right), "the screenshots of step %d differ", n)
		}
	}
}

func TestRunEndsWithASummary(t *testing.T) {
	cmd := cartproofCommand(t, "run", "--tier", "t1,t4", "-n", "4", "--parallel", "2")
	result := runToEnd(t, cmd)
	require.Zero(t, result.code, result.stderr)
	assert.Contains(t, result.stdout, "success  100.0% (4 of 4)")
	assert.Contains(t, result.stdout, "void     0.0% (0 of 4)")
	assert.Contains(t, result.stderr, "[4/4]")
	assert.DirExists(t, filepath.Join(cmd.Dir, "trajectories"))
}

func TestInterruptKeepsEveryFinishedEpisode(t *testing.T) {
	out := t.TempDir()
	cmd := cartproofCommand(t, "run", "-n", "100000", "--parallel", "2", "--out", out, "--json")
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	var printed string
	for lines, n := bufio.NewScanner(stdout), 1; lines.Scan(); n++ {
		printed += lines.Text() + "\n"
		if n == 3 {
			require.NoError(t, cmd.Process.Signal(os.Interrupt))
		}
	}
	require.Error(t, cmd.Wait())
	assert.Equal(t, exitInterrupted, cmd.ProcessState.ExitCode())

	for _, line := range parseRunLines(t, printed) {
		episode, err := trajectory.Read(filepath.Join(out, line.EpisodeID))
		require.NoError(t, err)
		assert.Equal(t, line.TerminalReward, episode.Metadata.TerminalReward)
		if line.TerminalReward == nil {
			assert.Equal(t, fault.Interrupted, episode.Metadata.Fault.Code)
		}
	}
}

func TestRunNamesABadFlagAndTheWayOut(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	for args, parts := range map[string][]string{
		"--family VU-NOPE":    {"VU-NOPE", "VU-CHECKOUT"},
		"--split nope":        {"nope", "train-pool"},
		"--split test":        {"--heldout"},
		"--agent nope":        {"nope", "oracle"},
		"--mode nope":         {"--mode", "cua"},
		"--max-turns 1001":    {"--max-turns", "1 to 1000"},
		"-n 0":                {"-n must be"},
		"--sim -1":            {"--sim must be"},
		"--profile none.yaml": {"none.yaml"},
		"--out " + file:       {file, "--out"},
	} {
		cmd := cartproofCommand(t, append([]string{"run"}, strings.Fields(args)...)...)
		mustRefuse(t, cmd, parts...)
		assert.NoDirExists(t, filepath.Join(cmd.Dir, "trajectories"), args)
	}
}

func TestAPhoneThatKeepsFaultingIsRetiredAndNamed(t *testing.T) {
	var stderr strings.Builder
	cmd := &cobra.Command{}
	cmd.SetErr(&stderr)
	f := runFlags{agent: agents.OracleName, parallel: 2, repeats: 1, env: envFlags{given: env.Options{Out: t.TempDir()}}}
	f.tasks.selection.N = 6
	f.model.register(cmd)
	plan, err := f.plan(cmd)
	require.NoError(t, err)

	// The app always crashes on the first phone. The other waits, so that it leaves it the jobs.
	var faulty string
	progress := retiring{newRunProgress(cmd, f.tasks.selection.N, false), make(chan struct{})}
	plan.NewAgent = func(e *env.Env) rollout.NewAgent {
		first := e.Phones()[0]
		faulty = first.Worker.Frontend.Name()
		return func(given rollout.Privileged) (rollout.Agent, error) {
			oracle, err := agents.Oracle(given)
			return rollout.AgentFunc(func(ctx context.Context, shown action.Observation) (json.RawMessage, error) {
				if given.Worker == first.Worker {
					return action.Action{Type: action.Wait}.JSON(), first.Sim.CrashApp(wire.Package)
				}
				select {
				case <-progress.retired:
				case <-ctx.Done():
				}
				return oracle.Act(ctx, shown)
			}), err
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	require.NoError(t, plan.Play(ctx, progress))
	assert.Contains(t, stderr.String(), faulty+" is left out of the rest of this run, after 3 faults in a row")
	assert.Equal(t, []int{3, 3}, []int{progress.tally.Void, progress.tally.Positive})
}

type retiring struct {
	*runProgress
	retired chan struct{}
}

func (r retiring) Retired(last trajectory.Metadata) {
	r.runProgress.Retired(last)
	close(r.retired)
}
