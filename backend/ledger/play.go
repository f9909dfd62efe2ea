package ledger

import (
	"fmt"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// Play is a session as the web page shows it to a person or an outside agent. Nothing
// else reports their turns, so the ledger counts them and enforces the task's limit.
type Play struct {
	Screen wire.Screen `json:"screen"`
	Task   TaskStatus  `json:"task"`
}

// TaskStatus is what an observation would say of the task.
type TaskStatus struct {
	Instruction string `json:"instruction"`
	Turn        int    `json:"turn"`
	MaxTurns    int    `json:"max_turns"`
	Finished    bool   `json:"finished"`
	Message     string `json:"message"`
}

// PlayState returns a session as it stands.
func (l *Ledger) PlayState(token string) (Play, error) {
	return l.play(token, func(*session) error { return nil })
}

// PlayOperation applies a request in a turn of its own. After the finish or the
// last turn it is left undone, so that nothing can move a verdict.
func (l *Ledger) PlayOperation(token string, request wire.Request) (Play, error) {
	e := entry{Kind: kindOperation, ID: request.ID, Op: request.Op, Text: request.Text}
	return l.play(token, func(s *session) error {
		first, err := s.checkOperation(e)
		if err != nil || first >= 0 || s.finished() {
			return err
		}
		turns := s.turnsFor(shop.ParseOp(e.Op), e.Text)
		if turns > 0 && !api.TurnDevice.Allowed(s.session.Turns()+turns-1, s.task.MaxTurns) {
			return nil
		}
		for range turns {
			if err := l.write(s, entry{Kind: string(api.TurnDevice)}); err != nil {
				return err
			}
		}
		return l.write(s, e)
	})
}

// PlayTurn notes a question, a request for confirmation, or the finish. Without a number it
// is the next turn, or else the finish once more.
func (l *Ledger) PlayTurn(token string, turn api.Turn) (Play, error) {
	if !turn.Kind.Finishes() && turn.Kind != api.TurnConfirm && turn.Kind != api.TurnAsk {
		return Play{}, fmt.Errorf("%w: a turn's kind is needs_confirmation, ask_user, complete or infeasible", ErrInvalid)
	}
	return l.play(token, func(s *session) error {
		numbered := turn
		if turn.Number == 0 {
			numbered.Number = s.session.Turns()
			if !s.finished() && !s.truncated() {
				numbered.Number++
			}
		}
		if s.truncated() && numbered.Number > s.session.Turns() {
			return fmt.Errorf("%w: the last call was refused, and no turns are left", ErrConflict)
		}
		if !turn.Kind.Allowed(numbered.Number-1, s.task.MaxTurns) {
			return fmt.Errorf("%w: no turns are left; finish the task", ErrConflict)
		}
		_, err := l.note(s, numbered)
		return err
	})
}

func (l *Ledger) play(token string, act func(*session) error) (Play, error) {
	return withOpen(l, token, func(s *session) (Play, error) {
		if err := act(s); err != nil {
			return Play{}, err
		}
		return Play{Screen: screens.Render(s.session), Task: s.taskStatus()}, nil
	})
}

// turnsFor counts the turns that an operation takes on a phone: its own, and one to type into
// each field that its button sends. It leaves out a turn that still awaits its operation, and
// the typing of a search on the page that this turn opened: one input_text does both.
func (s *session) turnsFor(op shop.Op, text string) int {
	last, typings := s.session.Last(), s.session.Typings(op, text)
	typesSearch := op.Verb == shop.Fill || op.Verb == shop.Submit && (typings > 0 || s.session.Form(op) == nil)
	if last.TurnKind == api.TurnDevice || typesSearch && last.Op == shop.GoTo(shop.Search) {
		return typings
	}
	return typings + 1
}

// truncated reports whether the one call after the last turn was refused.
func (s *session) truncated() bool { return !s.finished() && s.session.Turns() > s.task.MaxTurns }

func (s *session) taskStatus() TaskStatus {
	b := TaskStatus{
		Instruction: s.task.Instruction, Turn: s.session.Turns(), MaxTurns: s.task.MaxTurns,
		Finished: s.finished() || s.truncated(),
	}
	var last api.TurnReply
	if n := len(s.entries); n > 0 && !b.Finished {
		last = s.turnReply(n - 1)
	}
	switch b.Message = last.Message; {
	case s.truncated():
		b.Turn, b.Message = b.MaxTurns, "That answer was refused, and no turns are left."
	case last.Refused:
		b.Message = "Invalid action: " + last.Message
	case b.Finished:
		b.Message = "The task is finished. Whoever set it can read the verdict."
	case b.Turn >= b.MaxTurns:
		b.Message = "No turns are left. Finish the task."
	}
	return b
}
