package main

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// asBinary makes the test binary act as cartproof, so that tests see real exit
// codes, signals and streams without building it again.
const asBinary = "CARTPROOF_TEST_AS_BINARY"

func TestMain(m *testing.M) {
	if os.Getenv(asBinary) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// cartproofCommand prepares a run in an empty folder, with a home of its own.
func cartproofCommand(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	binary, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Dir = t.TempDir()
	cmd.Env = append(os.Environ(), asBinary+"=1", "CARTPROOF_HOME="+t.TempDir())
	return cmd
}

// finished is what a run printed, and its exit code.
type finished struct {
	stdout, stderr string
	code           int
}

func runToEnd(t testing.TB, cmd *exec.Cmd) finished {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	require.NoError(t, cmd.Start())
	_ = cmd.Wait()
	return finished{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// mustSucceed runs cartproof and returns its standard output.
func mustSucceed(t testing.TB, args ...string) string {
	t.Helper()
	result := runToEnd(t, cartproofCommand(t, args...))
	require.Zero(t, result.code, result.stderr)
	return result.stdout
}

// mustRefuse wants a non-zero exit, and one line that has every part.
func mustRefuse(t testing.TB, cmd *exec.Cmd, parts ...string) {
	t.Helper()
	result := runToEnd(t, cmd)
	assert.NotZero(t, result.code, cmd.Args[1:])
	assert.Equal(t, 1, strings.Count(result.stderr, "\n"), result.stderr)
	for _, part := range parts {
		assert.Contains(t, result.stderr, part)
	}
}

func TestAnUnknownCommandOrFlagGetsOneLine(t *testing.T) {
	mustRefuse(t, cartproofCommand(t, "rnu"), `unknown command "rnu"`, "run")
	mustRefuse(t, cartproofCommand(t, "run", "--famly", "x"), "--famly", "cartproof run --help")
}

func TestErrorsCannotSteerATerminal(t *testing.T) {
	assert.Equal(t, "a \uFFFD[2Jb", oneLine("a\n\x1b[2Jb"))
}
