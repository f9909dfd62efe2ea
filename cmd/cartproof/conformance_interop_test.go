//go:build interop

package main

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/audit/conformance"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/storeapp"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
)

// conformanceShortWindow gives the app a window of another shape than the reference's, as any emulator does.
type conformanceShortWindow struct{ app.App }

func (a conformanceShortWindow) Start(ctx context.Context, sys app.System) (app.Process, error) {
	sys.Window.Max.Y -= 131
	return a.App.Start(ctx, sys)
}

func TestInteropConformanceOnADeviceOfTheADBServer(t *testing.T) {
	phone, err := sim.Start(t.Context(), sim.Options{Apps: []app.App{conformanceShortWindow{storeapp.New(nil)}}})
	require.NoError(t, err)
	defer phone.Close()
	server := adbtest.StartServer(t)
	serial := server.Connect(t, phone.Addr())
	try := func(args ...string) finished {
		cmd := cartproofCommand(t, append([]string{"conformance", "--device", serial}, args...)...)
		cmd.Env = append(cmd.Env, server.Env()...)
		result := runToEnd(t, cmd)
		require.Zero(t, result.code, result.stderr)
		return result
	}

	table := try().stdout
	t.Log(table)
	assert.Contains(t, table, "ok    oracle         13 of 13")
	assert.Regexp(t, `reset p50 [\d.]+ ms, p99 [\d.]+ ms.*\nstep  p50 [\d.]+ ms, p99 [\d.]+ ms.*\nvoid  0.0%`, table)

	var report conformance.Report
	require.NoError(t, json.Unmarshal([]byte(try("-n", "1", "--json").stdout), &report))
	assert.Equal(t, serial, report.Device)
	assert.Equal(t, 7, report.Episodes)
}
