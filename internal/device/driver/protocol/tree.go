package protocol

import (
	"fmt"
	"image"
	"strings"
	"unicode/utf8"

	"github.com/cartproof/cartproof/uitree"
)

// Flags are a node's states, from the lowest bit in the order of the arguments of [FlagsOf].
type Flags int

// FlagsOf packs a node's states.
func FlagsOf(clickable, longClickable, checkable, checked, enabled, focusable, focused, scrollable, password, selected bool) (flags Flags) {
	for bit, on := range [...]bool{clickable, longClickable, checkable, checked, enabled, focusable, focused, scrollable, password, selected} {
		if on {
			flags |= 1 << bit
		}
	}
	return flags
}

// Texts are a node's text, description, hint, resource id, class and package.
type Texts [6]string

// TreeWriter encodes a tree. The zero value is ready to use.
//
// A tree is its nodes in document order. Each is its depth, from 1, its flags, its bounds as
// left, top, right and bottom, and a number with a bit for each of its [Texts] that differs from
// the node's before. Those texts follow. Nodes that the user cannot see are left out.
type TreeWriter struct {
	Encoded []byte
	last    Texts
}

// Add appends a node, whose bounds are clipped to the screen.
func (w *TreeWriter) Add(depth int, flags Flags, bounds image.Rectangle, texts Texts) {
	changed := 0
	for i := range texts {
		if texts[i] != w.last[i] {
			changed |= 1 << i
		}
	}
	w.Encoded = appendNumbers(w.Encoded, depth, int(flags), bounds.Min.X, bounds.Min.Y, bounds.Max.X, bounds.Max.Y, changed)
	for i, text := range texts {
		if changed&(1<<i) != 0 {
			w.Encoded = appendText(w.Encoded, text)
		}
	}
	w.last = texts
}

// ParseTree decodes a tree, within the limits of package uitree, whose errors it returns.
func ParseTree(data []byte, rotation int) (*uitree.Tree, error) {
	count, err := countNodes(data)
	if err != nil {
		return nil, err
	}
	// Every text is a part of one copy, and every node and list of children a part of one array.
	f, all := fields{data: data}, string(data)
	nodes, children := make([]uitree.Node, count), make([]int32, count)
	path := make([]int, 0, 32)
	var texts Texts
	for i := range nodes {
		n := &nodes[i]
		n.Depth, n.Visible = f.number(), true
		flags := f.number()
		for bit, state := range [...]*bool{
			&n.Clickable, &n.LongClickable, &n.Checkable, &n.Checked, &n.Enabled,
			&n.Focusable, &n.Focused, &n.Scrollable, &n.Password, &n.Selected,
		} {
			*state = flags&(1<<bit) != 0
		}
		n.Bounds = uitree.Rect{Left: f.number(), Top: f.number(), Right: f.number(), Bottom: f.number()}
		for t, changed := 0, f.number(); t < len(texts); t++ {
			if changed&(1<<t) != 0 {
				size := len(f.bytes())
				texts[t] = asDumped(all[f.at-size : f.at])
			}
		}
		n.Text, n.Description, n.Hint, n.ResourceID, n.Class, n.Package = texts[0], texts[1], texts[2], texts[3], texts[4], texts[5]
		if path = append(path[:n.Depth-1], i); n.Depth > 1 {
			n.Parent = &nodes[path[n.Depth-2]]
			children[path[n.Depth-2]]++
		}
	}
	lists := make([]*uitree.Node, count)
	for i := range nodes {
		n := &nodes[i]
		if size := children[i]; size > 0 {
			n.Children, lists = lists[:0:size], lists[size:]
		}
		if n.Parent != nil {
			n.Parent.Children = append(n.Parent.Children, n)
		}
	}
	return &uitree.Tree{Rotation: rotation, Roots: append(lists[:0], &nodes[0])}, nil
}

// countNodes checks that data is one whole tree.
func countNodes(data []byte) (count int, err error) {
	if len(data) == 0 {
		return 0, fmt.Errorf("%w: it is empty", uitree.ErrNoTree)
	}
	for f, last := (fields{data: data}), 0; f.at < len(data); count++ {
		depth := f.number()
		for range 5 {
			f.number()
		}
		for t, changed := 0, f.number(); t < len(Texts{}); t++ {
			if changed&(1<<t) != 0 {
				f.bytes()
			}
		}
		switch {
		case f.broken || depth < 1 || depth > last+1 || (depth == 1 && count > 0):
			return 0, fmt.Errorf("%w: at node %d", uitree.ErrMalformed, count)
		case depth > uitree.MaxDepth || count == uitree.MaxNodes || len(data) > uitree.MaxSize:
			return 0, fmt.Errorf("%w: it is over %d levels, %d nodes or %d MB", uitree.ErrTooLarge, uitree.MaxDepth, uitree.MaxNodes, uitree.MaxSize>>20)
		}
		last = depth
	}
	return count, nil
}

// asDumped puts a dot for each character that XML cannot hold, as Android's dumper does,
// so that an agent reads the same text through every driver.
func asDumped(text string) string {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return strings.Map(dumpedRune, strings.ToValidUTF8(text, string(utf8.RuneError)))
		}
	}
	return text
}

func dumpedRune(r rune) rune {
	switch {
	case r == '\t', r == '\n', r == '\r', r == 0x85:
		return r
	case r < ' ', 0x7f <= r && r < 0xa0, 0xfdd0 <= r && r <= 0xfddf, r == 0xfffe, r == 0xffff:
		return '.'
	}
	return r
}
