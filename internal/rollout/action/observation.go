package action

import (
	"fmt"

	"github.com/cartproof/cartproof/uitree"
)

// Mode says how the screen is shown.
type Mode string

// The modes.
const (
	DOM  Mode = "dom"  // elements, and the same as text
	CUA  Mode = "cua"  // a screenshot
	Both Mode = "both" // all three
)

// ParseMode reads a mode; the default is DOM.
func ParseMode(name string) (Mode, error) {
	switch mode := Mode(name); mode {
	case "":
		return DOM, nil
	case DOM, CUA, Both:
		return mode, nil
	default:
		return "", fmt.Errorf("unknown mode %.40q; use dom, cua or both", name)
	}
}

// HasScreenshot reports whether observations in this mode carry a picture.
func (m Mode) HasScreenshot() bool { return m == CUA || m == Both }

// Observation is what an agent is shown: only what a person with the phone would
// have, and never a task's spec, id or seed, or any verdict.
type Observation struct {
	Instruction string `json:"instruction"`
	// Turn counts the turns used so far.
	Turn     int `json:"turn"`
	MaxTurns int `json:"max_turns"`
	// Screen and the elements' bounds are in the episode's coordinate space.
	Screen Size `json:"screen"`
	// Message explains an invalid action, or answers a question or a request for confirmation.
	Message  string           `json:"message"`
	Elements []uitree.Element `json:"elements,omitzero"`
	Text     string           `json:"text,omitempty"`
	// Screenshot is an image file.
	Screenshot []byte `json:"screenshot,omitempty"`
}

// Show fills in the screen, all but its picture.
func (o *Observation) Show(view View, mode Mode, space Space) {
	o.Screen = space.Of(view.Size)
	if mode == CUA {
		return
	}
	o.Elements = view.In(space)
	o.Text = uitree.Compact(o.Elements)
}

// In returns a copy of the elements, with their bounds in a space.
func (v View) In(space Space) []uitree.Element {
	elements := append([]uitree.Element{}, v.Elements...)
	for i, element := range elements {
		elements[i].Bounds = space.Rect(element.Bounds, v.Size)
	}
	return elements
}

// TypingIsLeft begins the message that follows a tap on a field in the last turn. A prompt
// must not then tell the agent to finish.
const TypingIsLeft = "No turns are left, but you may still"
