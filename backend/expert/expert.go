package expert

import (
	"cmp"
	"errors"
	"fmt"
	"maps"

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
	// Offset is how far the list of the page, or of the sheet over it, is scrolled, in units.
	Offset int
	// Sideways is the same for each strip, by its name.
	Sideways map[string]int
	// Outside means that the launcher is in front.
	Outside bool

	// edited has the text of each field that holds another than the backend's, by its name.
	edited map[string]string
	// scale is the front end's pixels in a unit along each axis, or 0 if that is not known.
	scale [2]float64
	// drawn keeps the session's screen, since drawing is most of the cost of a step.
	drawn *wire.Screen
}

// Screen returns the session's screen, with the ids that it is laid out with.
func (p *Position) Screen() *wire.Screen {
	if p.drawn == nil {
		p.drawn = new(screens.Layout(p.Session))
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
	// uncover closes a sheet that lies over what is to be read. It waits for a later aim's word, or
	// a drawer that was opened for that one would be closed for this one, again and again.
	var uncover Step
	for _, aim := range plan(p.Session) {
		want := wanted(aim, p.Session)
		step := Lead(want, p.Session)
		if step.aim = aim; want.Move == Look && step.Op.Verb == shop.Hide {
			uncover = cmp.Or(uncover, step)
			continue
		}
		if step.Move != "" && !step.Sends() {
			step = cmp.Or(uncover, step)
		}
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
	next := p.moved(step)
	for range Scrolls([]Step{step}) {
		next.Session = next.Session.Turn(wire.TurnDevice, "")
	}
	if step.Scrolls > 0 {
		if list := next.list(); list != nil && list.node.More != "" && next.Offset == list.node.Overflow() {
			return next.send(shop.ParseOp(list.node.More), "")
		}
	}
	switch step.Move {
	case Look:
	case Confirm:
		next.Session = next.Session.Turn(wire.TurnConfirm, "")
	case Ask:
		next.Session = next.Session.Turn(wire.TurnAsk, step.Text)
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
	if step.Move == Type {
		next.edited = nil
		for name, text := range p.edited {
			if p.field(name).node.Submit != step.Op.String() {
				next.edited = withEntry(next.edited, name, text)
			}
		}
	}
	return next.send(step.Op, step.Text)
}

// moved returns the position after a step's scrolls, whose turns it leaves uncounted.
func (p *Position) moved(step Step) Position {
	next := *p
	for range max(step.Scrolls, -step.Scrolls) {
		if list := next.list(); list != nil {
			next.Offset = next.scrolled(list, next.Offset, step.Scrolls > 0)
		}
	}
	for range max(step.Across, -step.Across) {
		next.Sideways = withEntry(next.Sideways, step.Strip, next.scrolled(next.strip(step.Strip), next.Sideways[step.Strip], step.Across > 0))
	}
	return next
}

// send applies an operation, and keeps what a front end would: see package wire.
func (p *Position) send(op shop.Op, text string) (Position, error) {
	next := Position{Session: p.Session.Do(op, text), scale: p.scale}
	if next.Session.Last().Refused {
		return next, fmt.Errorf("the %s screen does not offer %s", p.Session.State.Page.Screen, op)
	}
	if p.Offset == 0 && len(p.Sideways)+len(p.edited) == 0 && !screens.OpensMenu(&p.Session, op) || screens.Key(&p.Session) != screens.Key(&next.Session) {
		return next, nil
	}
	if list := next.list(); list != nil {
		next.Offset = min(max(p.Offset, list.node.LeastOffset), list.node.Overflow())
	}
	for name, offset := range p.Sideways {
		if strip := next.strip(name); strip != nil {
			next.Sideways = withEntry(next.Sideways, name, min(offset, strip.node.Overflow()))
		}
	}
	for name, text := range p.edited {
		if field := next.field(name); field != nil && !field.node.Replace && field.node.Text == p.field(name).node.Text {
			next.edited = withEntry(next.edited, name, text)
		}
	}
	return next, nil
}

// withEntry returns a copy of a map with one entry set, since positions share theirs. A zero offset is left out.
func withEntry[V int | string](m map[string]V, key string, value V) map[string]V {
	next := map[string]V{}
	maps.Copy(next, m)
	if next[key] = value; any(value) == 0 {
		delete(next, key)
	}
	return next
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

// OperationsToGo is StepsToGo without the scrolling.
func (p *Position) OperationsToGo(plan Plan) (int, error) {
	steps, err := p.Outline(plan, maxSteps)
	return Turns(steps) - Scrolls(steps) + 1, err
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
