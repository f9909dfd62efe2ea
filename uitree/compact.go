package uitree

import (
	"slices"
	"strconv"
	"strings"
)

// maxIndent keeps the text's size linear in the number of elements.
const maxIndent = 4

// Compact writes elements for a prompt, one a line:
//
//	[0] input "Search" focused
//	[1] scroll
//	 [2] button #row
//	  [3] "Blue kettle" ("Kettle, 4 stars")
//
// After the index come the role (input, check, button or scroll; none for a
// label), the text, the description or hint in brackets where it differs, the id
// where there is no other label, and the state. An element is indented under
// the control that holds it, and not under one that it floats over.
//
// All that comes from the app is quoted, with line breaks and invisible
// characters escaped, so an app can forge neither a line nor a state.
func Compact(elements []Element) string {
	text := make([]byte, 0, 40*len(elements))
	holders := make([]*Element, 0, maxIndent)
	for i := range elements {
		e := &elements[i]
		for len(holders) > 0 && !holders[len(holders)-1].holds(e) {
			holders = holders[:len(holders)-1]
		}
		if i > 0 {
			text = append(text, '\n')
		}
		for range holders {
			text = append(text, ' ')
		}
		text = append(strconv.AppendInt(append(text, '['), int64(e.Index), 10), ']')
		role := e.role()
		text = e.appendState(e.appendLabels(append(text, role...)))
		if role != "" && len(holders) < maxIndent {
			holders = append(holders, e)
		}
	}
	return string(text)
}

func (e *Element) holds(later *Element) bool {
	return e.Bounds.Intersect(later.Bounds) == later.Bounds && (e.end == 0 || later.Index < e.end)
}

func (e *Element) role() string {
	switch {
	case e.Editable:
		return " input"
	case e.Checkable:
		return " check"
	case e.Scrollable:
		return " scroll"
	case e.Clickable || e.LongClickable:
		return " button"
	}
	return ""
}

func (e *Element) appendLabels(line []byte) []byte {
	labels := [...]string{e.Text, e.Description, e.Hint}
	written := 0
	for i, label := range labels {
		if label == "" || slices.Contains(labels[:i], label) {
			continue
		}
		// In a field, only what it holds stands without brackets.
		if i == 0 || (written == 0 && !e.Editable) {
			line = appendQuoted(append(line, ' '), label)
		} else {
			line = append(appendQuoted(append(line, " ("...), label), ')')
		}
		written++
	}
	switch id := e.ID(); {
	case written > 0 || id == "":
		return line
	case strings.IndexFunc(id, isOutsideWord) < 0:
		return append(append(line, " #"...), id...)
	default:
		return appendQuoted(append(line, " #"...), id)
	}
}

func (e *Element) appendState(line []byte) []byte {
	for _, state := range [...]struct {
		holds bool
		word  string
	}{
		{e.Scrollable && strings.HasSuffix(e.Class, ".HorizontalScrollView"), " sideways"},
		{e.Checked, " checked"},
		{e.Selected, " selected"},
		{e.Focused && e.Editable, " focused"},
		{e.Password, " password"},
		{e.Disabled, " disabled"},
	} {
		if state.holds {
			line = append(line, state.word...)
		}
	}
	return line
}

func appendQuoted(line []byte, text string) []byte {
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			return strconv.AppendQuoteToGraphic(line, text)
		}
	}
	// Most labels are plain, and strconv is many times slower.
	return append(append(append(line, '"'), text...), '"')
}

func isOutsideWord(r rune) bool {
	return r != '_' && r != '-' && r != '.' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
}
