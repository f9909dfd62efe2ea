package sim_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/paint"
	"github.com/cartproof/cartproof/internal/sim/storeapp"
)

const (
	notesPackage = "com.example.notes"
	startNotes   = "am start -W -n " + notesPackage + "/.Main"
	startStore   = "am start -W -n " + wire.Package + "/" + wire.Activity
	inStore      = "run-as " + wire.Package + " "
	storeDB      = "databases/" + wire.Database
	dumpFile     = "/sdcard/window_dump.xml"
	dump         = "uiautomator dump >/dev/null && cat " + dumpFile
	crashLog     = "logcat -d -b crash -b events -v epoch"

	patience, often = 20 * time.Second, 2 * time.Millisecond
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// notes is an app with one text field, which writes down all that happens to it.
type notes struct {
	mu     sync.Mutex
	events []string
	text   string
	sys    app.System
}

func (n *notes) Manifest() app.Manifest {
	return app.Manifest{Package: notesPackage, Activity: ".Main", Label: "Notes", VersionCode: 7, VersionName: "0.7"}
}

func (n *notes) Start(_ context.Context, sys app.System) (app.Process, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.sys, n.text = sys, ""
	return n, nil
}

func (n *notes) note(format string, args ...any) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.events = append(n.events, fmt.Sprintf(format, args...))
	return nil
}

func (n *notes) seen() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return strings.Join(n.events, "; ")
}

func (n *notes) system() app.System {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.sys
}

func (n *notes) Resume(extras map[string]string) error {
	if extras["fail"] != "" {
		panic(extras["fail"])
	}
	return n.note("resume %v", extras)
}

func (n *notes) Pause() error { return n.note("pause") }
func (n *notes) Kill()        { _ = n.note("kill") }

func (n *notes) Touch(e app.TouchEvent) error {
	if e.Action == app.Move {
		return nil
	}
	return n.note("%s %v,%v %v", []string{"down", "up", "move", "cancel"}[e.Action], e.X, e.Y, e.Elapsed)
}

func (n *notes) Key(e app.KeyEvent) error {
	switch {
	case e.Rune != 0 && !e.Up:
		n.text += string(e.Rune)
	case e.Rune == 0 && e.Up && e.Code.Modifier() == 0:
		return n.note("key %d", e.Code)
	}
	return nil
}

func (n *notes) SetText(_ *app.View, text string) error { n.text = text; return nil }
func (n *notes) Paste(text string) error                { n.text += text; return nil }

func (n *notes) Tree() (*app.View, error) {
	return &app.View{Class: "android.widget.FrameLayout", Bounds: n.sys.Window, Children: []*app.View{{
		Class: "android.widget.EditText", ResourceID: notesPackage + ":id/note", Text: n.text, Description: "Note",
		Bounds: image.Rect(20, 100, 700, 200), Clickable: true, Focusable: true, Focused: true,
	}}}, nil
}

func (n *notes) Draw(dst paint.Frame) error {
	paint.NewCanvas(dst, nil).Fill(image.Rect(20, 100, 21, 101), 0xFF010203)
	return nil
}

// fixture is a phone with the store and notes, reached as the bridge reaches it.
type fixture struct {
	*sim.Phone
	t      testing.TB
	notes  *notes
	device *adb.Device
	shell  *adb.Shell
}

func boot(t testing.TB, change ...func(*sim.Options)) *fixture {
	f := &fixture{t: t, notes: &notes{}}
	opts := sim.Options{Apps: []app.App{storeapp.New(nil), f.notes}}
	for _, apply := range change {
		apply(&opts)
	}
	var err error
	f.Phone, err = sim.Start(context.WithoutCancel(t.Context()), opts)
	require.NoError(t, err)
	f.device = adb.Direct(f.Addr())
	f.shell = f.device.Shell()
	t.Cleanup(func() { assert.NoError(t, errors.Join(f.shell.Close(), f.device.Close(), f.Close())) })
	return f
}

func userdebug(opts *sim.Options) { opts.AllowRoot = true }

type result struct {
	out, err string
	code     int
}

func (f *fixture) try(script string) result {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), patience)
	defer cancel()
	output, err := f.shell.Run(ctx, script)
	if output.ExitCode == 0 {
		require.NoError(f.t, err, script)
	}
	return result{string(output.Stdout), string(output.Stderr), output.ExitCode}
}

// run wants exit code 0, and returns standard output.
func (f *fixture) run(script string) string {
	f.t.Helper()
	r := f.try(script)
	require.Zero(f.t, r.code, "%s: %s", script, r.err)
	return r.out
}

// await repeats a script until it prints want.
func (f *fixture) await(script, want string) {
	f.t.Helper()
	var out string
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		if out = f.try(script).out; strings.Contains(out, want) {
			return
		}
	}
	require.Contains(f.t, out, want, script)
}

func (f *fixture) awaitFocus(title string) {
	f.t.Helper()
	f.await("dumpsys window | grep mCurrentFocus", " u0 "+title)
}

func (f *fixture) awaitEvents(want string) {
	f.t.Helper()
	require.EventuallyWithT(f.t, func(c *assert.CollectT) { assert.Contains(c, f.notes.seen(), want) }, patience, often)
}

// tap taps the middle of the view that has the text, once there is one.
func (f *fixture) tap(text string) {
	f.t.Helper()
	label := `text="` + text + `"`
	f.await(dump, label)
	_, rest, _ := strings.Cut(f.run("cat "+dumpFile), label)
	_, rest, _ = strings.Cut(rest, `bounds="`)
	var left, top, right, bottom int
	_, err := fmt.Sscanf(rest, "[%d,%d][%d,%d]", &left, &top, &right, &bottom)
	require.NoError(f.t, err)
	f.run(fmt.Sprintf("input tap %d %d", (left+right)/2, (top+bottom)/2))
}
