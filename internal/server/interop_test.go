//go:build interop

package server_test

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

func TestInteropSchemathesisFindsNothingWrong(t *testing.T) {
	python := os.Getenv("CARTPROOF_PYTHON")
	require.NotEmpty(t, python, "set CARTPROOF_PYTHON to a Python that has .ci/requirements.txt")
	// Resets that leave out wait_s are never released, and must not find the fleet empty.
	s := withPhones(t, 400)
	// Fuzzing alone would never find an episode, so the calls on one get real ids.
	id := s.Reset(checkout(servertest.Object{"mode": "both", "max_turns": 1000})).EpisodeID
	dir := t.TempDir()
	config := `
[checks.not_a_server_error]
expected-statuses = ["2xx", "4xx", "503"]
[checks.positive_data_acceptance]
expected-statuses = ["2xx", "404", "409", "410", "422", "503"]
[parameters]
"path.id" = "` + id + `"
"path.sid" = "` + id + `"
"body.wait_s" = 0
`
	require.NoError(t, os.WriteFile(filepath.Join(dir, "schemathesis.toml"), []byte(config), 0o600))
	for _, filter := range []string{"--exclude-method", "--include-method"} {
		cmd := exec.CommandContext(t.Context(), filepath.Join(filepath.Dir(python), "schemathesis"), "run", s.Base+"/openapi.json",
			"--header", "Authorization: Bearer "+servertest.Key, "--seed", "1", "--max-examples", "15", "--phases", "coverage,fuzzing", "--no-color",
			"--request-timeout", "90", // A group may reset hundreds of phones.
			// Releasing comes last. A stored episode outlives its release, which is no use after free.
			filter, "DELETE", "--exclude-checks", "use_after_free")
		cmd.Dir = dir
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
		assert.Regexp(t, `Tested: [1-9]`, string(output))
	}
	assert.Positive(t, s.Status(id).Steps, "no step was tried")
}

func TestInteropEmulatorsThatAppearAndRebootAreUsed(t *testing.T) {
	adbServer := adbtest.StartServer(t)
	s := servertest.Start(t, server.Options{Env: env.Options{Devices: []string{env.AllEmulators}, ADB: adbServer.Client()}})
	boot := func(address string) *sim.Phone {
		phone, err := sim.Start(t.Context(), sim.Options{Listen: address})
		require.NoError(t, err)
		t.Cleanup(func() { _ = phone.Close() })
		return phone
	}
	physical := adbtest.StartHostDevice(t)
	physical.AddCommand(t, "getprop", "echo '[ro.hardware]: [qcom]'")
	adbServer.Connect(t, physical.Addr())
	emulator := boot("")
	serial := adbServer.Announce(t, emulator.Addr())

	id := s.Reset(checkout(nil)).EpisodeID
	assert.Equal(t, serial, s.Status(id).Device)
	assert.Len(t, s.Fleet.Devices(), 1, "a phone that is no emulator is left alone")

	require.NoError(t, emulator.Close())
	boot(emulator.Addr())
	adbServer.Announce(t, emulator.Addr())
	assert.Equal(t, http.StatusBadGateway, s.TryStep(id, complete).Status)
	assert.True(t, s.Step(s.Reset(checkout(nil)).EpisodeID, complete).Done)
	s.Stop()
}
