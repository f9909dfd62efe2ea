package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/cartproof/cartproof/internal/eval"
)

// maxMixed bounds the labels that a group names, as each episode may bring new ones.
const maxMixed = 32

// labelMix finds the labels, such as a checkpoint, in which a group's episodes differ.
type labelMix struct {
	// first has the first episode's labels, and other one more value of each that differs.
	first, other map[string]string
}

func (m *labelMix) add(labels map[string]string) {
	if m.other == nil {
		m.first, m.other = labels, map[string]string{}
	}
	for _, among := range []map[string]string{m.first, labels} {
		for _, name := range slices.Sorted(maps.Keys(among)) {
			_, known := m.other[name]
			if !known && labels[name] != m.first[name] && !eval.IsBookkeeping(name) && len(m.other) < maxMixed {
				m.other[name] = labels[name]
			}
		}
	}
}

func (m *labelMix) cautions() (cautions []string) {
	for _, name := range slices.Sorted(maps.Keys(m.other)) {
		cautions = append(cautions, fmt.Sprintf("These episodes differ in the label %q (such as %q and %q), and are averaged over it. To report them apart, name it in --by.",
			name, cmp.Or(m.first[name], "none"), cmp.Or(m.other[name], "none")))
	}
	return cautions
}
