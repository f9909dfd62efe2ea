// Package sysui is what a simulated phone shows of its own: the system bars, the
// launcher, Settings, and the dialogs about crashes and ANRs.
package sysui

import (
	"context"
	"image"
	"math"
	"sync"

	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/paint"
)

// The packages of the system's own programs.
const (
	LauncherPackage = "com.android.launcher3"
	SettingsPackage = "com.android.settings"
	BarsPackage     = "com.android.systemui"
	DialogPackage   = "android"
)

const (
	white  = 0xFFFFFFFF
	black  = 0xFF000000
	ink    = 0xFF1F2937
	accent = 0xFF1D4ED8

	touchSlop = 16
)

// fonts is a cache of glyphs, which all phones share.
var fonts = sync.OnceValue(paint.NewFonts)

// Host is what the system's apps may ask of the phone.
type Host interface {
	// Installed lists the apps, by package name.
	Installed() []app.Manifest
	Open(pkg string)
	ForceStop(pkg string)
	ClearData(pkg string) error
	Setting(namespace, key string) (value string, found bool)
	PutSetting(namespace, key, value string)
}

// widget is a view that knows how it looks and what a tap on it does.
type widget struct {
	app.View
	paint func(paint.Canvas, paint.Frame)
	tap   func()
}

func label(id, text string, bounds image.Rectangle, style paint.TextStyle) widget {
	return widget{
		View:  app.View{Class: "android.widget.TextView", ResourceID: id, Text: text, Bounds: bounds},
		paint: func(c paint.Canvas, _ paint.Frame) { c.Text(bounds, text, style) },
	}
}

func button(id, text string, bounds image.Rectangle, tap func()) widget {
	w := label(id, text, bounds, paint.TextStyle{Size: 32, Color: accent})
	w.Class, w.tap = "android.widget.Button", tap
	return w
}

// panel is a window of widgets, laid out anew whenever it is looked at. It is an [app.Process].
type panel struct {
	id      string
	bounds  image.Rectangle
	ground  func(paint.Canvas)
	widgets func() []widget
	back    func()
	down    app.TouchEvent
}

func (p *panel) Resume(map[string]string) error { return nil }
func (p *panel) Pause() error                   { return nil }
func (p *panel) Kill()                          {}

func (p *panel) Touch(event app.TouchEvent) error {
	if event.Action == app.Down {
		p.down = event
	}
	if event.Action != app.Up || math.Hypot(event.X-p.down.X, event.Y-p.down.Y) > touchSlop {
		return nil
	}
	for _, w := range p.widgets() {
		if w.tap != nil && image.Pt(int(p.down.X), int(p.down.Y)).In(w.Bounds) {
			w.tap()
			break
		}
	}
	return nil
}

func (p *panel) Key(event app.KeyEvent) error {
	if event.Code == app.KeyBack && event.Up && p.back != nil {
		p.back()
	}
	return nil
}

func (p *panel) Tree() (*app.View, error) {
	root := &app.View{Class: "android.widget.FrameLayout", ResourceID: p.id, Bounds: p.bounds}
	for _, w := range p.widgets() {
		w.Clickable, w.Focusable = w.tap != nil, w.tap != nil
		root.Children = append(root.Children, &w.View)
	}
	return root, nil
}

func (p *panel) Draw(dst paint.Frame) error {
	canvas := paint.NewCanvas(dst, fonts())
	p.ground(canvas)
	for _, w := range p.widgets() {
		w.paint(canvas, dst)
	}
	return nil
}

// builtin is an app whose process is a panel.
type builtin struct {
	manifest app.Manifest
	start    func(app.System) *panel
}

func (b builtin) Manifest() app.Manifest { return b.manifest }

func (b builtin) Start(_ context.Context, sys app.System) (app.Process, error) {
	return b.start(sys), nil
}
