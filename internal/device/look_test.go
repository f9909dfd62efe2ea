package device

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/testkit/drivertest"
)

func TestAScreenCountsOnlyOnceTheAppHasHandledTheInput(t *testing.T) {
	f := started(t)
	f.p.Settle.Busy = []string{"spinner"}
	require.NoError(t, f.perform(action.Click))
	f.waits(appScreen("idle 0 a"), "only 0 of the 1 inputs")
	f.waits(appScreen("busy 1 a"), "busy")
	f.waits(appScreen("garbled"), "no marker")
	f.waits(appScreen("idle 1 a", `<node resource-id="app:id/spinner" bounds="[0,0][9,9]"/>`), "still shows spinner")
	f.accepts(appScreen("idle 1 a"))
	f.accepts(appScreen("idle 1 a"))
}

func TestInputFromElsewhereOrANewProcessVoids(t *testing.T) {
	f := started(t)
	f.voids(appScreen("idle 1 a"), fault.InputUncertain)
	require.NoError(t, f.perform(action.Click))
	f.voids(appScreen("idle 2 a"), fault.InputUncertain)
	f.voids(appScreen("idle 1 b"), fault.AppStopped)
}

func TestAnEpisodeBeginsInANewProcessWithNoInput(t *testing.T) {
	f := started(t).begin()
	f.waits(appScreen("idle 0 a"), "last episode")
	f.voids(appScreen("idle 1 b"), fault.InputUncertain)
	f.accepts(appScreen("idle 0 b"))
}

func TestWithoutAMarkerAnUnchangedScreenWaitsLongerThanAChangedOne(t *testing.T) {
	f := newFixture(t)
	f.p.Marker, f.p.Settle.Quiet, f.p.Settle.Grace = nil, time.Hour, 3*time.Hour
	pass := func(hours time.Duration) { f.expected.since = f.expected.since.Add(-hours * time.Hour) }
	one, two := appScreen("", label("one")), appScreen("", label("two"))
	f.begin().waits(one, "keeps changing")
	pass(2)
	f.accepts(one)

	require.NoError(t, f.perform(action.Click))
	f.waits(one, "keeps changing")
	pass(2)
	f.waits(one, "keeps changing")
	pass(2)
	f.accepts(one)

	require.NoError(t, f.perform(action.Click))
	pass(4)
	f.waits(two, "keeps changing")
	pass(2)
	f.accepts(two)
}

func TestTheLauncherIsAcceptedAtOnceOnlyAfterHomeOrBack(t *testing.T) {
	f := started(t)
	f.p.Settle.Grace = time.Hour
	launcher := windowOf(f.launcher, "")
	require.NoError(t, f.perform(action.Click))
	f.waits(launcher, "the launcher is in front")
	require.NoError(t, f.perform(action.NavigateHome))
	f.waits(appScreen("idle 1 a"), "the app is still in front")
	f.accepts(launcher)

	f = started(t)
	require.NoError(t, f.perform(action.NavigateBack))
	f.accepts(launcher)

	f = started(t)
	require.NoError(t, f.perform(action.NavigateBack))
	require.NoError(t, f.phone.KillApp(drivertest.Package))
	f.voids(launcher, fault.AppStopped)
}

func TestALostLaunchIsRepeatedTwice(t *testing.T) {
	f := newFixture(t).begin()
	for range maxRelaunches {
		require.NoError(t, f.phone.KillApp(drivertest.Package))
		f.waits(windowOf(f.launcher, ""), "the launcher is in front")
	}
	require.NoError(t, f.phone.KillApp(drivertest.Package))
	f.voids(windowOf(f.launcher, ""), fault.AppStopped)
}

func TestAnotherAppIsClosedAndBlamedOnTheAgentOnlyAfterItsInput(t *testing.T) {
	f := newFixture(t).begin()
	intrude := func() {
		f.phone.Open(t, drivertest.Other)
		f.waits(windowOf(drivertest.Other, ""), "is in front, not the app")
		assert.False(t, f.running(drivertest.Other))
	}
	intrude()
	assert.Empty(t, f.accepts(appScreen("idle 0 a")).InvalidAction, "during the launch")
	intrude()
	assert.Empty(t, f.accepts(appScreen("idle 0 a")).InvalidAction, "between actions")
	require.NoError(t, f.perform(action.Click))
	intrude()
	assert.Contains(t, f.accepts(appScreen("idle 1 a")).InvalidAction, "only Notes may be used")

	require.NoError(t, f.perform(action.Click))
	require.NoError(t, f.phone.KillApp(drivertest.Package))
	f.voids(windowOf(drivertest.Other, ""), fault.AppStopped)
}

func TestAnErrorDialogIsTappedOnceUnlessItIsTheAppsOwn(t *testing.T) {
	dialog := windowOf("android", `<node package="android" resource-id="android:id/aerr_close" bounds="[0,0][9,9]"/>`)
	f := started(t)
	f.p.Settle.Deadline = time.Hour
	f.waits(dialog, "error dialog")
	f.waits(dialog, "error dialog")
	assert.Equal(t, []string{"tap"}, f.fake.inputs)

	f = started(t)
	require.NoError(t, f.phone.CrashApp(drivertest.Package))
	f.voids(dialog, fault.AppCrashed)
	assert.Empty(t, f.fake.inputs)
}
