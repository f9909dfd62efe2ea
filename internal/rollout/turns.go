package rollout

import (
	"strings"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/rollout/action"
)

// What the agent is told of typing.
const (
	onlyTypingLeft = action.TypingIsLeft + " type into this field, with no index or point, and press Enter, and then finish."
	onlyEnterLeft  = action.TypingIsLeft + " press Enter, and then finish."
	textWasAdded   = "The text was added to what the field held. To replace it, long-press the field and type again."
)

// turns counts an episode's calls. Tapping a field, typing and pressing Enter cost one turn
// together, as input_text does all three. A call's number is the key for retries and must
// rise, so the later two are refunded by raising the limit.
type turns struct {
	stated, used, refunded int
	// typing is what is left of the input_text that the last tap began.
	typing typing
}

type typing struct {
	mayType, mayEnter bool
	// selected is set by a long press or a double tap on the field: the next text replaces its own.
	selected bool
}

func (t *turns) limit() int { return max(t.stated, min(t.stated+t.refunded, mostTurns)) }

// continues reports whether a gesture, which may be nil, is part of the last tap's turn.
// An input_text that names its own target is a whole turn by itself.
func (t *turns) continues(g *action.Gesture) bool {
	return g != nil && (g.Type == action.KeyboardEnter && t.typing.mayEnter || g.Type == action.InputText && g.At == nil && t.typing.mayType)
}

func typesInPlace(g action.Gesture) bool {
	return g.Type == action.InputText && g.Target.Editable && g.Target.Focused
}

// allows reports whether a call may be made, or else truncates the episode.
func (t *turns) allows(kind api.TurnKind, g *action.Gesture) bool {
	return kind.Allowed(t.used, t.limit()) || (t.continues(g) && t.used < mostTurns)
}

// use counts a call, and reports whether it is refunded.
func (t *turns) use(kind api.TurnKind, g *action.Gesture) (refunded bool) {
	t.used++
	if kind != api.TurnDevice && kind != api.TurnWait && kind != api.TurnInvalid {
		t.typing = typing{}
	}
	if !t.continues(g) {
		return false
	}
	t.refunded++
	return true
}

// follow notes a gesture that was made, with the screens before and after it.
func (t *turns) follow(g action.Gesture, before, after action.View) {
	was, field := before.FocusedField(), after.FocusedField()
	onField := was != nil && g.At != nil && was.Bounds.Contains(g.At.X, g.At.Y) || g.Target != nil && g.Target.Editable
	switch {
	case field == nil || g.Enter:
		t.typing = typing{}
	case typesInPlace(g):
		t.typing = typing{mayEnter: t.typing.mayEnter}
	case g.Type == action.InputText:
		t.typing = typing{mayEnter: true} // It began with a tap of its own.
	case g.Type == action.Click && (onField || was == nil || was.ResourceID != field.ResourceID):
		t.typing = typing{mayType: true, mayEnter: true}
	case (g.Type == action.LongPress || g.Type == action.DoubleTap) && onField:
		t.typing = typing{mayType: true, mayEnter: true, selected: true}
	default:
		t.typing = typing{}
	}
}

// lastTurnNote says what may still follow a tap that used the last turn, or is "".
// The limit is not raised ahead of them, as it would promise a turn that any other action cannot have.
func (t *turns) lastTurnNote() string {
	switch {
	case t.used < t.limit() || t.used >= mostTurns || !t.typing.mayEnter:
		return ""
	case t.typing.mayType:
		return onlyTypingLeft
	default:
		return onlyEnterLeft
	}
}

// typingNote tells an agent that did not mean to append how not to.
func typingNote(g action.Gesture, after action.View) string {
	field := after.FocusedField()
	if typesInPlace(g) && !g.Enter && g.Text != "" && field != nil && field.Text != g.Text && strings.HasSuffix(field.Text, g.Text) {
		return textWasAdded
	}
	return ""
}
