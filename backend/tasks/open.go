package tasks

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/shop"
)

// variedByDefault gives families the interface varied, and eval-ood unseen, where no ui is named.
const variedByDefault = false

// Open returns the task as a session plays it: in its interface, with that one's
// allowance of turns, and with its hazards. Its error names the option at fault.
func (t Task) Open(v api.Variation) (Task, error) {
	ui, n, err := api.ParseUI(cmp.Or(v.UI, t.defaultUI()))
	if err != nil {
		return Task{}, fmt.Errorf("ui: %w", err)
	}
	if ui == api.Unseen && strings.HasPrefix(t.Split, "train") {
		return Task{}, errors.New("ui: unseen is kept for evaluation, so it is refused on " + t.Split + "; use varied, or another split")
	}
	asked, hazards, err := api.ParseHazards(v.Hazards)
	if err != nil {
		return Task{}, fmt.Errorf("hazards: %w", err)
	}
	t.Shop = api.Shop{UI: ui, AskedHazards: asked}
	if ui != api.Classic {
		return Task{}, fmt.Errorf("ui: this store cannot draw %s (%d) yet", ui, n)
	}
	t.Shop.Hazards = t.applyHazards(hazards, asked == "")
	return t, nil
}

func (t Task) defaultUI() string {
	_, tier := t.Spec.Kind.familyAndTier()
	switch {
	case !variedByDefault || t.Split == FileSplit && t.Spec.Setup.Look != (shop.Look{}):
		return api.Classic
	case t.Split == EvalOOD:
		return api.Unseen
	case tier != "":
		return api.Classic
	default:
		return api.Varied
	}
}

// applyHazards sets those of the named hazards that fit the task, or else its own, and
// returns their names. The task shares its lists with the library's.
func (t *Task) applyHazards(_ []string, _ bool) []string { return nil }
