package doctor

import (
	"fmt"
	"maps"
	"slices"

	"github.com/cartproof/cartproof/hybrid"
)

const (
	// rowsShown bounds each mirror; rows that differ come first.
	rowsShown = 10
	// A longer row goes on in the next line.
	columnWidth = 56
	linesPerRow = 4
)

// pair is a row, as one witness or both hold it.
type pair struct{ backend, mark, device string }

// sideBySide lays out every mirror, with = for a row that both hold, and < or >
// for one that only the backend or the device does.
func sideBySide(w hybrid.Witnesses) []string {
	lines := pair{"backend", " ", "device"}.lines()
	for _, name := range slices.Sorted(maps.Keys(w.Backend.Tables)) {
		backend, device := w.Backend.Tables[name], w.Device.Tables[name]
		compare := "equal"
		if slices.Contains(w.Subsets, name) {
			compare = "subset"
		}
		lines = append(lines, fmt.Sprintf("%s (%s): %d and %d", name, compare, len(backend), len(device)))
		pairs := match(backend, device)
		for _, p := range pairs[:min(len(pairs), rowsShown)] {
			lines = append(lines, p.lines()...)
		}
		if len(pairs) > rowsShown {
			lines = append(lines, fmt.Sprintf("  and %d more", len(pairs)-rowsShown))
		}
	}
	return lines
}

func match(backend, device []hybrid.Row) (pairs []pair) {
	shared, onlyDevice, onlyBackend := hybrid.Difference(device, backend)
	for _, row := range onlyDevice {
		pairs = append(pairs, pair{"", ">", row.String()})
	}
	for _, row := range onlyBackend {
		pairs = append(pairs, pair{row.String(), "<", ""})
	}
	for _, row := range shared {
		pairs = append(pairs, pair{row.String(), "=", row.String()})
	}
	return pairs
}

func (p pair) lines() (lines []string) {
	for mark := p.mark; len(lines) < linesPerRow && p.backend+p.device != ""; mark = " " {
		var left, right string
		left, p.backend = cut(p.backend)
		right, p.device = cut(p.device)
		lines = append(lines, fmt.Sprintf("  %-*s %s %s", columnWidth, left, mark, right))
	}
	if p.backend+p.device != "" {
		lines = append(lines, "  ...")
	}
	return lines
}

func cut(text string) (head, rest string) {
	head = fmt.Sprintf("%.*s", columnWidth, text)
	return head, text[len(head):]
}
