package driver

import (
	"bytes"
	"context"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/android"
	"github.com/cartproof/cartproof/internal/device/driver/protocol"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/adbd"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/testkit/drivertest"
	"github.com/cartproof/cartproof/uitree"
)

func newBuiltinBench(t testing.TB) *bench {
	phone := drivertest.Start(t, sim.Options{})
	d := NewBuiltin(phone.Device, android.Server(), nil)
	require.NoError(t, d.Start(t.Context()))
	t.Cleanup(func() { require.NoError(t, d.Close()) })
	return &bench{Phone: phone, Driver: d, t: t}
}

func TestOneRequestTapsAndBringsBackTheTreeAndThePicture(t *testing.T) {
	b := newBuiltinBench(t)
	d, wanted := b.Driver.(*Builtin), protocol.Picture{Wanted: true, MaxSide: 400, JPEGQuality: 70}
	d.Plan = func(bool, int) (protocol.Wait, protocol.Picture) { return protocol.Wait{}, wanted }
	before := b.Device.Stats().RoundTrips

	b.arrives(d.Tap(t.Context(), 10, 200))
	file, err := d.Screenshot(t.Context(), wanted)
	require.NoError(t, err)
	assert.Equal(t, before+1, b.Device.Stats().RoundTrips)
	config, format, err := image.DecodeConfig(bytes.NewReader(file))
	require.NoError(t, err)
	assert.Equal(t, []any{"jpeg", 180, 400}, []any{format, config.Width, config.Height})

	b.Run(t, "input tap 30 300")
	require.Eventually(t, func() bool { return b.read(drivertest.LastID) == "tap 30,300" }, patience, pollInterval, "later looks are fresh")
}

func TestLostInputIsAnErrorAndLateInputIsWaitedFor(t *testing.T) {
	b := newBuiltinBench(t)
	for name, input := range map[string]func() (int, error){
		"tap":     func() (int, error) { return b.Tap(t.Context(), 10, 200) },
		"key":     func() (int, error) { return b.Key(t.Context(), Enter) },
		"ASCII":   func() (int, error) { return b.Type(t.Context(), Typing{Text: "a", Enter: true}) },
		"Unicode": func() (int, error) { return b.Type(t.Context(), Typing{Text: "é", Enter: true}) },
	} {
		b.Inject(failures.LostInput, 1)
		_, err := input()
		assert.ErrorIs(t, err, ErrUndelivered, name)
		assert.NotErrorIs(t, err, adb.ErrNotSent, "%s: it must not be sent again", name)
	}
	assert.Equal(t, "0", b.read(drivertest.EventsID), "nothing follows an input that was lost")

	b.SetDelays(failures.Delays{Input: 50 * time.Millisecond})
	_, err := b.Tap(t.Context(), 10, 200)
	require.NoError(t, err)
	assert.Equal(t, "1", b.read(drivertest.EventsID))

	b.SetDelays(failures.Delays{ANR: time.Hour})
	require.NoError(t, b.HangApp(drivertest.Package))
	_, err = b.Tap(t.Context(), 10, 200)
	assert.ErrorIs(t, err, ErrUndelivered, "a hung app")
}

func TestUnicodeIsAddedWithoutTheClipboard(t *testing.T) {
	b := newBuiltinBench(t)
	for _, piece := range []string{"中文", " and ", "😀"} {
		b.arrives(b.Type(t.Context(), Typing{Text: piece, Existing: b.read(drivertest.FieldID)}))
	}
	assert.Equal(t, "中文 and 😀", b.read(drivertest.FieldID))
	assert.Empty(t, b.Clipboard())
}

func TestACutReplyNeverRepeatsAnInput(t *testing.T) {
	b := newBuiltinBench(t)
	b.Transport().CutNext(adbd.Cut{Match: protocol.TagInput})
	_, err := b.Tap(t.Context(), 1, 100)
	assert.ErrorIs(t, err, adb.ErrOutcomeUnknown)
	assert.NotErrorIs(t, err, adb.ErrNotSent)
	require.Eventually(t, func() bool { _, err := b.Tree(t.Context()); return err == nil }, patience, pollInterval)
	b.arrives(1, nil)

	// Once the outcome has come, only the reading is lost.
	fired := b.Transport().CutNext(adbd.Cut{Match: protocol.TagInput, After: 40})
	events, err := b.Tap(t.Context(), 1, 100)
	require.NoError(t, err)
	require.True(t, fired())
	require.Eventually(t, func() bool { _, err := b.Tree(t.Context()); return err == nil }, patience, pollInterval)
	b.arrives(events, nil)
}

func TestAnIDIsPerformedOnce(t *testing.T) {
	b := newBuiltinBench(t)
	b.arrives(b.Tap(t.Context(), 1, 100))
	b.Driver.(*Builtin).process.lastID--
	_, err := b.Tap(t.Context(), 1, 100)
	assert.ErrorContains(t, err, "its id has been used")
	assert.Equal(t, "1", b.read(drivertest.EventsID))
}

func TestTheServerHoldsTheOnlyConnectionUntilItIsClosed(t *testing.T) {
	b := newBuiltinBench(t)
	assert.ErrorIs(t, NewBuiltin(b.Device, android.Server(), nil).Start(t.Context()), ErrAutomationTaken)
	stock := NewStock(b.Shell)
	_, err := stock.Tree(t.Context())
	require.ErrorIs(t, err, uitree.ErrNoTree)

	ours, err := b.Tree(t.Context())
	require.NoError(t, err)
	require.NoError(t, b.Driver.Close()) //nolint:staticcheck // The phone has a Close too.
	theirs, err := stock.Tree(t.Context())
	require.NoError(t, err)
	assert.Empty(t, Difference(ours, theirs))

	for _, node := range theirs.Nodes() {
		node.Bounds.Bottom -= 128
	}
	assert.Empty(t, Difference(ours, theirs), "a stock dump that is cut short")
	theirs.Nodes()[2].Bounds.Top++
	assert.Contains(t, Difference(ours, theirs), "node 2")
	theirs.Roots[0].Children = theirs.Roots[0].Children[:1]
	assert.Contains(t, Difference(ours, theirs), "5 nodes")
}

func TestOnlyTheAppsOwnCrashCallsForTheLog(t *testing.T) {
	b := newBuiltinBench(t)
	d := b.Driver.(*Builtin)
	d.Begin(drivertest.Package)
	mayHaveCrashed := func() bool {
		_, _ = d.Tree(t.Context())
		defer d.LogWasRead()
		return d.MayHaveCrashed()
	}
	assert.True(t, mayHaveCrashed(), "a new server has not followed the log")
	assert.False(t, mayHaveCrashed())
	b.HangSystemUI()
	assert.False(t, mayHaveCrashed())
	require.NoError(t, b.CrashAppNatively(drivertest.Package))
	assert.True(t, mayHaveCrashed())
}

func TestACancelledInputIsNotSent(t *testing.T) {
	b := newBuiltinBench(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := b.Tap(ctx, 1, 100)
	assert.ErrorIs(t, err, adb.ErrNotSent)
	b.arrives(b.Tap(t.Context(), 1, 100))
}
