package phone

import (
	"image"
	"slices"
	"time"

	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/sim/panics"
)

const (
	// homeSwipe is how far a finger must rise from the gesture bar to go home.
	homeSwipe = 96
	// A swipe has a move for each frame, up to maxMoves.
	frame    = 16 * time.Millisecond
	maxMoves = 16
)

// Point is a place on the screen, in pixels.
type Point struct{ X, Y float64 }

// gesture is where the finger's events go until it lifts.
type gesture struct {
	process *process
	dialog  *dialog
	fromBar bool
}

// Stroke returns the events of a finger that goes down at the first point, passes
// the others at an even pace and lifts. One point is a tap or a long press.
func Stroke(duration time.Duration, path ...Point) []app.TouchEvent {
	last := len(path) - 1
	events := []app.TouchEvent{{Action: app.Down, X: path[0].X, Y: path[0].Y}}
	for leg := range last {
		from, to := path[leg], path[leg+1]
		moves := max(1, min(maxMoves, int(duration/frame))/last)
		for i := 1; i <= moves; i++ {
			part := float64(i) / float64(moves)
			events = append(events, app.TouchEvent{
				Action: app.Move, X: from.X + (to.X-from.X)*part, Y: from.Y + (to.Y-from.Y)*part,
				Elapsed: time.Duration(float64(duration) * (float64(leg) + part) / float64(last)),
			})
		}
	}
	return append(events, app.TouchEvent{Action: app.Up, X: path[last].X, Y: path[last].Y, Elapsed: duration})
}

// Touch injects a finger's events. Like Android's, they arrive after it returns.
func (p *Phone) Touch(events ...app.TouchEvent) {
	for _, event := range events {
		if event.Action == app.Up {
			p.touches.Add(1)
		}
	}
	p.inject(func() {
		for _, event := range events {
			p.routeTouch(event)
		}
	})
}

// Keys injects key events, which arrive after it returns.
func (p *Phone) Keys(events ...app.KeyEvent) {
	for _, event := range events {
		if event.Up && event.Code.Modifier() == 0 && event.Code != app.KeyDel && event.Code != app.KeyForwardDel {
			p.keys.Add(1)
		}
	}
	p.inject(func() {
		for _, event := range events {
			p.routeKey(event)
		}
	})
}

// Injected counts the touches, and the keys other than modifiers and deletions,
// that have been injected since the boot, whether or not they landed.
func (p *Phone) Injected() (touches, keys int) { return int(p.touches.Load()), int(p.keys.Load()) }

func (p *Phone) inject(route func()) {
	if p.Failures.Fires(failures.LostInput) {
		return
	}
	due := time.Now().Add(p.Failures.Delays().Input)
	// Android's input command waits until its events have gone to a window. However
	// late they are handled, they cannot reach a process that comes to the front afterwards.
	front, _ := p.top()
	p.inputs.post(func() {
		defer panics.Recover(front.crash) // Otherwise the input would be lost with no sign.
		if app.Sleep(front.ctx, time.Until(due)) != nil {
			return
		}
		if now, _ := p.top(); now == front {
			route()
			p.routed.Add(1)
		}
	})
}

func (p *Phone) routeTouch(event app.TouchEvent) {
	at := image.Pt(int(event.X), int(event.Y))
	if event.Action == app.Down {
		front, dialog := p.top()
		switch overlays := p.overlays(); {
		case event.X < 0 || !at.In(p.Window()):
			p.gesture = gesture{fromBar: at.In(p.Screen()) && at.Y >= p.Window().Max.Y}
		case slices.ContainsFunc(overlays[:], at.In):
			p.gesture = gesture{}
		case dialog != nil:
			p.gesture = gesture{dialog: dialog}
		default:
			p.gesture = gesture{process: front}
		}
	}
	switch g := p.gesture; {
	case g.process != nil:
		g.process.post(func() error { return g.process.app.Touch(event) })
	case g.dialog != nil:
		_ = g.dialog.ui.Touch(event) // the system's own windows never fail
	case g.fromBar && event.Action == app.Up && at.Y < p.Window().Max.Y-homeSwipe:
		p.goHome()
	}
	if event.Action == app.Up || event.Action == app.Cancel {
		p.gesture = gesture{}
	}
}

func (p *Phone) routeKey(event app.KeyEvent) {
	if isSystemKey(event.Code) {
		if event.Code == app.KeyHome && event.Up {
			p.goHome()
		}
		return
	}
	front, dialog := p.top()
	if dialog != nil {
		_ = dialog.ui.Key(event) // the system's own windows never fail
		return
	}
	if event.Code == app.KeyBack && !p.Keyboard().Empty() {
		if event.Up {
			p.hideKeyboard()
		}
		return
	}
	front.post(func() error { return front.app.Key(event) })
	const keyV = app.KeyA + 'v' - 'a'
	if !event.Up && (event.Code == app.KeyPaste || event.Code == keyV && event.Meta&app.Ctrl != 0) {
		text := p.Clipboard()
		front.edit(func(editor app.Editor) error { return editor.Paste(text) })
	}
}

func (pr *process) edit(change func(app.Editor) error) {
	pr.post(func() error {
		if editor, ok := pr.app.(app.Editor); ok {
			return change(editor)
		}
		return nil
	})
}

// SetText replaces the text of a field of the front app's latest tree, as accessibility can.
func (p *Phone) SetText(field *app.View, text string) {
	front, _ := p.top()
	front.edit(func(editor app.Editor) error { return editor.SetText(field, text) })
}
