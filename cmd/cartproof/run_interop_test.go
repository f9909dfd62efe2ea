//go:build interop

package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
)

func TestInteropRunEarnsThroughTheRealADBServer(t *testing.T) {
	server := adbtest.StartServer(t)
	phone, err := sim.Start(t.Context(), sim.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, phone.Close()) })
	serial := server.Connect(t, phone.Addr())
	realADB := func(args ...string) string {
		output, err := server.Command(t.Context(), append([]string{"-s", serial}, args...)...).CombinedOutput()
		require.NoError(t, err, string(output))
		return string(output)
	}
	setting := []string{"shell", "settings", "get", "global", "window_animation_scale"}
	realADB("shell", "settings", "put", "global", "window_animation_scale", "0.5")

	cmd := cartproofCommand(t, "run", "--device", serial, "--family", "all", "--tier", "all", "-n", "13", "--json")
	cmd.Env = append(cmd.Env, server.Env()...)
	result := runToEnd(t, cmd)
	require.Zero(t, result.code, result.stderr)
	lines := parseRunLines(t, result.stdout)
	require.Len(t, lines, 13)
	for _, line := range lines {
		assert.Equal(t, new(1.0), line.TerminalReward, line.TaskID)
	}
	assert.Equal(t, "0.5\n", realADB(setting...), "settings are put back")
	assert.NotContains(t, realADB("reverse", "--list"), "tcp:")

	require.NoError(t, server.Client().Disconnect(t.Context(), serial))
	for device, want := range map[string]string{"emulator-9999": "cartproof devices", "all": "no emulator"} {
		cmd := cartproofCommand(t, "run", "--device", device)
		cmd.Env = append(cmd.Env, server.Env()...)
		mustRefuse(t, cmd, want)
	}
}
