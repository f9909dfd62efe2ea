package storeapp

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim/app"
)

// field edits a node's text in place. The selection is from and to, in bytes;
// when they are equal it is the cursor.
type field struct {
	node     *wire.Node
	from, to int
}

func (f *field) moveTo(cursor int) { f.from, f.to = cursor, cursor }

func (f *field) selectAll() { f.from, f.to = 0, len(f.node.Text) }

// insert replaces the selection with as much of text as there is room for.
func (f *field) insert(text string) {
	before, after := f.node.Text[:f.from], f.node.Text[f.to:]
	text = strings.ReplaceAll(text, "\n", " ") // a field has one line
	room := wire.MaxFieldLength - len(utf16.Encode([]rune(before+after)))
	for i, char := range text {
		if room -= utf16.RuneLen(char); room < 0 {
			text = text[:i]
			break
		}
	}
	f.node.Text = before + text + after
	f.moveTo(len(before) + len(text))
}

func (f *field) press(key app.KeyEvent) {
	// left and right are the selection's ends, or else one character from the cursor.
	left, right := f.from, f.to
	if left == right {
		_, behind := utf8.DecodeLastRuneInString(f.node.Text[:left])
		_, ahead := utf8.DecodeRuneInString(f.node.Text[right:])
		left, right = left-behind, right+ahead
	}
	switch key.Code {
	case app.KeyDel:
		f.from = left
		f.insert("")
	case app.KeyForwardDel:
		f.to = right
		f.insert("")
	case app.KeyLeft:
		f.moveTo(left)
	case app.KeyRight:
		f.moveTo(right)
	case app.KeyMoveHome:
		f.moveTo(0)
	case app.KeyMoveEnd:
		f.moveTo(len(f.node.Text))
	default:
		switch control := key.Meta&app.Ctrl != 0; {
		case control && key.Code == app.KeyA:
			f.selectAll()
		case !control && key.Rune >= ' ':
			f.insert(string(key.Rune))
		}
	}
}
