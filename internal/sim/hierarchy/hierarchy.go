// Package hierarchy writes accessibility trees as the XML of Android's dumpers.
package hierarchy

import (
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cartproof/cartproof/internal/sim/app"
)

const declaration = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>"

// Window is one window's tree.
type Window struct {
	Package string
	Root    *app.View
}

// Style says which dumper to write like. The zero value is the stock tool of API 34.
type Style struct {
	// Resident indents, and adds the attributes of the uiautomator2 server.
	Resident bool
	// Compressed leaves out the views that only lay others out.
	Compressed bool
	// MaxDepth, unless it is zero, leaves out the views below that depth.
	MaxDepth int
	// Clip, unless it is empty, cuts all bounds. A view wholly outside it gets [0,0][0,0].
	Clip image.Rectangle
}

// IllegalCharacter is the exception that the serializer throws for a NUL or half a surrogate pair.
type IllegalCharacter struct{ Char rune }

func (e IllegalCharacter) Error() string {
	return fmt.Sprintf("java.lang.IllegalArgumentException: Illegal character (U+%x)", e.Char)
}

type writer struct {
	Style
	out []byte
	pkg string
	err error
}

// Append adds the document to out.
func Append(out []byte, style Style, windows ...Window) ([]byte, error) {
	w := &writer{Style: style, out: out}
	w.text(declaration)
	w.newline(0)
	if len(windows) == 0 {
		return append(w.out, `<hierarchy rotation="0" />`...), nil
	}
	w.text(`<hierarchy rotation="0">`)
	for _, window := range windows {
		w.pkg = window.Package
		w.node(window.Root, 0, 1)
	}
	w.newline(0)
	w.text("</hierarchy>")
	return w.out, w.err
}

func (w *writer) text(s string) { w.out = append(w.out, s...) }

func (w *writer) number(n int) { w.out = strconv.AppendInt(w.out, int64(n), 10) }

func (w *writer) newline(depth int) {
	if w.Resident {
		w.text("\r\n")
		for range depth {
			w.text("  ")
		}
	}
}

func (w *writer) node(v *app.View, index, depth int) {
	w.newline(depth)
	w.text("<node")
	if isNAF(v) && !w.Resident {
		w.text(` NAF="true"`)
	}
	w.attributes(v, index)
	children := v.Children
	if w.Compressed {
		children = important(nil, children)
	}
	if len(children) == 0 || depth == w.MaxDepth {
		w.text(" />")
		return
	}
	w.text(">")
	for i, child := range children {
		if !w.Compressed {
			i = max(i, child.Index)
		}
		w.node(child, i, depth+1)
	}
	w.newline(depth)
	w.text("</node>")
}

func (w *writer) attributes(v *app.View, index int) {
	w.text(` index="`)
	w.number(index)
	w.attribute(`" text="`, v.Text)
	w.attribute(`" resource-id="`, v.ResourceID)
	w.attribute(`" class="`, v.Class)
	w.attribute(`" package="`, w.pkg)
	w.attribute(`" content-desc="`, v.Description)
	w.flag(`" checkable="`, v.Checkable)
	w.flag(`" checked="`, v.Checked)
	w.flag(`" clickable="`, v.Clickable)
	w.flag(`" enabled="`, !v.Disabled)
	w.flag(`" focusable="`, v.Focusable)
	w.flag(`" focused="`, v.Focused)
	w.flag(`" scrollable="`, v.Scrollable)
	w.flag(`" long-clickable="`, v.LongClickable)
	w.flag(`" password="`, v.Password)
	w.flag(`" selected="`, v.Selected)
	if w.Resident {
		w.text(`" visible-to-user="true`)
	}
	bounds := v.Bounds
	if !w.Clip.Empty() {
		bounds = bounds.Intersect(w.Clip)
	}
	for i, edge := range [...]int{bounds.Min.X, bounds.Min.Y, bounds.Max.X, bounds.Max.Y} {
		w.text([...]string{`" bounds="[`, ",", "][", ","}[i])
		w.number(edge)
	}
	w.text("]")
	if w.Resident {
		w.text(`" drawing-order="`)
		w.number(index)
		w.attribute(`" hint="`, v.Hint)
		w.text(`" display-id="0`)
	}
	w.text(`"`)
}

func (w *writer) flag(start string, on bool) {
	w.out = strconv.AppendBool(append(w.out, start...), on)
}

func (w *writer) attribute(start, value string) {
	w.text(start)
	for i, char := range value {
		switch {
		case char == '&':
			w.text("&amp;")
		case char == '<':
			w.text("&lt;")
		case char == '>':
			w.text("&gt;")
		case char == '"':
			w.text("&quot;")
		case ' ' <= char && char < 0x7f:
			w.out = append(w.out, byte(char))
		case char == 0:
			w.err = IllegalCharacter{}
		case char == utf8.RuneError && !strings.HasPrefix(value[i:], string(utf8.RuneError)):
			// Broken UTF-8 is what a Go string has in place of a lone surrogate.
			w.err = IllegalCharacter{0xd83d}
		case char == '\t', char == '\n', char == '\r', char > 0xffff:
			w.text("&#")
			w.number(int(char))
			w.text(";")
		case char < 0xa0 && char != 0x85, char >= 0xfffe:
			w.text(".")
		default:
			w.out = utf8.AppendRune(w.out, char)
		}
	}
}

// isNAF reports whether a view is "not accessibility friendly": clickable, with no words on it.
func isNAF(v *app.View) bool { return v.Clickable && !v.Disabled && !hasWords(v) }

func hasWords(v *app.View) bool {
	return v.Text != "" || v.Description != "" || slices.ContainsFunc(v.Children, hasWords)
}

// important appends the views that accessibility cares for, looking through the others.
func important(found, views []*app.View) []*app.View {
	for _, v := range views {
		if v.Text != "" || v.Description != "" || v.Clickable || v.LongClickable || v.Focusable || v.Checkable || v.Scrollable {
			found = append(found, v)
		} else {
			found = important(found, v.Children)
		}
	}
	return found
}
