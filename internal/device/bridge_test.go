package device

import (
	"context"
	"fmt"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/settle"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/testkit/drivertest"
	"github.com/cartproof/cartproof/uitree"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// fakeDriver shows the screen that a test sets, and answers inputs with its errors in turn.
type fakeDriver struct {
	driver.Driver
	xml    string
	errs   []error
	inputs []string
}

func (d *fakeDriver) Tree(context.Context) (*uitree.Tree, error) {
	return uitree.Parse([]byte(`<hierarchy rotation="0">` + d.xml + `</hierarchy>`))
}

func (d *fakeDriver) input(name string) (events int, err error) {
	d.inputs = append(d.inputs, name)
	if len(d.errs) > 0 {
		err, d.errs = d.errs[0], d.errs[1:]
	}
	return 1, err
}

func (d *fakeDriver) Tap(context.Context, int, int) (int, error)       { return d.input("tap") }
func (d *fakeDriver) Key(context.Context, driver.Key) (int, error)     { return d.input("key") }
func (d *fakeDriver) Type(context.Context, driver.Typing) (int, error) { return d.input("type") }

func windowOf(pkg, children string) string {
	return fmt.Sprintf(`<node package=%q bounds="[0,0][720,1600]">%s</node>`, pkg, children)
}

// appScreen has a marker such as "idle 0 a": the state, the inputs and the run.
func appScreen(marker string, views ...any) string {
	return windowOf(drivertest.Package, fmt.Sprintf(`<node resource-id="app:id/marker" content-desc=%q bounds="[0,0][9,9]"/>`, marker)+fmt.Sprint(views...))
}

func label(text string) string { return fmt.Sprintf(`<node text=%q bounds="[0,20][99,99]"/>`, text) }

// fixture is a bridge to a simulated phone. The phone runs its shell commands, and
// after begin a fakeDriver supplies its screens.
type fixture struct {
	*Bridge
	t     *testing.T
	phone *drivertest.Phone
	p     *profile.Profile
	fake  *fakeDriver
	// beforeScript, if set, sees each script first, and may fail it.
	beforeScript func(script string) error
}

type hookedShell struct {
	adb.Runner
	f *fixture
}

func (s hookedShell) Run(ctx context.Context, script string) (adb.Output, error) {
	if s.f.beforeScript != nil {
		if err := s.f.beforeScript(script); err != nil {
			return adb.Output{}, err
		}
	}
	return s.Runner.Run(ctx, script)
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, phone: drivertest.Start(t, sim.Options{}), p: &profile.Profile{
		App:    profile.App{Package: drivertest.Package, Activity: drivertest.Activity, Names: []string{"Notes"}, MaxText: 5},
		Marker: &profile.Marker{ResourceID: "app:id/marker", Pattern: regexp.MustCompile(`^(?P<state>\w+) (?P<inputs>\d+) (?P<run>\w+)$`)},
		Settle: profile.Settle{Deadline: 20 * time.Second},
	}}
	f.Bridge = New(f.phone.Device, Options{WrapShell: func(sh adb.Runner) adb.Runner { return hookedShell{sh, f} }})
	t.Cleanup(func() { require.NoError(t, f.Close(t.Context())) })
	return f
}

func (f *fixture) reset() error {
	_, err := f.Reset(f.t.Context(), f.p, api.Session{SID: "s1"})
	return err
}

// begin resets, and stops before the first look.
func (f *fixture) begin() *fixture {
	require.NoError(f.t, f.reset())
	f.fake = &fakeDriver{Driver: f.driver}
	f.driver = f.fake
	return f
}

// started is an episode whose first screen has been shown, by the process "a".
func started(t *testing.T, views ...any) *fixture {
	f := newFixture(t).begin()
	f.accepts(appScreen("idle 0 a", views...))
	return f
}

func (f *fixture) look(xml string) (settle.Screen, error) {
	f.fake.xml = xml
	return f.Look(f.t.Context())
}

func (f *fixture) accepts(xml string) settle.Screen {
	f.t.Helper()
	screen, err := f.look(xml)
	require.NoError(f.t, err)
	return screen
}

// waits requires a look whose error is no fault, so that settling would look again.
func (f *fixture) waits(xml, reason string) {
	f.t.Helper()
	_, err := f.look(xml)
	require.ErrorContains(f.t, err, reason)
	require.NotErrorAs(f.t, err, new(*fault.Fault))
}

func (f *fixture) voids(xml string, code fault.Code) {
	f.t.Helper()
	_, err := f.look(xml)
	require.True(f.t, fault.Is(err, code), "got %v, want %s", err, code)
}

func (f *fixture) perform(kind action.Type) error {
	_, err := f.Perform(f.t.Context(), action.Gesture{Type: kind, At: &action.Point{X: 1, Y: 1}})
	return err
}

func (f *fixture) running(pkg string) bool {
	running, err := driver.Running(f.t.Context(), f.phone.Shell, pkg)
	require.NoError(f.t, err)
	return running
}
