package rollout

import (
	"cmp"
	"context"
	"time"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/settle"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// Step takes one reply, as the agent sent it. Each action in it is a step of its own,
// and the first that is invalid or declined is the last. A bad action is no error: it uses
// a turn and is explained in the observation. The error is ErrEnded, or else a
// *fault.Fault that has made the episode void.
func (e *Episode) Step(ctx context.Context, raw []byte) (Reply, error) {
	if err := e.whyOver(); err != nil {
		return Reply{}, err
	}
	return e.takeReply(ctx, raw, false)
}

func (e *Episode) takeReply(ctx context.Context, raw []byte, prefix bool) (Reply, error) {
	defer e.worker.Queue.Enter(ctx)()
	stored := trajectory.ActionOf(raw)
	e.chat.Answer(stored)
	actions, unread := e.request.Dialect.Read(raw)
	if unread != nil {
		return e.step(ctx, trajectory.Step{Action: stored, Prefix: prefix}, unread)
	}
	for i := 0; ; i++ {
		e.pending, actions[i] = len(actions)-1-i, e.request.Dialect.On(e.view, e.request.Space, actions[i])
		reply, err := e.step(ctx, trajectory.Step{Action: stored, Parsed: &actions[i], Continues: i > 0, Prefix: prefix}, nil)
		if e.pending == 0 || e.Ended() {
			return reply, err
		}
	}
}

// step takes step.Parsed, or else uses a turn on a reply that could not be read.
func (e *Episode) step(ctx context.Context, step trajectory.Step, unread error) (Reply, error) {
	step.Number = e.meta.Steps + 1
	step.Hinted, e.hinted = e.hinted, false
	verdict, err := e.take(ctx, &step, unread)
	if err == nil && step.Prefix {
		err = e.proveStep(step, verdict)
	}
	var closed api.Closed
	if err == nil && verdict != nil {
		closed, err = e.closeSession(ctx)
	}
	if err != nil {
		step.Fault, step.Observation = interrupted(ctx, err), nil
	}
	e.remember(step)
	err = e.record(step)
	if err == nil && step.Fault == nil && verdict != nil {
		err = e.finish(*verdict, closed.Evidence)
	}
	if err != nil && step.Fault == nil {
		step.Fault = fault.Of(err, fault.RecordFailed)
	}
	e.publish(EventStep, &step)
	if step.Fault != nil {
		return Reply{}, e.void(ctx, step.Fault)
	}
	if verdict != nil {
		e.publish(EventEnd, nil)
	}
	return e.Reply(), nil
}

// take fills in the step, and returns a verdict if it was the last.
func (e *Episode) take(ctx context.Context, step *trajectory.Step, unread error) (_ *hybrid.Verdict, err error) {
	defer fault.Recover(&err)
	turn, gesture, invalid := e.check(step.Parsed, unread)
	truncates := !e.turns.allows(turn.Kind, gesture)
	if p := e.target.Profile; (turn.Kind.Finishes() || truncates) && e.situation.Acted && !p.CountsInputs() {
		if err := settle.WaitUntil(ctx, e.acted.Add(p.Settle.Grace)); err != nil {
			return nil, err
		}
	}
	if truncates {
		return e.truncate(ctx, step)
	}
	if invalid != nil {
		step.InvalidAction = invalid.Error()
	}
	turn.Number = e.turns.used + 1

	began := time.Now()
	noted, err := e.target.Backend.NoteTurn(ctx, e.session.SID, turn)
	step.Seconds.Turn = time.Since(began).Seconds()
	if err != nil {
		return nil, fault.New(fault.BackendFailed, "noting the turn: %w", err)
	}
	if noted.Refused {
		step.InvalidAction = cmp.Or(step.InvalidAction, noted.Message, "the app's backend refused it")
		turn.Kind, gesture = api.TurnInvalid, nil
		if !e.turns.allows(turn.Kind, gesture) {
			return e.truncate(ctx, step)
		}
	}
	step.Declined = noted.Declined
	step.Refunded = e.turns.use(turn.Kind, gesture)
	e.meta.RefundedTurns = e.turns.refunded
	if turn.Kind.Finishes() {
		e.situation.Finished, e.meta.Claim = true, turn.Kind
		if noted.Infeasible {
			e.meta.Claim = api.TurnInfeasible
		}
	}
	if gesture != nil {
		if err := e.perform(ctx, *gesture, step); err != nil {
			return nil, err
		}
	}
	_, verdict, err := e.judge(ctx, step, noted.Message)
	return verdict, err
}

// truncate ends an episode whose last call did not finish.
func (e *Episode) truncate(ctx context.Context, step *trajectory.Step) (*hybrid.Verdict, error) {
	e.situation.Truncated = true
	_, verdict, err := e.judge(ctx, step, "No turns are left, so that action was not performed.")
	return verdict, err
}

// check works out what an action means. Its error says why the action is invalid.
func (e *Episode) check(a *action.Action, unread error) (api.Turn, *action.Gesture, error) {
	refused := api.Turn{Kind: api.TurnInvalid}
	switch {
	case unread != nil:
		return refused, nil, unread
	case a.GivesUp():
		return api.Turn{Kind: api.TurnInfeasible, Text: a.Words()}, nil, nil
	case a.Finishes():
		return api.Turn{Kind: api.TurnComplete, Text: a.Words()}, nil, nil
	case a.Type == action.AskUser && e.session.TakesQuestions:
		return api.Turn{Kind: api.TurnAsk, Text: a.Words()}, nil, nil
	case a.Type == action.AskUser || a.Type == action.NeedsConfirmation:
		return api.Turn{Kind: api.TurnConfirm, Text: a.Words()}, nil, nil
	case a.Type == action.Wait:
		return api.Turn{Kind: api.TurnWait}, nil, nil
	}
	gesture, err := action.Resolve(*a, e.view, e.request.Space)
	if err == nil {
		err = e.worker.Frontend.Check(gesture)
	}
	if err != nil {
		return refused, nil, err
	}
	if typesInPlace(gesture) && e.turns.typing.selected {
		gesture.Clear = true
	}
	typesNothing := typesInPlace(gesture) && gesture.Text == "" && !gesture.Clear && !gesture.Enter
	switch {
	case typesNothing || e.worker.Frontend.Ignores(gesture):
		return api.Turn{Kind: api.TurnWait}, nil, nil
	case e.turns.continues(&gesture):
		return api.Turn{Kind: api.TurnDevice, Text: api.Refunded}, &gesture, nil
	default:
		return api.Turn{Kind: api.TurnDevice}, &gesture, nil
	}
}

func (e *Episode) perform(ctx context.Context, gesture action.Gesture, step *trajectory.Step) error {
	step.Gesture, e.situation.Acted = &gesture, true
	began := time.Now()
	invalid, err := e.worker.Frontend.Perform(ctx, gesture)
	step.Seconds.Act, step.InvalidAction = time.Since(began).Seconds(), invalid
	e.acted = time.Now()
	if err != nil {
		reading, err := e.reader().Explain(ctx, err)
		step.Situation, step.Verifiers = e.situation, alwaysOn(reading)
		return err
	}
	return nil
}
