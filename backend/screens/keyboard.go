package screens

import "github.com/cartproof/cartproof/backend/wire"

// The drawn keyboard's measures, in units.
const (
	keyboardHeight = keyRows*keyPitch + 2*gap
	keyRows        = 5
	keyPitch       = 44
	keyWidth       = 35
	keyGap         = 4
)

// keyboard is a band whose keys type into the focused field. Its Enter key is called enter.
// It has no resource ids, so a label is all that tells its keys apart.
func (p *painter) keyboard(enter string) wire.Node {
	keys := make([]wire.Node, 0, 42)
	add := func(row, x, width int, label, types string) *wire.Node {
		keys = append(keys, wire.Node{
			Kind: wire.Button, Text: label, Types: types, Box: wire.Box{x + 7, gap + row*keyPitch, width - keyGap, keyPitch - keyGap - 2},
			Fill: p.card, Ink: p.ink, Radius: 6, Size: large + 2, Align: wire.Center,
		})
		return &keys[len(keys)-1]
	}
	for row, letters := range []string{"1234567890", "qwertyuiop", "asdfghjkl", "'zxcvbnm"} {
		indent := row / 2 * keyWidth / 2
		for i := range len(letters) {
			add(row, indent+i*keyWidth, keyWidth, letters[i:i+1], letters[i:i+1])
		}
	}
	erase := add(3, 17*keyWidth/2, 3*keyWidth/2+1, "", wire.TypesDelete)
	erase.Description, erase.Art = "Delete", shrunk(60, eraseIcon().in(p.ink))
	add(4, 0, 3*keyWidth/2, "-", "-")
	add(4, 3*keyWidth/2, 5*keyWidth, "", " ").Description = "Space"
	add(4, 13*keyWidth/2, keyWidth, ".", ".")
	done := add(4, 15*keyWidth/2, 5*keyWidth/2+1, enter, wire.TypesEnter)
	done.Fill, done.Ink, done.Size, done.Bold = p.accent, p.onAccent, regular+1, true
	return group(p.line, wire.Box{0, 0, wire.Width, keyboardHeight}, keys...)
}

func eraseIcon() icon {
	return strokes([]int64{34, 22, 90, 22, 90, 78, 34, 78, 8, 50, 34, 22}, []int64{48, 38, 72, 62}, []int64{72, 38, 48, 62})
}
