package trajectory

import (
	"cmp"
	"strconv"

	"github.com/cartproof/cartproof/internal/rollout/action"
)

// Caption says in a few words what the agent did. All that comes from the agent
// or the app is quoted, so it is safe to print.
func (s Step) Caption() string {
	if s.Number == 0 {
		return "reset"
	}
	a := s.Parsed
	switch {
	case a == nil:
		return "an invalid action"
	case a.Type == action.InputText:
		return "type " + brief(a.Words())
	case a.Type == action.AskUser:
		return "ask " + brief(a.Words())
	case a.Type == action.Scroll:
		return "scroll " + a.Direction
	case a.GivesUp():
		return "finish: infeasible"
	case a.Finishes() && a.Words() != "":
		return "answer " + brief(a.Words())
	case a.Finishes():
		return "finish: complete"
	case s.Gesture != nil && s.Gesture.Target != nil && a.Type != action.Swipe:
		target := s.Gesture.Target
		return string(a.Type) + " " + brief(cmp.Or(target.Text, target.Description, target.ID(), target.Class))
	default:
		return string(a.Type)
	}
}

func brief(text string) string {
	const limit = 34
	if runes := []rune(text); len(runes) > limit {
		text = string(runes[:limit-1]) + "…"
	}
	return strconv.Quote(text)
}
