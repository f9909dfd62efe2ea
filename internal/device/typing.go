package device

import (
	"context"
	"errors"
	"fmt"
	"unicode/utf16"

	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/settle"
)

// NotAField tells the agent that its input_text left no text field with the focus.
const NotAField = "that was tapped, but is not a text field, so nothing was typed"

// CheckLength refuses more than limit UTF-16 units of text. Zero is no limit.
func CheckLength(text string, limit int) error {
	if limit > 0 && len(utf16.Encode([]rune(text))) > limit {
		return fmt.Errorf("a field holds at most %d characters", limit)
	}
	return nil
}

// Overflow tells the agent why its text does not fit after what a field holds, or returns "".
func Overflow(held string, g action.Gesture, limit int) (invalid string) {
	if err := CheckLength(held+g.Text, limit); err != nil && !g.Clear {
		return err.Error() + "; set clear_text to replace what it has"
	}
	return ""
}

// typeText types only once it has seen a field take the focus: keys sent sooner
// would be lost, or would press whatever had it.
func (b *Bridge) typeText(ctx context.Context, g action.Gesture) (invalid string, err error) {
	if !g.Target.Editable || !g.Target.Focused {
		if err := b.send(ctx, expectation{place: inApp}, b.inputFor(g)); err != nil {
			return "", err
		}
		var screen settle.Screen
		var repairs settle.Schedule
		err := settle.Poll(ctx, b.profile.Settle.Deadline, func(ctx context.Context, _ int) (err error) {
			if screen, err = b.Look(ctx); err != nil && repairs.Due() {
				b.Repair(ctx)
			}
			return err
		})
		if err != nil || screen.InvalidAction != "" {
			return screen.InvalidAction, err
		}
	}
	field := b.shown.view.FocusedField()
	if field == nil || field.Disabled || b.shown.place != inApp {
		return NotAField, nil
	}
	if invalid := Overflow(field.Text, g, b.profile.App.MaxText); invalid != "" {
		return invalid, nil
	}
	if _, sets := b.driver.(*driver.Builtin); sets && field.Password && field.Text != field.Hint && field.Text != "" && !g.Clear && !driver.HasKeys(g.Text) {
		// Such text is set whole, and the tree hides what the field holds.
		return "text beyond ASCII cannot be added to a password; set clear_text, and send all of it", nil
	}
	err = b.send(ctx, expectation{place: inApp}, func(ctx context.Context) (int, error) {
		events, err := b.driver.Type(ctx, driver.Typing{Text: g.Text, Existing: field.Text, Clear: g.Clear, Enter: g.Enter})
		if errors.Is(err, driver.ErrTextRefused) {
			invalid, err = "this field takes only plain ASCII, so nothing was typed", nil
		}
		return events, err
	})
	return invalid, err
}
