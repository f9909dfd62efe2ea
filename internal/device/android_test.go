package device

import (
	"context"
	"fmt"
	"image"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cartproof/cartproof/android"
	"github.com/cartproof/cartproof/internal/device/driver"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/settle"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/sim/paint"
	"github.com/cartproof/cartproof/internal/sim/phone"
	"github.com/cartproof/cartproof/uitree"
)

const (
	shopPackage = "org.example.shop"
	camera      = "android.permission.CAMERA"
)

// shopApp is laid out as apps are: with an action bar, a field, and buttons at the very
// bottom. Its first label says what happened last.
type shopApp struct{ asksAtStart bool }

func (shopApp) Manifest() app.Manifest {
	return app.Manifest{Package: shopPackage, Activity: ".Main", Label: "Shop", Permissions: []string{camera}}
}

func (a shopApp) Start(_ context.Context, sys app.System) (app.Process, error) {
	p := &shopProcess{sys: sys, last: "nothing", run: time.Now().Format("150405.000000000")}
	if a.asksAtStart {
		p.ask()
	}
	return p, nil
}

type shopProcess struct {
	sys       app.System
	last, run string
	inputs    int
	focused   bool
}

func (*shopProcess) Resume(map[string]string) error { return nil }
func (*shopProcess) Pause() error                   { return nil }
func (*shopProcess) Draw(paint.Frame) error         { return nil }
func (*shopProcess) Kill()                          {}

func (p *shopProcess) ask() {
	p.sys.RequestPermission(camera, func(granted bool) { p.last = "granted " + strconv.FormatBool(granted) })
}

func (p *shopProcess) Key(e app.KeyEvent) error {
	if e.Up {
		p.inputs++
	}
	return nil
}

func (p *shopProcess) Touch(e app.TouchEvent) error {
	if e.Action != app.Up {
		return nil
	}
	p.inputs++
	root, _ := p.Tree()
	for view := range root.All() {
		if view.Clickable && image.Pt(int(e.X), int(e.Y)).In(view.Bounds) {
			p.last = view.Text
		}
	}
	switch p.last {
	case "Scan":
		p.ask()
	case "Address":
		p.focused = true
		p.sys.ShowKeyboard()
	case "Quit":
		p.sys.Finish()
	}
	return nil
}

func (p *shopProcess) Tree() (*app.View, error) {
	top, bottom, right := p.sys.Window.Min.Y, p.sys.Window.Max.Y, p.sys.Window.Max.X
	button := func(text string, x, y, height int) *app.View {
		return &app.View{Text: text, Clickable: true, Bounds: image.Rect(x, y, x+300, y+height)}
	}
	field := button("Address", 0, top+400, 100)
	field.Class, field.Focused = "android.widget.EditText", p.focused
	content := &app.View{ResourceID: "android:id/content", Bounds: image.Rect(0, top+150, right, bottom), Children: []*app.View{
		{Text: p.last, Bounds: image.Rect(0, top+150, right, top+200)},
		{ResourceID: "marker", Description: "idle " + strconv.Itoa(p.inputs) + " " + p.run, Bounds: image.Rect(0, top+200, 9, top+209)},
		button("Scan", 0, top+250, 100), field, button("Quit", 400, top+250, 100), button("Save", 0, bottom-154, 154), button("Pay", 400, bottom-100, 100),
	}}
	return &app.View{Bounds: p.sys.Screen, Children: []*app.View{button("Basket", 400, top, 150), content}}, nil
}

// shopper plays shopApp through the stock driver.
type shopper struct {
	*Bridge
	t     *testing.T
	phone *sim.Phone
	p     *profile.Profile
	view  action.View
}

// eachShopper yields a shopper for each phone with each driver, and a name for it.
func eachShopper(t *testing.T, program shopApp, specs ...phone.Spec) iter.Seq2[string, *shopper] {
	return func(yield func(string, *shopper) bool) {
		for _, spec := range specs {
			for _, name := range []string{driver.StockName, driver.BuiltinName} {
				s := newShopper(t, spec, program)
				s.choice, s.options.ServerJar = name, android.Server()
				if !yield(fmt.Sprint(spec, name), s) {
					return
				}
			}
		}
	}
}

func newShopper(t *testing.T, spec phone.Spec, program shopApp) *shopper {
	simulated, err := sim.Start(context.WithoutCancel(t.Context()), sim.Options{Spec: spec, Apps: []app.App{program}})
	require.NoError(t, err)
	device := adb.Direct(simulated.Addr())
	s := &shopper{Bridge: New(device, Options{KillDelay: spec.KillDelay}), t: t, phone: simulated, p: &profile.Profile{
		App:    profile.App{Package: shopPackage, Activity: ".Main"},
		Marker: &profile.Marker{ResourceID: "marker", Pattern: regexp.MustCompile(`^(?P<state>\w+) (?P<inputs>\d+) (?P<run>\S+)$`)},
		Settle: profile.Settle{Deadline: 10 * time.Second, Grace: time.Second, Quiet: 5 * time.Millisecond},
	}}
	t.Cleanup(func() {
		assert.NoError(t, s.Close(t.Context()))
		assert.NoError(t, device.Close())
		assert.NoError(t, simulated.Close())
	})
	return s
}

func (s *shopper) begin() *shopper {
	s.t.Helper()
	_, err := s.Reset(s.t.Context(), s.p, api.Session{})
	require.NoError(s.t, err)
	s.settle()
	return s
}

func (s *shopper) settle() {
	s.t.Helper()
	require.NoError(s.t, settle.Poll(s.t.Context(), s.p.Settle.Deadline, func(ctx context.Context, _ int) error {
		screen, err := s.Look(ctx)
		s.view = screen.View
		assert.Empty(s.t, screen.InvalidAction)
		return err
	}))
}

func (s *shopper) index(text string) int {
	return slices.IndexFunc(s.view.Elements, func(e uitree.Element) bool { return e.Text == text })
}

func (s *shopper) try(a action.Action) error {
	s.t.Helper()
	g, err := action.Resolve(a, s.view, action.Space{})
	if err == nil {
		err = s.Check(g)
	}
	if err != nil {
		return err
	}
	if _, err = s.Perform(s.t.Context(), g); err == nil {
		s.settle()
	}
	return err
}

func (s *shopper) do(kind action.Type, text string) {
	s.t.Helper()
	require.NoError(s.t, s.try(action.Action{Type: kind, Index: new(s.index(text))}))
}

func (s *shopper) tap(x, y float64) error {
	return s.try(action.Action{Type: action.Click, X: &x, Y: &y})
}

func (s *shopper) last() string { return s.view.Elements[1].Text }

func pixel6(api int) phone.Spec { return phone.Spec{API: api, Width: 1080, Height: 2400, Cutout: 128} }

func TestAllOfAnAppCanBeTouchedAtEveryLevel(t *testing.T) {
	for spec, s := range eachShopper(t, shopApp{}, phone.Spec{API: 26}, pixel6(30), pixel6(33), pixel6(34), phone.Spec{}) {
		s.begin()
		bottom := float64(s.phone.Window().Max.Y)
		for _, text := range []string{"Basket", "Save"} {
			s.do(action.Click, text)
			assert.Equal(t, text, s.last(), spec)
		}
		assert.Positive(t, s.index("Pay"), spec)
		require.NoError(t, s.tap(500, bottom-1), spec)
		assert.Equal(t, "Pay", s.last(), spec)
		assert.ErrorContains(t, s.tap(500, bottom), "system bar", spec)
		assert.ErrorContains(t, s.tap(500, float64(s.phone.Window().Min.Y-1)), "system bar", spec)
	}
}

func TestAnIndexWhosePlaceTheDumpLostIsAnInvalidAction(t *testing.T) {
	s := newShopper(t, pixel6(33), shopApp{}).begin()
	err := s.try(action.Action{Type: action.Click, Index: new(s.index("Pay"))})
	assert.ErrorContains(t, err, "give x and y")
	assert.NotErrorAs(t, err, new(*fault.Fault))
	touches, _ := s.phone.Injected()
	assert.Zero(t, touches)
}

func TestWhatTheKeyboardCoversIsReachedByHidingIt(t *testing.T) {
	for spec, s := range eachShopper(t, shopApp{}, phone.Spec{API: 26}, pixel6(33), phone.Spec{}) {
		s.begin()
		s.do(action.Click, "Address")
		assert.Equal(t, -1, s.index("Save"), spec)
		assert.Contains(t, uitree.Compact(s.view.Elements), "navigate_back hides it", spec)
		assert.ErrorContains(t, s.tap(100, float64(s.phone.Window().Max.Y-140)), "keyboard", spec)
		s.phone.SetDelays(failures.Delays{Input: 20 * time.Millisecond})
		s.do(action.NavigateBack, "")
		s.do(action.Click, "Save")
		assert.Equal(t, "Save", s.last(), spec)
	}
}

func TestTheAgentAnswersTheAppsRequestForAPermission(t *testing.T) {
	for _, s := range eachShopper(t, shopApp{asksAtStart: true}, phone.Spec{API: 26}, phone.Spec{}) {
		s.begin()
		s.do(action.DoubleTap, "Don't allow")
		assert.Equal(t, "granted false", s.last())
		s.do(action.Click, "Scan")
		s.do(action.NavigateBack, "")
		assert.Equal(t, "granted false", s.last())
		s.do(action.Click, "Scan")
		s.do(action.Click, "Allow")
		assert.Equal(t, "granted true", s.last())
		s.do(action.Click, "Basket")
		assert.Positive(t, s.begin().index("Allow"), "a reset takes it away")
	}
}

func TestAProfileGrantsPermissionsAfterEveryClear(t *testing.T) {
	s := newShopper(t, phone.Spec{API: 30}, shopApp{})
	s.p.App.Permissions = []string{"CAMERA", "android.permission.POST_NOTIFICATIONS"} // API 30 lacks the second.
	for range 2 {
		s.begin().do(action.Click, "Scan")
		assert.Equal(t, -1, s.index("Allow"))
	}
	s.p.App.Permissions = []string{"CAMREA"}
	_, err := s.Reset(t.Context(), s.p, api.Session{})
	assert.True(t, fault.Is(err, fault.ResetFailed), err)
	assert.ErrorContains(t, err, "has not requested permission android.permission.CAMREA")
}

func TestAPI34IsGivenTimeToRemoveTheOldTask(t *testing.T) {
	s := newShopper(t, phone.Spec{API: 34, KillDelay: 100 * time.Millisecond}, shopApp{}).begin().begin()
	log, err := s.run.Run(t.Context(), "logcat -d -b events -s am_proc_start")
	require.NoError(t, err)
	assert.Equal(t, 2, strings.Count(string(log.Stdout), ","+shopPackage+","), "no launch was lost")
}

func TestALaunchThatLeavesNoWindowIsRepeated(t *testing.T) {
	for name, s := range eachShopper(t, shopApp{}, phone.Spec{API: 34, KillDelay: time.Millisecond}) {
		s.phone.Inject(failures.LostLaunch, maxRelaunches)
		s.begin().do(action.Click, "Basket")
		assert.Equal(t, maxRelaunches, s.phone.Fired(failures.LostLaunch), name)
	}
}

func TestAResetWaitsForTheBootAndFindsTheRealLauncher(t *testing.T) {
	s := newShopper(t, phone.Spec{}, shopApp{})
	s.phone.Inject(failures.Booting, 3)
	s.phone.Inject(failures.FallbackHome, 3)
	s.phone.Inject(failures.SetupHome, 1)
	s.begin().do(action.NavigateHome, "")
	assert.Equal(t, onLauncher, s.shown.place)
}

func TestTheAppIsStoppedBeforeItsTunnelGoes(t *testing.T) {
	s := newShopper(t, phone.Spec{}, shopApp{})
	s.p.App.ReversePort = 8471
	_, err := s.Reset(t.Context(), s.p, api.Session{Storefront: "http://127.0.0.1:1"}) // The app never dials.
	require.NoError(t, err)
	require.NoError(t, s.closeTunnel(t.Context()))
	_, err = s.device.Run(t.Context(), "pidof "+shopPackage)
	assert.Error(t, err)
	assert.Zero(t, s.tunnel)
}

func TestTextThatAFieldRefusesIsAnInvalidAction(t *testing.T) {
	s := newShopper(t, phone.Spec{}, shopApp{})
	s.choice, s.options.ServerJar = driver.BuiltinName, android.Server()
	s.begin()
	g, err := action.Resolve(action.Action{Type: action.InputText, Index: new(s.index("Address")), Text: new("Zürich")}, s.view, action.Space{})
	require.NoError(t, err)
	invalid, err := s.Perform(t.Context(), g)
	require.NoError(t, err)
	assert.Contains(t, invalid, "only plain ASCII")
	s.settle()
	s.do(action.Click, "Basket")
	assert.Equal(t, "Basket", s.last())
}

func TestTheKeyboardIsFoundInTheRoundTripOfTheDump(t *testing.T) {
	s := newShopper(t, phone.Spec{}, shopApp{}).begin()
	s.do(action.Click, "Address")
	before := s.device.Stats().RoundTrips
	s.settle()
	assert.False(t, s.view.Keyboard.Empty())
	assert.EqualValues(t, 1, s.device.Stats().RoundTrips-before)
}
