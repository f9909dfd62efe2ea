package tools

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/phone"
	"github.com/cartproof/cartproof/internal/sim/shell"
)

const defaultSwipe = 300 * time.Millisecond

// input exits 0 whether or not anything received the events. A swipe's time is
// simulated, so the command does not wait for it.
func (t *tools) input(p *shell.Process) int {
	w := newWords(p)
	if w.verb == "touchscreen" || w.verb == "keyboard" {
		w.verb = w.next()
	}
	switch w.verb {
	case "tap", "swipe", "draganddrop":
		return t.stroke(w)
	case "motionevent":
		action := slices.Index([]string{"DOWN", "UP", "MOVE", "CANCEL"}, strings.ToUpper(w.next()))
		at, ok := w.point()
		if action < 0 || !ok {
			return w.invalid()
		}
		t.phone.Touch(app.TouchEvent{Action: app.TouchAction(action), X: at.X, Y: at.Y})
		return 0
	case "keyevent":
		return t.keys(w)
	case "keycombination":
		if t.phone.API() >= 33 {
			return t.keys(w)
		}
	case "text":
		if len(w.rest) == 0 {
			return w.invalid()
		}
		events, ok := phone.Typing(strings.ReplaceAll(w.next(), "%s", " "))
		if !ok {
			return w.throw("java.lang.NullPointerException: Attempt to get length of null array")
		}
		t.phone.Keys(events...)
		return 0
	}
	return w.unknownCommand()
}

func (w *words) invalid() int { return w.illegal("Invalid arguments for command: %s", w.verb) }

func (w *words) point() (phone.Point, bool) {
	x, errX := strconv.ParseFloat(w.next(), 32)
	y, errY := strconv.ParseFloat(w.next(), 32)
	return phone.Point{X: x, Y: y}, errX == nil && errY == nil && !math.IsNaN(x+y) && !math.IsInf(x+y, 0)
}

func (t *tools) stroke(w *words) int {
	from, ok := w.point()
	if !ok {
		return w.invalid()
	}
	if w.verb == "tap" {
		t.phone.Touch(phone.Stroke(0, from)...)
		return 0
	}
	to, ok := w.point()
	duration := defaultSwipe
	if text := w.next(); text != "" {
		millis, err := strconv.ParseInt(text, 10, 32)
		if ok = ok && err == nil; millis >= 0 {
			duration = time.Duration(millis) * time.Millisecond
		}
	}
	if !ok {
		return w.invalid()
	}
	t.phone.Touch(phone.Stroke(duration, from, to)...)
	return 0
}

func (t *tools) keys(w *words) int {
	option := w.option()
	if option != "" && option != "--longpress" {
		return w.unknownOption(option)
	}
	if len(w.rest) == 0 {
		return w.invalid()
	}
	var codes []app.KeyCode
	var events []app.KeyEvent
	for _, word := range w.rest {
		code := phone.ParseKey(word)
		press := phone.Press(code, 0)
		if option != "" {
			repeat := press[0]
			repeat.Repeat = 1
			press = slices.Insert(press, 1, repeat)
		}
		codes, events = append(codes, code), append(events, press...)
	}
	if w.verb == "keycombination" {
		events = phone.Chord(codes...)
	}
	t.phone.Keys(events...)
	return 0
}
