package conformance_test

import (
	"context"
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/android"
	"github.com/cartproof/cartproof/internal/audit/conformance"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/phone"
	"github.com/cartproof/cartproof/internal/sim/storeapp"
)

var taskCount = flag.Int("tasks", 2, "how many tasks to play at each API level")

func TestSimulatedPhoneConforms(t *testing.T) {
	var progress []string
	report, err := conformance.Run(t.Context(), conformance.Options{
		Env: env.Options{Sim: 1}, Tasks: 2, Progress: func(line string) { progress = append(progress, line) },
	})
	require.NoError(t, err)
	assert.Empty(t, report.Failures())

	tried := map[string]int{}
	for _, check := range report.Checks {
		tried[check.Name] = check.Tried
	}
	assert.Equal(t, map[string]int{"input": 11, "oracle": 2, "coordinates": 2, "other agents": 2, "parity": 17, "process death": 2}, tried)
	assert.Len(t, progress, 19)
	assert.Positive(t, report.Step.P50)
	assert.GreaterOrEqual(t, report.Reset.P99, report.Reset.P50)
	assert.Contains(t, report.String(), "void  0.0% (0 of 17 episodes)")
	assert.Regexp(t, `builtin driver\n(?s:.*)step by builtin: p50 .*\n.*step by stock: p50 `, report.String())
}

func TestEveryLevelAndScreenConforms(t *testing.T) {
	for _, spec := range []phone.Spec{
		{API: 26, Width: 1080, Height: 1920},
		{API: 30, Width: 1080, Height: 2340, Cutout: 136},
		{API: 33, Width: 1080, Height: 2400, Cutout: 128},
		{API: 34, Width: 1080, Height: 2400, Cutout: 128, KillDelay: 10 * time.Millisecond},
		{API: 35, Width: 1344, Height: 2992, Cutout: 151},
	} {
		for _, name := range []string{"builtin", "stock"} {
			t.Run(fmt.Sprint("API", spec.API, name), func(t *testing.T) {
				t.Parallel()
				report, err := conformance.Run(t.Context(), conformance.Options{Env: env.Options{Sim: 1, SimSpec: spec, Driver: name}, Tasks: *taskCount})
				require.NoError(t, err)
				assert.Empty(t, report.Failures())
				assert.Zero(t, report.Void)
				assert.Equal(t, spec.API, report.API)
			})
		}
	}
}

// flawed is the store's app with a defect in its process.
type flawed struct {
	app.App
	wrap func(app.Process) app.Process
}

func (f flawed) Start(ctx context.Context, sys app.System) (app.Process, error) {
	process, err := f.App.Start(ctx, sys)
	if err != nil {
		return nil, err
	}
	return f.wrap(process), nil
}

func runWith(t *testing.T, wrap func(app.Process) app.Process) (*conformance.Report, error) {
	t.Helper()
	apps := []app.App{flawed{storeapp.New(android.APK()), wrap}}
	return conformance.Run(t.Context(), conformance.Options{Env: env.Options{Sim: 1, SimApps: apps, Driver: "builtin"}, Tasks: 1})
}

// wrongKeyMap types a backtick as a quote, as a keyboard layout might.
type wrongKeyMap struct{ app.Process }

func (p wrongKeyMap) Key(event app.KeyEvent) error {
	if event.Rune == '`' {
		event.Rune = '\''
	}
	return p.Process.Key(event)
}

func TestOneWrongCharacterFailsParity(t *testing.T) {
	report, err := runWith(t, func(p app.Process) app.Process { return wrongKeyMap{p} })
	require.NoError(t, err)
	assert.Contains(t, strings.Join(report.Failures(), "\n"), "parity: keys: the device has at step")
	assert.Contains(t, report.String(), "FAIL  parity")
}

type crashing struct{ app.Process }

func (crashing) Touch(app.TouchEvent) error { return assert.AnError }

func TestSuiteGivesUpOnAnAppThatAlwaysCrashes(t *testing.T) {
	_, err := runWith(t, func(p app.Process) app.Process { return crashing{p} })
	assert.ErrorContains(t, err, "3 void episodes in a row")
}

func TestSuiteRefusesBadOptions(t *testing.T) {
	_, err := conformance.Run(t.Context(), conformance.Options{Env: env.Options{Sim: 2}})
	require.ErrorContains(t, err, "one device at a time")
	_, err = conformance.Run(t.Context(), conformance.Options{Env: env.Options{Sim: 1}, Tasks: 1001})
	require.ErrorContains(t, err, "from 1 to 1000 tasks")
}
