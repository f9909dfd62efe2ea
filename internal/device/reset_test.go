package device

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/sim/adbd"
	"github.com/cartproof/cartproof/internal/testkit/drivertest"
)

// onPrepare runs hook at the first command of each preparation.
func (f *fixture) onPrepare(hook func() error) {
	f.beforeScript = func(script string) error {
		if strings.Contains(script, "wm size") {
			return hook()
		}
		return nil
	}
}

func TestPreparingMayOutlastTheSettleDeadline(t *testing.T) {
	for name, outcome := range map[string]error{"and succeed": nil, "and fail with its own cause": errors.New("no space left")} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			f.p.Settle.Deadline = time.Second
			f.onPrepare(func() error {
				time.Sleep(f.p.Settle.Deadline) // a slow install
				return outcome
			})
			err := f.reset()
			assert.ErrorIs(t, err, outcome)
			assert.Equal(t, outcome != nil, fault.Is(err, fault.ResetFailed), err)
		})
	}
}

func TestTheDeviceIsPreparedAgainOnlyAfterAnEpisodeBrokeOff(t *testing.T) {
	f, prepared := started(t), 0
	f.onPrepare(func() error { prepared++; return nil })
	f.begin().accepts(appScreen("idle 0 b"))
	assert.Zero(t, prepared)
	require.NoError(t, f.perform(action.Click))
	require.NoError(t, f.reset())
	assert.Equal(t, 1, prepared)
}

func TestAResetOutlastsABrokenConnection(t *testing.T) {
	for _, command := range []string{"wm size", "pm clear", "am start"} {
		f := newFixture(t)
		fired := f.phone.Transport().CutNext(adbd.Cut{Match: command, Drop: true})
		require.NoError(t, f.reset(), command)
		assert.True(t, fired(), command)
		assert.True(t, f.running(drivertest.Package), command)
	}
}

func TestAResetClearsTheAppAndHandsOverTheSession(t *testing.T) {
	f := newFixture(t)
	f.phone.Run(t, "run-as "+drivertest.Package+" touch leftover")
	f.p.App.Extras = map[string]string{drivertest.ExtraID: "it's {sid}"}
	require.NoError(t, f.reset())
	assert.NotContains(t, f.phone.Run(t, "run-as "+drivertest.Package+" ls"), "leftover")
	assert.Contains(t, f.phone.Run(t, "uiautomator dump /dev/stdout"), "s s1")

	f.p.App.Extras[drivertest.ExtraID] = "{token}"
	assert.True(t, fault.Is(f.reset(), fault.BackendFailed), "the session has no token")
}

func TestAMissingAppIsNamed(t *testing.T) {
	f := newFixture(t)
	f.p.App.Package = "com.example.absent"
	err := f.reset()
	assert.True(t, fault.Is(err, fault.ResetFailed), err)
	assert.ErrorContains(t, err, "app.apk")
}
