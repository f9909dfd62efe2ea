package tasks

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
)

// Open returns the task as a session plays it: in its interface, with that one's
// allowance of turns, and with its hazards. Its error names the option at fault.
func (t Task) Open(v api.Variation) (Task, error) {
	ui, err := api.ParseUI(cmp.Or(v.UI, t.usualUI()))
	if err == nil {
		t.Spec.Setup.UI, err = screens.Interface(ui, t.ID)
	}
	if err != nil {
		return Task{}, fmt.Errorf("ui: %w", err)
	}
	if api.IsUnseen(ui) && strings.HasPrefix(t.Split, "train") {
		return Task{}, fmt.Errorf("ui: unseen is kept for evaluation, so it is refused on %s; use varied, or another split", t.Split)
	}
	asked, hazards, err := api.ParseHazards(v.Hazards)
	if err != nil {
		return Task{}, fmt.Errorf("hazards: %w", err)
	}
	t.Shop = api.Shop{UI: ui, Name: t.Spec.Setup.UI.Name, Choices: t.Spec.Setup.UI.Choices, AskedHazards: asked}
	if asked == "" {
		hazards = t.ownHazards()
	}
	if asked != "" || len(hazards) > 0 {
		t.prepareForHazards()
	}
	if !t.ownLimit {
		t.MaxTurns += screens.Allowance(t.Spec.Setup.UI, t.MaxTurns)
	}
	t.Shop.Hazards, err = t.applyHazards(hazards)
	return t, err
}

// usualUI returns the interface of a session that names none.
func (t Task) usualUI() string {
	_, tier := t.Spec.Kind.familyAndTier()
	switch {
	case t.Split == FileSplit && t.Spec.Setup.Look != (shop.Look{}):
		return api.Classic
	case t.Split == EvalOOD:
		return api.Unseen
	case tier != "":
		return api.Classic
	default:
		return api.Varied
	}
}
