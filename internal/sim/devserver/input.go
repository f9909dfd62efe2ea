package devserver

import (
	"context"
	"image"
	"slices"

	"github.com/cartproof/cartproof/internal/device/driver/protocol"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/phone"
)

// perform stops at the first input that is not delivered, and names it.
func perform(ctx context.Context, os *phone.Phone, inputs []protocol.Input) (undelivered string, refused bool) {
	names := []string{"touch", "press", "type", "set_text", "append_text", "pause"}
	for _, input := range inputs {
		if int(input.Kind) >= len(names) {
			return "its kind is unknown", false
		}
		var delivered bool
		if input.Kind == protocol.SetText || input.Kind == protocol.AppendText {
			delivered, refused = setText(ctx, os, input)
		} else {
			delivered = deliver(ctx, os, input)
		}
		if !delivered {
			return "no window took its " + names[input.Kind], refused
		}
	}
	return "", false
}

func setText(ctx context.Context, os *phone.Phone, input protocol.Input) (edited, refused bool) {
	return os.EditFocused(ctx, func(held string) string {
		if input.Kind == protocol.AppendText {
			return held + input.Text
		}
		return input.Text
	})
}

// deliver simulates the time of a gesture, as "input" does.
func deliver(ctx context.Context, os *phone.Phone, input protocol.Input) bool {
	// No field holds so much that clearing it takes more.
	const maxPresses = 1 << 16
	switch input.Kind {
	case protocol.Touch:
		path := []phone.Point{point(input.From)}
		if input.To != input.From {
			path = append(path, point(input.To))
		}
		return input.From.In(os.Screen()) && os.Deliver(ctx, func() { os.Touch(phone.Stroke(input.Duration, path...)...) })
	case protocol.Press:
		return input.Times <= maxPresses && os.Deliver(ctx, func() { os.Keys(slices.Repeat(phone.Press(app.KeyCode(input.Key), 0), input.Times)...) })
	case protocol.Type:
		events, hasKeys := phone.Typing(input.Text)
		return hasKeys && os.Deliver(ctx, func() { os.Keys(events...) })
	default:
		return true
	}
}

func point(p image.Point) phone.Point { return phone.Point{X: float64(p.X), Y: float64(p.Y)} }
