//go:build interop

package main

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
	"github.com/cartproof/cartproof/internal/testkit/drivertest"
)

func TestInteropDoctorUIAndCrashesThroughTheRealServer(t *testing.T) {
	server := adbtest.StartServer(t)
	command := func(args ...string) *exec.Cmd {
		cmd := cartproofCommand(t, args...)
		cmd.Env = append(cmd.Env, server.Env()...)
		return cmd
	}
	succeed := func(args ...string) string {
		result := runToEnd(t, command(args...))
		require.Zero(t, result.code, result.stdout+result.stderr)
		return result.stdout
	}
	mustRefuse(t, command("doctor"), "failed: device")

	phone := drivertest.Start(t, sim.Options{})
	serial := server.Connect(t, phone.Addr())
	report := succeed("doctor", "--package", drivertest.Package, "--json")
	assert.Equal(t, 12, strings.Count(report, `"status":"ok"`), report)
	assert.Regexp(t, `ms by builtin and [\d.]+ ms by stock`, report)
	assert.Contains(t, succeed("doctor"), "fix: 'cartproof run --device "+serial+"' installs it")

	phone.Inject(failures.DumpNullRoot, 1)
	screen := succeed("ui", "-s", serial)
	assert.Contains(t, screen, `[0] input "`+drivertest.Hint+`" focused`)
	assert.Equal(t, screen, succeed("ui", "--uiautomator2", drivertest.Jar(t, "classes.dex")))
	phone.Inject(failures.DumpNotIdle, failures.Always)
	mustRefuse(t, command("ui"), "cartproof doctor")
	assert.Equal(t, screen, succeed("ui", "--driver", "builtin"), "a screen that never rests")
	mustRefuse(t, command("ui", "--driver", "fast"), "auto, builtin or stock")

	require.NoError(t, phone.CrashAppNatively(drivertest.Package))
	assert.Contains(t, succeed("crashes", "--package", drivertest.Package, "--json"), `{"kind":"native","process":"`+drivertest.Package+`"`)

	phone.Transport().SetUnauthorized(true)
	require.Eventually(t, func() bool {
		return strings.Contains(runToEnd(t, command("doctor")).stdout, "allow USB debugging")
	}, time.Minute, 200*time.Millisecond)
}
