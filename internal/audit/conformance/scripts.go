package conformance

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image/png"
	"slices"

	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/uitree"
)

const (
	idPrefix = wire.Package + ":id/"
	// scriptTurns is more than any script takes, with its pop-ups.
	scriptTurns = 60
)

// move is one action of a script.
type move struct {
	Type      action.Type `json:"action_type"`
	Index     *int        `json:"index,omitempty"`
	Text      string      `json:"text,omitempty"`
	Clear     bool        `json:"clear_text,omitempty"`
	Enter     *bool       `json:"press_enter,omitempty"`
	Direction string      `json:"direction,omitempty"`
	App       string      `json:"app_name,omitempty"`
	Status    string      `json:"goal_status,omitempty"`

	// on is the resource id of its target, whose index is looked up on the screen.
	on string
	// rotation, if set, is the quarter turns that the device is given just before it.
	rotation *int
}

// script tries input that agents seldom send. What it must do is whatever it does
// on the simulated phone.
type script struct {
	name  string
	mode  action.Mode
	moves []move
}

func scripts() []script {
	const punctuation = "Az09 !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~ 100%s"
	tap := func(id string) move { return move{Type: action.Click, on: id} }
	draft := func(text string, replace bool) move {
		return move{Type: action.InputText, on: screens.IDSearchField, Text: text, Clear: replace, Enter: new(false)}
	}
	scroll := func(direction string) move { return move{Type: action.Scroll, Direction: direction} }
	rotate := func(quarters int) move { return move{Type: action.Wait, rotation: &quarters} }
	enter, back := move{Type: action.KeyboardEnter}, move{Type: action.NavigateBack}
	home, reopen := move{Type: action.NavigateHome}, move{Type: action.OpenApp, App: wire.Label}
	return []script{
		{"keys", action.DOM, []move{
			// Android would give a field the focus for an Enter that comes while none has it.
			back, tap(screens.IDCategory), enter, enter, tap(screens.IDSearchBar),
			draft(punctuation, true), draft("more", false), enter, tap(screens.IDSearchBar), draft("x", true), back,
		}},
		{"fingers", action.DOM, []move{
			{Type: action.LongPress, on: screens.IDCategory}, scroll(action.Down), scroll(action.Left), scroll(action.Down),
			scroll(action.Up), {Type: action.DoubleTap, on: screens.IDSortRating}, {Type: action.DoubleTap, on: screens.IDSearchBar},
		}},
		{"home", action.DOM, []move{
			tap(screens.IDCategory), scroll(action.Down), home, reopen, tap(screens.IDSearchBar), draft("lam", true), home, reopen, enter,
		}},
		{"rotation", action.DOM, []move{tap(screens.IDCategory), scroll(action.Down), rotate(1), rotate(0), tap(screens.IDNavCart)}},
		{"screenshots", action.Both, []move{tap(screens.IDCategory), tap(screens.IDNavCart)}},
	}
}

// playUnicode is for the drivers that can type it, which count its inputs each in its own way.
func (s *suite) playUnicode(ctx context.Context) error {
	if name, _ := s.device.phone.Driver(); name == driver.StockName {
		return nil
	}
	draft := func(text string, replace, enter bool) move {
		return move{Type: action.InputText, on: screens.IDSearchField, Text: text, Clear: replace, Enter: &enter}
	}
	return s.playScripts(ctx, script{"unicode", action.DOM, []move{
		{Type: action.Click, on: screens.IDSearchBar},
		draft("café ", false, false), draft("lamp", false, false), draft(" 灯😀", false, false), draft("שלום", true, true),
	}})
}

func (s *suite) playScripts(ctx context.Context, scripts ...script) error {
	for _, script := range scripts {
		for _, side := range []*side{s.reference, s.device} {
			_, err := rollout.Play(ctx, side.phone.Worker, rollout.Job{
				Request:  rollout.Request{TaskID: s.selected[0].ID, Variation: classic(), Mode: script.mode, MaxTurns: scriptTurns, Agent: "script-" + script.name},
				NewAgent: func(rollout.Privileged) (rollout.Agent, error) { return &player{side, script.moves}, nil },
			})
			// A script that broke off may have left the device turned.
			if err := errors.Join(err, side.rotate(context.WithoutCancel(ctx), 0)); err != nil {
				return err
			}
		}
		if err := s.note(ctx, checkInput, script.name, scriptProblem(s.device)); err != nil {
			return err
		}
		if err := s.compare(ctx, script.name); err != nil {
			return err
		}
	}
	return nil
}

func scriptProblem(played *side) error {
	if played.episode.Fault != nil {
		return played.episode.Fault
	}
	var previous *action.Observation
	for _, step := range played.played {
		if step.InvalidAction != "" {
			return fmt.Errorf("step %d was refused: %s", step.Number, step.InvalidAction)
		}
		if err := screenshotProblem(step.Observation, previous); err != nil {
			return fmt.Errorf("step %d: %w", step.Number, err)
		}
		previous = step.Observation
	}
	return nil
}

func screenshotProblem(shown, previous *action.Observation) error {
	if shown.Screenshot == nil {
		return nil
	}
	size, err := png.DecodeConfig(bytes.NewReader(shown.Screenshot))
	switch {
	case err != nil:
		return fmt.Errorf("the screenshot is unreadable: %w", err)
	case size.Width != shown.Screen.Width || size.Height != shown.Screen.Height:
		return fmt.Errorf("the screenshot is %dx%d, but the screen is %dx%d", size.Width, size.Height, shown.Screen.Width, shown.Screen.Height)
	case previous != nil && previous.Text != shown.Text && bytes.Equal(previous.Screenshot, shown.Screenshot):
		return errors.New("the screen changed, but its screenshot did not")
	}
	return nil
}

// player plays a script's moves, closes any pop-up in their way, and then finishes.
type player struct {
	side  *side
	moves []move
}

func (p *player) Act(ctx context.Context, shown action.Observation) (json.RawMessage, error) {
	next := move{Type: action.Status, Status: "complete"}
	if indexOf(shown, screens.IDPopupDismiss) >= 0 {
		next = move{Type: action.Click, on: screens.IDPopupDismiss}
	} else if len(p.moves) > 0 {
		next, p.moves = p.moves[0], p.moves[1:]
	}
	if next.on != "" {
		next.Index = new(indexOf(shown, next.on))
		if *next.Index < 0 {
			return nil, fmt.Errorf("the screen has no %s", next.on)
		}
	}
	if next.rotation != nil {
		if err := p.side.rotate(ctx, *next.rotation); err != nil {
			return nil, err
		}
	}
	return json.Marshal(next)
}

func indexOf(shown action.Observation, id string) int {
	return slices.IndexFunc(shown.Elements, func(e uitree.Element) bool { return e.ResourceID == idPrefix+id })
}
