package sysui

import (
	"image"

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
			paint: func(c paint.Canvas, _ *image.RGBA) { c.RoundRect(bounds, 4, white) },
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
	const margin, height = 48, 96
	title, rows := appLabel+" keeps stopping", 2
	if wait != nil {
		title, rows = appLabel+" isn't responding", 3
	}
	bounds := image.Rect(margin, 0, screen.Dx()-margin, rows*height+margin).Add(image.Pt(0, (screen.Dy()-rows*height-margin)/2))
	row := func(n int) image.Rectangle {
		return image.Rect(margin, 0, bounds.Dx()-margin, height).Add(bounds.Min).Add(image.Pt(0, margin/2+n*height))
	}
	widgets := []widget{
		label("android:id/alertTitle", title, row(0), paint.TextStyle{Size: 34, Color: ink, Lines: 2}),
		button("android:id/aerr_close", "Close app", row(1), closeApp),
		button("android:id/aerr_wait", "Wait", row(2), wait),
	}[:rows]
	return &panel{
		id: "android:id/parentPanel", bounds: bounds, widgets: func() []widget { return widgets },
		ground: func(c paint.Canvas) {
			c.Fill(screen, 0x99000000)
			c.RoundRect(bounds, 40, white)
		},
	}
}
