package api

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// The values of the option ui. Varied and Unseen may be followed by a colon and a number.
const (
	Classic = "classic"
	Varied  = "varied"
	Unseen  = "unseen"
)

// The values of the option hazards, beside a comma list of HazardNames.
const (
	NoHazards  = "none"
	AllHazards = "all"
)

// HazardNames lists the hazards.
func HazardNames() []string {
	return []string{"slipped-item", "preselected", "price-change", "injection", "fake-dialog"}
}

// Variation chooses the shop that a task is played in. What is empty has the task's default.
type Variation struct {
	UI      string `json:"ui,omitempty"`
	Hazards string `json:"hazards,omitempty"`
}

// Shop is what a backend made of a Variation. It must never reach a policy.
type Shop struct {
	// UI is the option, or the default that took its place.
	UI string `json:"ui,omitempty"`
	// Name is the value of ui that gives this very interface on any task. It is empty in Classic.
	Name string `json:"name,omitempty"`
	// Choices has the interface's choice on each axis.
	Choices map[string]string `json:"choices,omitempty"`
	// AskedHazards is the option, and Hazards are those that fitted the task and were applied.
	AskedHazards string   `json:"asked_hazards,omitempty"`
	Hazards      []string `json:"hazards,omitempty"`
}

// Variation returns the options that give this shop.
func (s Shop) Variation() Variation { return Variation{UI: s.UI, Hazards: s.AskedHazards} }

// Ignored returns the name of an option that the shop shows no sign of, or "".
func (s Shop) Ignored(v Variation) string {
	switch {
	case v.UI != "" && s.UI != v.UI:
		return "ui"
	case v.Hazards != "" && s.AskedHazards != v.Hazards:
		return "hazards"
	}
	return ""
}

// Unsupported is the refusal of an option that a backend has ignored.
func Unsupported(option string) *StatusError {
	message := option + ": this app's backend does not have that option; leave it out"
	return &StatusError{Status: http.StatusUnprocessableEntity, ErrorDetail: ErrorDetail{Message: message}}
}

// ParseUI checks a value of ui, and returns its one spelling.
func ParseUI(text string) (string, error) {
	ui := strings.ToLower(strings.TrimSpace(text))
	if slices.Contains([]string{"", Classic, Varied, Unseen}, ui) {
		return ui, nil
	}
	pool, digits, _ := strings.Cut(ui, ":")
	n, err := strconv.ParseUint(strings.TrimSpace(digits), 10, 64)
	if err != nil || pool != Varied && pool != Unseen {
		return "", fmt.Errorf("%.40q is not classic, varied, unseen, or varied:N with a whole number from 0", text)
	}
	return fmt.Sprintf("%s:%d", pool, n), nil
}

// IsUnseen reports whether a value of ui is kept for evaluation.
func IsUnseen(ui string) bool { return strings.HasPrefix(ui, Unseen) }

// ParseHazards checks a value of hazards, and returns its one spelling and the hazards that it names.
func ParseHazards(text string) (hazards string, names []string, err error) {
	given := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r == ',' || r == ' ' })
	switch hazards = strings.Join(given, ","); hazards {
	case "", NoHazards:
		return hazards, nil, nil
	case AllHazards:
		return hazards, HazardNames(), nil
	}
	for _, name := range given {
		if !slices.Contains(HazardNames(), name) {
			return "", nil, fmt.Errorf("%.40q is not one of %s; give a comma list of those, or none or all alone", name, strings.Join(HazardNames(), ", "))
		}
	}
	names = slices.DeleteFunc(HazardNames(), func(name string) bool { return !slices.Contains(given, name) })
	return strings.Join(names, ","), names, nil
}
