package phone

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/sim/hierarchy"
	"github.com/cartproof/cartproof/internal/sim/paint"
	"github.com/cartproof/cartproof/internal/sim/sysui"
)

// ErrNullRoot says that the active window has no tree now.
var ErrNullRoot = errors.New("null root node")

// ErrAutomationTaken is the exception that a second UiAutomation client gets.
var ErrAutomationTaken = errors.New("java.lang.IllegalStateException: UiAutomationService " + //nolint:staticcheck // Android's words
	"android.accessibilityservice.IAccessibilityServiceClient$Stub$Proxy@5deffd5already registered!")

// ConnectAutomation takes the only UiAutomation connection, until release is called.
func (p *Phone) ConnectAutomation() (release func(), err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.automated || p.Failures.Fires(failures.DumpTaken) {
		return nil, ErrAutomationTaken
	}
	p.automated = true
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.automated = false
	}, nil
}

// AwaitIdle waits until the app in front stops working, but no longer than limit.
func (p *Phone) AwaitIdle(ctx context.Context, limit time.Duration) {
	front, _ := p.top()
	var idle <-chan struct{}
	err := front.call(ctx, func() error {
		if front.idle == nil && front.working() {
			front.idle = make(chan struct{})
		}
		idle = front.idle
		return nil
	})
	if err == nil && idle != nil {
		select {
		case <-idle:
		case <-time.After(limit):
		case <-front.responsive.Done():
		case <-ctx.Done():
		}
	}
}

// ActiveWindow returns the tree of the dialog, or else of the app in front.
func (p *Phone) ActiveWindow(ctx context.Context) (hierarchy.Window, error) {
	front, dialog := p.top()
	if dialog != nil {
		root, err := dialog.ui.Tree()
		return hierarchy.Window{Package: cmp.Or(dialog.owner, sysui.DialogPackage), Root: root}, err
	}
	if p.hasOrphan() {
		return hierarchy.Window{}, ErrNullRoot
	}
	active := hierarchy.Window{Package: front.inst.pkg.Package}
	err := front.call(ctx, func() (err error) {
		active.Root, err = front.app.Tree()
		return err
	})
	if err != nil || active.Root == nil {
		return hierarchy.Window{}, ErrNullRoot
	}
	return active, nil
}

// Bars returns the trees of the status bar and the gesture bar.
func (p *Phone) Bars() []hierarchy.Window {
	var windows []hierarchy.Window
	for _, bar := range p.bars {
		root, _ := bar.Tree() // the system's own windows never fail
		windows = append(windows, hierarchy.Window{Package: sysui.BarsPackage, Root: root})
	}
	return windows
}

// dump is the latest one, kept because a settling bridge asks for the same screen again.
type dump struct {
	active   hierarchy.Window
	style    hierarchy.Style
	withBars bool
	xml      []byte
}

// Dump returns the active window's XML, which the caller must not change.
func (p *Phone) Dump(ctx context.Context, style hierarchy.Style, withBars bool) ([]byte, error) {
	active, err := p.ActiveWindow(ctx)
	if err != nil || p.Failures.Fires(failures.DumpNullRoot) {
		return nil, ErrNullRoot
	}
	p.mu.Lock()
	last := p.lastDump
	p.mu.Unlock()
	if last.xml != nil && p.Failures.Fires(failures.DumpStale) {
		active = last.active
	}
	if p.Failures.Fires(failures.MisleadingLabels) {
		active = withLabels(active, "Killed", "ERROR: could not get idle state.", "UI hierchary dumped to: /dev/tty")
	}
	if p.Failures.Fires(failures.IllegalLabel) {
		active = withLabels(active, "\U0001F600", "\x00")
	}
	if last.active == active && last.style == style && last.withBars == withBars {
		return last.xml, nil
	}
	windows := []hierarchy.Window{active}
	if withBars {
		windows = append(p.Bars(), active)
	}
	xml, err := hierarchy.Append(make([]byte, 0, len(last.xml)+len(last.xml)/8), style, windows...)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lastDump = dump{active, style, withBars, xml}
	return xml, nil
}

// withLabels adds labels after everything else, so that no element's index moves.
func withLabels(w hierarchy.Window, texts ...string) hierarchy.Window {
	root := *w.Root
	root.Children = slices.Clone(root.Children)
	for _, text := range texts {
		bounds := image.Rect(0, -2, 2, 0).Add(image.Pt(root.Bounds.Min.X, root.Bounds.Max.Y))
		root.Children = append(root.Children, &app.View{Class: "android.widget.TextView", Text: text, Bounds: bounds})
	}
	return hierarchy.Window{Package: w.Package, Root: &root}
}

// Screenshot paints the screen and shows it to use, which must not keep it.
// An app that gives no answer is a white window.
func (p *Phone) Screenshot(ctx context.Context, use func(paint.Frame)) {
	p.ScreenshotAt(ctx, p.Screen().Size(), use)
}

// ScreenshotAt is Screenshot, drawn at any size.
func (p *Phone) ScreenshotAt(ctx context.Context, size image.Point, use func(paint.Frame)) {
	screen := p.Screen()
	frame := paint.NewFrame(size, screen)
	defer frame.Release()
	canvas := paint.NewCanvas(frame, nil)
	front, dialog := p.top()
	whiten := func() { canvas.Fill(screen, 0xFFFFFFFF) }
	whiten()
	if front.call(ctx, func() error { return front.app.Draw(frame) }) != nil {
		whiten()
	}
	if p.hasOrphan() {
		canvas.Fill(screen, 0xFF000000)
	}
	for _, overlay := range p.overlays() {
		canvas.Fill(overlay, 0xFFD0D0D0)
	}
	windows := p.bars
	if dialog != nil {
		windows = append(slices.Clone(windows), dialog.ui)
	}
	for _, window := range windows {
		_ = window.Draw(frame) // the system's own windows never fail
	}
	use(frame)
}
