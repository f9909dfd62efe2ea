package sysui

import (
	"image"
	"strings"

	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/paint"
)

// Bars returns the status bar above window and the gesture bar below it. Their
// clock stands still, so that the same screen gives the same picture.
func Bars(screen, window image.Rectangle) []app.Process {
	top := image.Rect(screen.Min.X, screen.Min.Y, screen.Max.X, window.Min.Y)
	bottom := image.Rect(screen.Min.X, window.Max.Y, screen.Max.X, screen.Max.Y)
	bar := func(id string, bounds image.Rectangle, widgets ...widget) app.Process {
		return &panel{
			id: BarsPackage + ":id/" + id, bounds: bounds,
			ground: func(c paint.Canvas) { c.Fill(bounds, black) }, widgets: func() []widget { return widgets },
		}
	}
	pill := func(id, description string, bounds image.Rectangle) widget {
		return widget{
			View:  app.View{Class: "android.view.View", ResourceID: BarsPackage + ":id/" + id, Description: description, Bounds: bounds},
			paint: func(c paint.Canvas, _ paint.Frame) { c.RoundRect(bounds, 4, white) },
		}
	}
	return []app.Process{
		bar("status_bar", top,
			label(BarsPackage+":id/clock", "12:00", image.Rect(32, top.Min.Y, 132, top.Max.Y), paint.TextStyle{Size: 26, Color: white}),
			pill("battery", "Battery 100 percent.", image.Rect(-68, -34, -32, -14).Add(top.Max))),
		bar("navigation_bar_frame", bottom,
			pill("home_handle", "", image.Rect(-100, -20, 100, -12).Add(image.Pt(bottom.Dx()/2, bottom.Max.Y)))),
	}
}

// ErrorDialog asks what to do about an app that keeps crashing or, if wait is
// not nil, that does not respond.
func ErrorDialog(screen image.Rectangle, appLabel string, closeApp, wait func()) app.Process {
	closing := choice{"android:id/aerr_close", "Close app", closeApp}
	if wait == nil {
		return dialog(screen, appLabel+" keeps stopping", closing)
	}
	return dialog(screen, appLabel+" isn't responding", closing, choice{"android:id/aerr_wait", "Wait", wait})
}

// PermissionPackage is the app that asks the user for another's permissions.
func PermissionPackage(api int) string {
	if api < 29 {
		return "com.android.packageinstaller"
	}
	return "com.android.permissioncontroller"
}

// PermissionDialog asks whether an app may have a permission. Back refuses it.
func PermissionDialog(screen image.Rectangle, asker, appLabel, permission string, answer func(granted bool)) app.Process {
	deny := func() { answer(false) }
	d := dialog(screen, "Allow "+appLabel+" to use "+strings.TrimPrefix(permission, "android.permission.")+"?",
		choice{asker + ":id/permission_allow_button", "Allow", func() { answer(true) }},
		choice{asker + ":id/permission_deny_button", "Don't allow", deny})
	d.back = deny
	return d
}

type choice struct {
	id, text string
	tap      func()
}

func dialog(screen image.Rectangle, title string, choices ...choice) *panel {
	const margin, height = 48, 96
	rows := 1 + len(choices)
	bounds := image.Rect(margin, 0, screen.Dx()-margin, rows*height+margin).Add(image.Pt(0, (screen.Dy()-rows*height-margin)/2))
	row := func(n int) image.Rectangle {
		return image.Rect(margin, 0, bounds.Dx()-margin, height).Add(bounds.Min).Add(image.Pt(0, margin/2+n*height))
	}
	widgets := []widget{label("android:id/alertTitle", title, row(0), paint.TextStyle{Size: 34, Color: ink, Lines: 2})}
	for i, c := range choices {
		widgets = append(widgets, button(c.id, c.text, row(i+1), c.tap))
	}
	return &panel{
		id: "android:id/parentPanel", bounds: bounds, widgets: func() []widget { return widgets },
		ground: func(c paint.Canvas) {
			c.Fill(screen, 0x99000000)
			c.RoundRect(bounds, 40, white)
		},
	}
}
