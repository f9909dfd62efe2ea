package expert

import (
	"errors"
	"fmt"

	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// maxSteps is far more than tidying a full cart takes. It stops a plan that cannot be carried out.
const maxSteps = 1000

// Demonstrator names the agent that makes slips among the expert's actions.
const Demonstrator = "demonstrator"

// Position is a session, with what its front end adds to it. The zero values of
// the rest are those of a page that has just been opened.
type Position struct {
	Session shop.Session
	// Offset is how far the page's list is scrolled, in units.
	Offset int
	// Outside means that the launcher is in front.
	Outside bool

	// scale is the front end's pixels in a unit, or 0 if that is not known.
	scale float64
	// drawn keeps the session's screen, since drawing is most of the cost of a step.
	drawn *wire.Screen
}

// Screen returns the session's screen.
func (p *Position) Screen() *wire.Screen {
	if p.drawn == nil {
		p.drawn = new(screens.Render(p.Session))
	}
	return p.drawn
}

// Next returns the expert's next step.
func (p *Position) Next(plan Plan) (Step, error) { return p.next(plan, true) }

// next leaves out the step's ID and Label, where that saves drawing the screen, unless it is to be named.
func (p *Position) next(plan Plan, named bool) (Step, error) {
	if p.Outside {
		return Step{Move: OpenApp}, nil
	}
	if p.Session.State.Popup {
		return p.reach(tap(shop.Dismiss, ""), named)
	}
	for _, aim := range plan(p.Session) {
		step := Towards(aim, p.Session)
		step.aim = aim
		step, err := p.reach(step, named)
		if err != nil {
			return Step{}, err
		}
		// Reading goes downwards only, or two products far apart would each call the expert back.
		read, _ := aim.(ReadResults)
		if isRead := step.Move == Look && (step.Scrolls == 0 || step.Scrolls < 0 && !read.KeepInView); step.Move != "" && !isRead {
			return step, nil
		}
	}
	return Step{}, errors.New("the plan has no aim left, not even a claim")
}

// After returns the position once a step and its scrolls have been taken.
func (p *Position) After(step Step) (Position, error) {
	next := *p
	for range max(step.Scrolls, -step.Scrolls) {
		next.Offset = next.scrolled(next.Offset, step.Scrolls > 0)
		next.Session = next.Session.Turn(wire.TurnDevice, "")
	}
	switch step.Move {
	case Look:
	case Confirm:
		next.Session = next.Session.Turn(wire.TurnConfirm, "")
	case Finish:
		next.Session = next.Session.Turn(wire.TurnComplete, step.Text)
	case GiveUp:
		next.Session = next.Session.Turn(wire.TurnInfeasible, "")
	default:
		next.Session, next.Outside = next.Session.Turn(wire.TurnDevice, ""), false
	}
	if !step.Sends() {
		return next, nil
	}
	from := next.Session.State.Page
	next.Session, next.drawn = next.Session.Do(step.Op, step.Text), nil
	if next.Session.Last().Refused {
		return next, fmt.Errorf("the %s screen does not offer %s", from.Screen, step.Op)
	}
	if next.Offset > 0 && screens.Key(from) == screens.Key(next.Session.State.Page) {
		next.Offset = min(next.Offset, overflow(next.list()))
	} else {
		next.Offset = 0
	}
	return next, nil
}

// Route returns the expert's steps from here to its last word.
func (p *Position) Route(plan Plan) ([]Step, error) { return p.play(plan, true, maxSteps) }

// Outline is Route for counting, at a fraction of its cost: steps may lack their ID and Label,
// and it stops once they take more turns than the limit.
func (p *Position) Outline(plan Plan, limit int) ([]Step, error) { return p.play(plan, false, limit) }

// StepsToGo counts the expert's actions from here, its last word included.
func (p *Position) StepsToGo(plan Plan) (int, error) {
	steps, err := p.Outline(plan, maxSteps)
	return Turns(steps) + 1, err
}

func (p *Position) play(plan Plan, named bool, limit int) (steps []Step, err error) {
	for at, turns := *p, 0; turns <= limit; turns += Turns(steps[len(steps)-1:]) {
		step, err := at.next(plan, named)
		if steps = append(steps, step); err != nil || step.Ends() {
			return steps, err
		}
		if at, err = at.After(step); err != nil {
			return steps, err
		}
	}
	if limit >= maxSteps {
		err = fmt.Errorf("the expert has not finished after %d turns", maxSteps)
	}
	return steps, err
}
