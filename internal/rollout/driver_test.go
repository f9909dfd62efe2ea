package rollout_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/sim/devserver"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/sim/phone"
	"github.com/cartproof/cartproof/internal/sim/shell"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
	"github.com/cartproof/cartproof/uitree"
)

// deadSpace is a tap on the title of the store's first screen.
const deadSpace = `{"action_type": "click", "x": 20, "y": 60}`

// watchedShell shows each script to a test before it runs.
type watchedShell struct {
	adb.Runner
	before *func(script string)
}

func (w watchedShell) Run(ctx context.Context, script string) (adb.Output, error) {
	if *w.before != nil {
		(*w.before)(script)
	}
	return w.Runner.Run(ctx, script)
}

func newWatchedStage(t *testing.T) (s *stage, beforeScript *func(string)) {
	beforeScript = new(func(string))
	return newStage(t, env.Options{WrapShell: func(sh adb.Runner) adb.Runner { return watchedShell{sh, beforeScript} }}), beforeScript
}

func TestAStepTakesOneRoundTripAndStartsNoJava(t *testing.T) {
	s, beforeScript := newWatchedStage(t)
	s.reset(rollout.Request{Mode: action.Both, Picture: action.Picture{MaxSide: 400, JPEGQuality: 60}})
	device := s.env.Phones()[0].Device
	*beforeScript = func(script string) { assert.Contains(t, script, "enter && ", "only the database's shell is used") }
	settledAtOnce := 0
	for {
		before := device.Stats()
		require.NoError(t, s.advance())
		after, step := device.Stats(), s.events[len(s.events)-1].Step
		assert.Equal(t, before.Streams, after.Streams, "a new process would need a new stream")
		if step == nil {
			break
		}
		config, format, err := image.DecodeConfig(bytes.NewReader(step.Observation.Screenshot))
		require.NoError(t, err)
		assert.Equal(t, []any{"jpeg", 180, 400}, []any{format, config.Width, config.Height})
		// Typing is two inputs where the field must first be tapped.
		if step.Cost.Tries == 1 && step.Cost.SnapshotRetries == 0 && (step.Gesture == nil || step.Gesture.Type != action.InputText) {
			settledAtOnce++
			assert.EqualValues(t, 1, after.RoundTrips-before.RoundTrips, "step %d", step.Number)
		}
	}
	assert.Greater(t, settledAtOnce, 2)
	*beforeScript = nil
}

func TestATapOnDeadSpaceIsNoFaultAndALostOneIs(t *testing.T) {
	s := newStage(t, env.Options{})
	assert.Empty(t, s.step(deadSpace).Observation.Message)
	s.phone.Inject(failures.LostInput, 1)
	_, err := s.episode.Step(t.Context(), []byte(deadSpace))
	assert.True(t, fault.Is(err, fault.InputUncertain), err)
	assert.ErrorContains(t, err, "not delivered")
}

func TestACrashAfterTheServersReplyStillExplainsADifference(t *testing.T) {
	s, beforeScript := newWatchedStage(t)
	require.NoError(t, s.phone.Exec(wire.Package, "DELETE FROM outbox; DELETE FROM checkout"))
	*beforeScript = func(script string) {
		if !strings.Contains(script, "enter && ") {
			return
		}
		*beforeScript = nil
		require.NoError(t, s.phone.CrashApp(wire.Package))
	}
	_, err := s.episode.Step(t.Context(), []byte(deadSpace))
	assert.True(t, fault.Is(err, fault.AppCrashed), err)
}

func TestADifferenceCountsOnlyInASnapshotBetweenTheBackendsStates(t *testing.T) {
	s, beforeScript := newWatchedStage(t)
	require.NoError(t, s.phone.Exec(wire.Package, "CREATE TABLE app.kept AS SELECT * FROM checkout; DELETE FROM checkout"))
	*beforeScript = func(script string) {
		if strings.Contains(script, "enter && ") {
			*beforeScript = nil
			require.NoError(t, s.phone.Exec(wire.Package, "INSERT INTO checkout SELECT * FROM kept"))
		}
	}
	assert.False(t, s.step(deadSpace).Done)
	assert.Nil(t, *beforeScript)
}

func TestADatabaseThatTheServerMayNotReadIsReadByItsOwnShell(t *testing.T) {
	s := newStage(t, env.Options{})
	s.step(complete)
	s.phone.Inject(failures.RunAsUnknown, 1)
	s.reset(rollout.Request{})
	device := s.env.Phones()[0].Device
	before := device.Stats().RoundTrips
	assert.False(t, s.step(deadSpace).Done)
	assert.EqualValues(t, 2, device.Stats().RoundTrips-before)
}

func TestAutoFallsBackAndSaysWhy(t *testing.T) {
	with := func(kind failures.Kind) devserver.Serve {
		return func(p *shell.Process, os *phone.Phone) error {
			os.Failures.Inject(kind, failures.Always)
			defer os.Failures.Inject(kind, 0)
			return devserver.Twin(p, os)
		}
	}
	for why, server := range map[string]devserver.Serve{
		"no such method": func(*shell.Process, *phone.Phone) error { return errors.New("no such method") },
		"tree differs":   with(failures.MisleadingLabels),
		"no window is":   with(failures.DumpNullRoot),
		"not delivered":  with(failures.LostInput),
	} {
		t.Run(why, func(t *testing.T) {
			var notices []string
			s := newStage(t, env.Options{SimServer: server, Notify: func(notice string) { notices = append(notices, notice) }})
			assert.Contains(t, s.wantReward(1, hybrid.Success).Versions["executor"], "/stock")
			s.reset(rollout.Request{})
			require.Len(t, notices, 1)
			assert.Contains(t, notices[0], why)
		})
	}
}

func TestTheSelfTestPassesOnACutStockDumpAndLeavesNoTrace(t *testing.T) {
	var first [2]string
	for i, name := range []string{driver.Auto, driver.BuiltinName} {
		s := newStage(t, env.Options{Driver: name, SimSpec: phone.Spec{API: 33, Width: 1080, Height: 2400, Cutout: 128}, Profiles: envtest.Impatient(time.Minute)})
		first[i] = s.events[0].Step.Witnesses.Device.Canonical()
		assert.Contains(t, s.wantReward(1, hybrid.Success).Versions["executor"], "/builtin")
	}
	assert.Equal(t, first[0], first[1])
}

// A server that was hung up on takes a moment to let go of the UiAutomation connection.
func TestAResetWaitsForTheLastServerToGo(t *testing.T) {
	s := newStage(t, env.Options{Profiles: envtest.Impatient(time.Minute)})
	s.phone.Inject(failures.DumpCrash, 1)
	s.phone.Inject(failures.LostInput, 1)
	s.wantVoid(fault.InputUncertain)
	s.phone.Inject(failures.DumpTaken, 2)
	s.reset(rollout.Request{})
	s.wantReward(1, hybrid.Success)
}

func TestUnicodeIsTypedAndTheMarkersCountStaysRight(t *testing.T) {
	s := newStage(t, env.Options{})
	shown := s.step(deadSpace).Observation
	indexOf := func(id string) int {
		return slices.IndexFunc(shown.Elements, func(e uitree.Element) bool { return e.ID() == id })
	}
	shown = s.step(fmt.Sprintf(`{"action_type": "click", "index": %d}`, indexOf(screens.IDSearchBar))).Observation
	for _, text := range []string{"café ", "lamp", " 灯😀"} {
		shown = s.step(fmt.Sprintf(`{"action_type": "input_text", "index": %d, "text": %q, "press_enter": false}`, indexOf(screens.IDSearchField), text)).Observation
	}
	assert.Equal(t, "café lamp 灯😀", shown.Elements[indexOf(screens.IDSearchField)].Text)
	assert.Empty(t, s.phone.Clipboard())
}
