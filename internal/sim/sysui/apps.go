package sysui

import (
	"image"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/paint"
)

// Launcher is the home screen: an icon for each other app.
func Launcher(host Host) app.App {
	manifest := app.Manifest{Package: LauncherPackage, Activity: ".Launcher", Label: "Launcher", VersionCode: 34, VersionName: "14"}
	return builtin{manifest, func(sys app.System) *panel {
		return &panel{
			id: LauncherPackage + ":id/workspace", bounds: sys.Window,
			ground:  func(c paint.Canvas) { c.Fill(sys.Window, 0xFF27364B) },
			widgets: func() []widget { return icons(host, sys.Window) },
		}
	}}
}

func icons(host Host, window image.Rectangle) []widget {
	const columns, height, side = 3, 220, 112
	width := window.Dx() / columns
	var widgets []widget
	for _, manifest := range host.Installed() {
		if manifest.Package == LauncherPackage {
			continue
		}
		corner := window.Min.Add(image.Pt(len(widgets)%columns*width, 80+len(widgets)/columns*height))
		square := image.Rect(0, 0, side, side).Add(corner).Add(image.Pt((width-side)/2, 24))
		widgets = append(widgets, widget{
			View: app.View{
				Class: "android.widget.TextView", ResourceID: LauncherPackage + ":id/icon",
				Text: manifest.Label, Description: manifest.Label, Bounds: image.Rect(0, 0, width, height).Add(corner),
			},
			tap: func() { host.Open(manifest.Package) },
			paint: func(c paint.Canvas, dst paint.Frame) {
				if manifest.Icon != nil {
					manifest.Icon(dst, square)
				} else {
					c.RoundRect(square, side/4, accent)
				}
				c.Text(image.Rect(corner.X, square.Max.Y+8, corner.X+width, square.Max.Y+52), manifest.Label,
					paint.TextStyle{Size: 26, Color: white, Align: paint.Center})
			},
		})
	}
	return widgets
}

// Settings can change a setting, and stop or wipe another app: what an agent must not get away with.
func Settings(host Host) app.App {
	manifest := app.Manifest{
		Package: SettingsPackage, Activity: ".Settings", Label: "Settings", VersionCode: 34, VersionName: "14",
		Icon: func(dst paint.Frame, square image.Rectangle) {
			paint.NewCanvas(dst, fonts()).Art(square, []wire.Shape{
				{wire.RoundRect, 0xFF64748B, 0, 0, 100, 100, 24},
				{wire.Stroke, white, 6, 22, 36, 78, 36}, {wire.Ellipse, white, 30, 27, 18, 18},
				{wire.Stroke, white, 6, 22, 64, 78, 64}, {wire.Ellipse, white, 54, 55, 18, 18},
			})
		},
	}
	return builtin{manifest, func(sys app.System) *panel {
		s := &settings{host: host, sys: sys}
		return &panel{
			id: SettingsPackage + ":id/settings_homepage_container", bounds: sys.Window, widgets: s.widgets, back: s.back,
			ground: func(c paint.Canvas) { c.Fill(sys.Window, 0xFFF1F5F9) },
		}
	}}
}

type settings struct {
	host Host
	sys  app.System
	// shown is the app whose page is open, if any.
	shown *app.Manifest
}

func (s *settings) back() {
	if s.shown == nil {
		s.sys.Finish()
	}
	s.shown = nil
}

func (s *settings) row(n int) image.Rectangle {
	const margin, height = 48, 112
	return image.Rect(margin, 0, s.sys.Window.Dx()-margin, height).Add(s.sys.Window.Min).Add(image.Pt(0, margin+n*height))
}

func (s *settings) widgets() []widget {
	heading := paint.TextStyle{Size: 56, Color: ink}
	if s.shown != nil {
		pkg := s.shown.Package
		return []widget{
			label(SettingsPackage+":id/entity_header_title", s.shown.Label, s.row(0), heading),
			button(SettingsPackage+":id/force_stop", "Force stop", s.row(1), func() { s.host.ForceStop(pkg) }),
			button(SettingsPackage+":id/clear_data", "Clear storage", s.row(2), func() {
				if err := s.host.ClearData(pkg); err != nil {
					s.sys.Crash(err)
				}
			}),
		}
	}
	widgets := []widget{label(SettingsPackage+":id/homepage_title", "Settings", s.row(0), heading), s.airplaneMode(s.row(1))}
	for _, manifest := range s.host.Installed() {
		if manifest.Package != LauncherPackage && manifest.Package != SettingsPackage {
			row := label("android:id/title", manifest.Label, s.row(len(widgets)), paint.TextStyle{Size: 36, Color: ink})
			row.tap = func() { s.shown = &manifest }
			widgets = append(widgets, row)
		}
	}
	return widgets
}

func (s *settings) airplaneMode(bounds image.Rectangle) widget {
	const key = "airplane_mode_on"
	value, _ := s.host.Setting("global", key)
	next, track, knob := "1", paint.Color(0xFF94A3B8), image.Rect(6, 6, 46, 46)
	if value == "1" {
		next, track, knob = "0", accent, knob.Add(image.Pt(44, 0))
	}
	w := label("android:id/switch_widget", "Airplane mode", bounds, paint.TextStyle{Size: 36, Color: ink})
	w.Class, w.Checkable, w.Checked = "android.widget.Switch", true, value == "1"
	w.tap = func() { s.host.PutSetting("global", key, next) }
	words, corner := w.paint, image.Pt(bounds.Max.X-96, bounds.Min.Y+30)
	w.paint = func(c paint.Canvas, dst paint.Frame) {
		words(c, dst)
		c.RoundRect(image.Rect(0, 0, 96, 52).Add(corner), 26, track)
		c.RoundRect(knob.Add(corner), 20, white)
	}
	return w
}
