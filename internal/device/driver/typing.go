package driver

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cartproof/cartproof/adb"
)

// maxPiece bounds the keys of one command. They all get its starting time, and
// Android drops those that are ten seconds old when their turn comes.
const maxPiece = 100

// checkLine refuses what no driver can put in a field: a tab would move the
// focus, and a line break would submit half of the text.
func checkLine(text string) error {
	if !utf8.ValidString(text) {
		return errors.New("the text is not valid UTF-8")
	}
	for _, r := range text {
		if unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp) {
			return fmt.Errorf("the control character %+q cannot be typed; send one line of text", r)
		}
	}
	return nil
}

// HasKeys reports whether every keyboard can type a line of text.
func HasKeys(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > '~' })
}

func utf16Units(text string) int { return len(utf16.Encode([]rune(text))) }

// keystrokes collects input commands, and counts the keys that they release.
type keystrokes struct {
	commands []string
	events   int
}

func (k *keystrokes) press(key Key, times int) {
	k.events += times
	for ; times > 0; times -= maxPiece {
		k.commands = append(k.commands, "input keyevent"+strings.Repeat(fmt.Sprintf(" %d", key), min(times, maxPiece)))
	}
}

// clear deletes in both directions. The cursor may be anywhere, the End key
// stops where a line wraps, and "input" has no Ctrl+A before Android 13.
func (k *keystrokes) clear(existing string) {
	units := utf16Units(existing)
	k.press(backspace, units)
	k.press(forwardDelete, units)
}

// text types printable ASCII. "input text" reads %s as a space and has no way to
// escape it, so a literal %s is split between two commands.
func (k *keystrokes) text(text string) {
	k.events += len(text)
	for text != "" {
		piece := text[:min(len(text), maxPiece)]
		if at := strings.Index(piece, "%s"); at >= 0 {
			piece = piece[:at+1]
		}
		text = text[len(piece):]
		k.commands = append(k.commands, adb.Quote("input", "text", strings.ReplaceAll(piece, " ", "%s")))
	}
}
