package app

import "time"

// TouchAction has the values of Android's MotionEvent actions.
type TouchAction int

// What a finger can do.
const (
	Down TouchAction = iota
	Up
	Move
	Cancel
)

// TouchEvent is one event of the only finger, in pixels of the screen. An app
// gets every event of a gesture that began in its window.
type TouchEvent struct {
	Action TouchAction
	X, Y   float64
	// Elapsed is the time since the finger went down. It is simulated: the events
	// of a long press arrive together.
	Elapsed time.Duration
}

// KeyEvent is a press or a release. A capital letter is four events, as on
// Android: Shift down, the letter down and up, Shift up.
type KeyEvent struct {
	Code KeyCode
	Up   bool
	Meta Meta
	// Rune is the printable character that the key types with Meta, or zero.
	Rune rune
	// Repeat counts the repeated presses of a key that is held.
	Repeat int
}

// Meta has the bits of Android's KeyEvent meta state.
type Meta int

// The modifiers that may be held.
const (
	Shift Meta = 0x1
	Alt   Meta = 0x2
	Ctrl  Meta = 0x1000
)

// KeyCode has the values of Android's KEYCODE constants.
type KeyCode int

// The keys that apps and the system give a meaning to. Digits follow Key0, and
// letters KeyA.
const (
	KeyHome        KeyCode = 3
	KeyBack        KeyCode = 4
	Key0           KeyCode = 7
	KeyLeft        KeyCode = 21
	KeyRight       KeyCode = 22
	KeyA           KeyCode = 29
	KeyAltLeft     KeyCode = 57
	KeyAltRight    KeyCode = 58
	KeyShiftLeft   KeyCode = 59
	KeyShiftRight  KeyCode = 60
	KeyTab         KeyCode = 61
	KeySpace       KeyCode = 62
	KeyEnter       KeyCode = 66
	KeyDel         KeyCode = 67
	KeyForwardDel  KeyCode = 112
	KeyCtrlLeft    KeyCode = 113
	KeyCtrlRight   KeyCode = 114
	KeyMoveHome    KeyCode = 122
	KeyMoveEnd     KeyCode = 123
	KeyNumpadEnter KeyCode = 160
	KeyPaste       KeyCode = 279
)

// Modifier returns the bit that the key holds, or zero for an ordinary key.
func (k KeyCode) Modifier() Meta {
	switch k {
	case KeyShiftLeft, KeyShiftRight:
		return Shift
	case KeyAltLeft, KeyAltRight:
		return Alt
	case KeyCtrlLeft, KeyCtrlRight:
		return Ctrl
	}
	return 0
}

// Editor is implemented by a Process that has text fields. Neither call is an
// input event, and both come on the main thread.
type Editor interface {
	// SetText is accessibility's ACTION_SET_TEXT on an editable view of the
	// latest Tree: it replaces the text and leaves the cursor at the end.
	SetText(field *View, text string) error
	// Paste inserts text at the cursor of the focused field, if there is one.
	// The phone calls it for the Paste key and for Ctrl+V, between the press and
	// the release, which the app gets as well.
	Paste(text string) error
}
