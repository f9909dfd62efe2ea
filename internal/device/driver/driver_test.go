package driver

import (
	"errors"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/adbd"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/testkit/drivertest"
	"github.com/cartproof/cartproof/uitree"
)

const patience, pollInterval = 20 * time.Second, time.Millisecond

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// bench is a driver on a phone, with the events that the driver has promised.
type bench struct {
	*drivertest.Phone
	Driver
	t        testing.TB
	promised int
}

func newBench(t testing.TB, jar string) *bench {
	phone := drivertest.Start(t, sim.Options{})
	d, err := Open(t.Context(), phone.Device, phone.Shell, jar)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, d.Close()) })
	return &bench{Phone: phone, Driver: d, t: t}
}

func withEachDriver(t *testing.T, test func(t *testing.T, b *bench)) {
	t.Run("builtin", func(t *testing.T) { test(t, newBuiltinBench(t)) })
	t.Run("stock", func(t *testing.T) { test(t, newBench(t, "")) })
	t.Run("uiautomator2", func(t *testing.T) { test(t, newBench(t, drivertest.Jar(t, "classes.dex"))) })
}

func (b *bench) read(id string) string {
	tree, err := b.Tree(b.t.Context())
	require.NoError(b.t, err)
	return tree.First(uitree.Selector{ID: id}).Text
}

// arrives waits until the app has counted exactly the events that were promised.
func (b *bench) arrives(events int, err error) {
	b.t.Helper()
	require.NoError(b.t, err)
	b.promised += events
	for deadline := time.Now().Add(patience); ; {
		counted, err := strconv.Atoi(b.read(drivertest.EventsID))
		require.NoError(b.t, err)
		if counted >= b.promised || time.Now().After(deadline) {
			require.Equal(b.t, b.promised, counted)
			return
		}
	}
}

func TestGesturesArriveAsCounted(t *testing.T) {
	withEachDriver(t, func(t *testing.T, b *bench) {
		ctx := t.Context()
		for want, gesture := range map[string]func() (int, error){
			"tap 10,200":           func() (int, error) { return b.Tap(ctx, 10, 200) },
			"tap 20,300":           func() (int, error) { return b.DoubleTap(ctx, 20, 300) },
			"hold 30,400":          func() (int, error) { return b.LongPress(ctx, 30, 400) },
			"drag 300,900 310,500": func() (int, error) { return b.Swipe(ctx, 300, 900, 310, 500) },
			"key 66":               func() (int, error) { return b.Key(ctx, Enter) },
			"key 4":                func() (int, error) { return b.Key(ctx, Back) },
		} {
			b.arrives(gesture())
			assert.Equal(t, want, b.read(drivertest.LastID))
		}
		assert.Equal(t, 7, b.promised)

		events, err := b.Key(ctx, Home)
		require.NoError(t, err)
		assert.Zero(t, events)
		require.Eventually(t, func() bool {
			tree, err := b.Tree(ctx)
			return err == nil && len(tree.Roots) == 1 && tree.Roots[0].Package == "com.android.launcher3"
		}, patience, pollInterval, "the launcher alone, without the system bars")
	})
}

func (b *bench) replaceText(text string) {
	b.t.Helper()
	b.arrives(b.Tap(b.t.Context(), 100, 100))
	b.arrives(b.Type(b.t.Context(), Typing{Text: text, Existing: b.read(drivertest.FieldID), Clear: true, Enter: true}))
	assert.Equal(b.t, "key 66", b.read(drivertest.LastID))
}

func TestTextIsTypedExactly(t *testing.T) {
	withEachDriver(t, func(t *testing.T, b *bench) {
		for _, text := range awkwardTexts() {
			b.replaceText(text)
			assert.Equal(t, text, b.read(drivertest.FieldID))
		}
		b.replaceText("")
		assert.Equal(t, drivertest.Hint, b.read(drivertest.FieldID))
		for _, piece := range []string{"50%", "", "s off"} {
			b.arrives(b.Type(t.Context(), Typing{Text: piece, Existing: b.read(drivertest.FieldID)}))
		}
		assert.Equal(t, "50%s off", b.read(drivertest.FieldID))
	})
}

func TestTextIsRefusedWhole(t *testing.T) {
	withEachDriver(t, func(t *testing.T, b *bench) {
		refused := []string{"a\nb", "a\tb", "a\x00b", "a\x7f", "a\xff", "a\u2028b", "a\u0085"}
		beyondASCII := []string{"שלום!", "café 100%s", "😀 'x' $HOME", "中文"}
		if b.Name() == "stock" {
			refused, beyondASCII = append(refused, beyondASCII...), nil
		}
		for _, text := range refused {
			assert.Error(t, b.CheckText(text), "%q", text)
			_, err := b.Type(t.Context(), Typing{Text: text, Existing: "x", Clear: true, Enter: true})
			assert.ErrorIs(t, err, adb.ErrNotSent, "%q", text)
		}
		b.arrives(b.Tap(t.Context(), 100, 100))
		for _, text := range beyondASCII {
			require.NoError(t, b.CheckText(text))
			b.replaceText(text)
			assert.Equal(t, text, b.read(drivertest.FieldID))
		}
	})
}

func TestAFailedDumpIsAnErrorAndTheNextIsFresh(t *testing.T) {
	withEachDriver(t, func(t *testing.T, b *bench) {
		kinds := []failures.Kind{failures.DumpNullRoot, failures.DumpCrash, failures.DumpUnwritten, failures.IllegalLabel}
		switch b.Name() {
		case StockName:
			kinds = append(kinds, failures.DumpNotIdle, failures.DumpTaken, failures.DumpKilled, failures.DumpErrorText)
		case BuiltinName: // It writes no XML, so no label is illegal.
			kinds = append(kinds[:3], failures.DumpTaken, failures.DumpKilled, failures.DumpErrorText)
		}
		for _, kind := range kinds {
			b.arrives(b.Tap(t.Context(), 100, 100))
			b.Inject(kind, 1)
			tree, err := b.Tree(t.Context())
			assert.ErrorIs(t, err, uitree.ErrNoTree, kind)
			assert.Nil(t, tree, kind)
			assert.Equal(t, 1, b.Fired(kind), "%s: one attempt", kind)
		}
		b.arrives(b.Tap(t.Context(), 100, 100))
		assert.NotContains(t, b.Run(t, "ls /data/local/tmp"), ".xml")
	})
}

func TestLabelsThatReadLikeErrorsAreOnlyLabels(t *testing.T) {
	withEachDriver(t, func(t *testing.T, b *bench) {
		b.Inject(failures.MisleadingLabels, 1)
		tree, err := b.Tree(t.Context())
		require.NoError(t, err)
		assert.NotNil(t, tree.First(uitree.Selector{Text: "Killed"}))
		assert.NotNil(t, tree.First(uitree.Selector{TextContains: "ERROR: could not get idle state"}))
	})
}

func TestTheTreeIsThatOfARestartedApp(t *testing.T) {
	withEachDriver(t, func(t *testing.T, b *bench) {
		b.replaceText("before")
		b.Run(t, "am force-stop "+drivertest.Package)
		b.Open(t, drivertest.Package)
		assert.Equal(t, drivertest.Hint, b.read(drivertest.FieldID))
	})
}

func TestAnotherAppsDialogCanBeTappedAway(t *testing.T) {
	withEachDriver(t, func(t *testing.T, b *bench) {
		b.HangSystemUI()
		tree, err := b.Tree(t.Context())
		require.NoError(t, err)
		require.NotNil(t, tree.ErrorDialog())
		x, y := tree.ErrorDialog().Bounds.Center()
		_, err = b.Tap(t.Context(), x, y)
		require.NoError(t, err)
		require.Eventually(t, func() bool {
			tree, err := b.Tree(t.Context())
			return err == nil && tree.Roots[0].Package == drivertest.Package
		}, patience, pollInterval)
	})
}

func TestAnInputToAnOfflineDeviceIsNotSent(t *testing.T) {
	withEachDriver(t, func(t *testing.T, b *bench) {
		b.Transport().SetOffline(true)
		// The first call may race the hanging up, and then it cannot know.
		require.Eventually(t, func() bool { _, err := b.Tree(t.Context()); return errors.Is(err, adb.ErrOffline) }, patience, pollInterval)
		_, err := b.Tap(t.Context(), 1, 100)
		assert.ErrorIs(t, err, adb.ErrNotSent)
		assert.ErrorIs(t, err, adb.ErrOffline)
		assert.NotErrorIs(t, err, adb.ErrOutcomeUnknown)

		b.Transport().SetOffline(false)
		require.Eventually(t, func() bool { _, err := b.Tree(t.Context()); return err == nil }, patience, pollInterval)
		b.arrives(b.Tap(t.Context(), 2, 100))
	})
}

func TestAnInputWhoseReplyIsLostIsNotRepeated(t *testing.T) {
	b := newBench(t, "")
	b.Transport().CutNext(adbd.Cut{Match: "input tap"})
	_, err := b.Tap(t.Context(), 1, 100)
	assert.ErrorIs(t, err, adb.ErrOutcomeUnknown)
	assert.NotErrorIs(t, err, adb.ErrNotSent)
	b.arrives(1, nil)
}

func BenchmarkTree(b *testing.B) {
	for name, jar := range map[string]string{"stock": "", "uiautomator2": drivertest.Jar(b, "classes.dex")} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for d := newBench(b, jar); b.Loop(); {
				d.read(drivertest.FieldID)
			}
		})
	}
}
