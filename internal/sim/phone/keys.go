package phone

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/internal/sim/app"
)

// keyNames holds Android's names for the key codes from 0 to 85.
const keyNames = "UNKNOWN SOFT_LEFT SOFT_RIGHT HOME BACK CALL ENDCALL 0 1 2 3 4 5 6 7 8 9 STAR POUND " +
	"DPAD_UP DPAD_DOWN DPAD_LEFT DPAD_RIGHT DPAD_CENTER VOLUME_UP VOLUME_DOWN POWER CAMERA CLEAR " +
	"A B C D E F G H I J K L M N O P Q R S T U V W X Y Z COMMA PERIOD ALT_LEFT ALT_RIGHT SHIFT_LEFT " +
	"SHIFT_RIGHT TAB SPACE SYM EXPLORER ENVELOPE ENTER DEL GRAVE MINUS EQUALS LEFT_BRACKET RIGHT_BRACKET " +
	"BACKSLASH SEMICOLON APOSTROPHE SLASH AT NUM HEADSETHOOK FOCUS PLUS MENU NOTIFICATION SEARCH MEDIA_PLAY_PAUSE"

// The characters of the virtual keyboard, by key code; \x00 is none.
const (
	plainKeys = "\x00\x00\x00\x00\x00\x00\x000123456789*#\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
		"abcdefghijklmnopqrstuvwxyz,.\x00\x00\x00\x00\t \x00\x00\x00\n\x00`-=[]\\;'/@\x00\x00\x00+"
	shiftedKeys = "\x00\x00\x00\x00\x00\x00\x00)!@#$%^&*(*#\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
		"ABCDEFGHIJKLMNOPQRSTUVWXYZ<>\x00\x00\x00\x00\t \x00\x00\x00\n\x00~_+{}|:\"?@\x00\x00\x00+"
)

const (
	keyVolumeUp   app.KeyCode = 24
	keyVolumeDown app.KeyCode = 25
	keyPower      app.KeyCode = 26
	keyAppSwitch  app.KeyCode = 187
	keySleep      app.KeyCode = 223
	keyWakeUp     app.KeyCode = 224
	lastKey       app.KeyCode = 316
)

// isSystemKey reports whether the system keeps a key from the app. Only Home does anything.
func isSystemKey(code app.KeyCode) bool {
	return slices.Contains([]app.KeyCode{app.KeyHome, keyVolumeUp, keyVolumeDown, keyPower, keyAppSwitch, keySleep, keyWakeUp}, code)
}

// ParseKey reads a number or a name, with or without "KEYCODE_". As on Android,
// anything else is the unknown key, and no error.
func ParseKey(text string) app.KeyCode {
	if n, err := strconv.Atoi(text); err == nil && n > 0 && n <= int(lastKey) {
		return app.KeyCode(n)
	}
	name := strings.TrimPrefix(text, "KEYCODE_")
	if code := slices.Index(strings.Fields(keyNames), name); code >= 0 {
		return app.KeyCode(code)
	}
	return map[string]app.KeyCode{
		"PAGE_UP": 92, "PAGE_DOWN": 93, "ESCAPE": 111, "FORWARD_DEL": app.KeyForwardDel,
		"CTRL_LEFT": app.KeyCtrlLeft, "CTRL_RIGHT": app.KeyCtrlRight, "MOVE_HOME": app.KeyMoveHome,
		"MOVE_END": app.KeyMoveEnd, "NUMPAD_ENTER": app.KeyNumpadEnter, "APP_SWITCH": keyAppSwitch,
		"SLEEP": keySleep, "WAKEUP": keyWakeUp, "PASTE": app.KeyPaste,
	}[name]
}

// Press returns the press and the release of a key.
func Press(code app.KeyCode, meta app.Meta) []app.KeyEvent {
	event, layout := app.KeyEvent{Code: code, Meta: meta}, plainKeys
	if meta&app.Shift != 0 {
		layout = shiftedKeys
	}
	if code >= 0 && int(code) < len(layout) && layout[code] >= ' ' && meta&(app.Ctrl|app.Alt) == 0 {
		event.Rune = rune(layout[code])
	}
	release := event
	release.Up = true
	return []app.KeyEvent{event, release}
}

// Chord returns the events of keys that go down in order, and up in reverse.
func Chord(codes ...app.KeyCode) []app.KeyEvent {
	events := make([]app.KeyEvent, 2*len(codes))
	var meta app.Meta
	for i, code := range codes {
		events[len(events)-1-i] = Press(code, meta)[1]
		meta |= code.Modifier()
		events[i] = Press(code, meta)[0]
	}
	return events
}

// Typing returns the events that type text, or false if the keyboard lacks one of its characters.
func Typing(text string) ([]app.KeyEvent, bool) {
	var events []app.KeyEvent
	for _, char := range text {
		plain, shifted := strings.IndexRune(plainKeys, char), strings.IndexRune(shiftedKeys, char)
		switch {
		case char == 0 || plain < 0 && shifted < 0:
			return nil, false
		case plain >= 0:
			events = append(events, Chord(app.KeyCode(plain))...)
		default:
			events = append(events, Chord(app.KeyShiftLeft, app.KeyCode(shifted))...)
		}
	}
	return events, true
}
