//go:build interop

package main

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/audit/conformance"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/phone"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
)

func TestInteropConformanceOnADeviceOfTheADBServer(t *testing.T) {
	simulated, err := sim.Start(t.Context(), sim.Options{Spec: phone.Spec{API: 33, Width: 1080, Height: 2400, Cutout: 128}})
	require.NoError(t, err)
	defer simulated.Close()
	server := adbtest.StartServer(t)
	serial := server.Connect(t, simulated.Addr())
	try := func(args ...string) finished {
		cmd := cartproofCommand(t, append([]string{"conformance", "--device", serial}, args...)...)
		cmd.Env = append(cmd.Env, server.Env()...)
		result := runToEnd(t, cmd)
		require.Zero(t, result.code, result.stderr)
		return result
	}

	// Only the stock driver's dump is cut on this phone.
	for _, name := range []string{"auto", "stock"} {
		table := try("--driver", name).stdout
		t.Log(table)
		assert.Contains(t, table, "ok    oracle         28 of 28", "a task of each kind, and one in each of 9 interfaces")
		assert.Regexp(t, `reset p50 [\d.]+ ms, p99 [\d.]+ ms.*\nstep  p50 [\d.]+ ms, p99 [\d.]+ ms.*\nvoid  0.0%`, table)
	}

	var report conformance.Report
	require.NoError(t, json.Unmarshal([]byte(try("-n", "1", "--json").stdout), &report))
	assert.Equal(t, serial, report.Device)
	assert.Equal(t, 23, report.Episodes, "11 scripts, three plays of the task, and 9 interfaces")
}
