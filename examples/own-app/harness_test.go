//go:build interop

package ownapp_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/profile"
)

const (
	key    = "a-key-for-this-test"
	finish = `{"action_type": "status", "goal_status": "complete"}`
)

// TestMain sets the variable that the profile names, so that tests can be parallel.
// They mostly wait, so all run at once.
func TestMain(m *testing.M) {
	if err := errors.Join(os.Setenv("GROCER_KEY", key), flag.Set("test.parallel", "16")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func python(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("CARTPROOF_PYTHON"), "python3"), args...)
	cmd.Stderr = os.Stderr
	return cmd
}

// startGrocer runs backend.py on a free port, and returns the example's profile for it.
func startGrocer(t *testing.T) (*profile.Profile, *os.Process) {
	t.Helper()
	cmd := python(t, "backend.py", "--port", "0")
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	var urls struct{ Private string }
	require.NoError(t, json.NewDecoder(stdout).Decode(&urls))
	p, err := profile.Load("profile.yaml")
	require.NoError(t, err)
	p.Backend.URL = urls.Private
	return p, cmd.Process
}

// tap returns the action that presses a button, or one that is invalid if there is none.
func tap(shown action.Observation, button string) json.RawMessage {
	index := -1
	for _, element := range shown.Elements {
		if element.Text == button {
			index = element.Index
		}
	}
	return fmt.Appendf(nil, `{"action_type": "click", "index": %d}`, index)
}
