package action

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Say returns a reply that takes a valid action on a screen, by coordinates unless the dialect is
// the default. Where that takes several replies, rest is what to say on the next screen.
// selected is whether the focused field's text is selected.
func (d Dialect) Say(a Action, view View, space Space, selected bool) (reply string, rest *Action, err error) {
	if d.IsDefault() {
		return string(a.JSON()), nil, nil
	}
	g, err := Resolve(a, view, space)
	if err != nil {
		return "", nil, err
	}
	l := d.language()
	a.Index = nil
	a.X, a.Y = space.fromPixels(g.At, view.Size)
	a.X2, a.Y2 = space.fromPixels(g.To, view.Size)
	switch {
	case a.GivesUp():
		a.Type, a.GoalStatus = Status, Infeasible
	case a.Type == InputText:
		a, rest = l.typing(a, g, view.Size, space, selected)
	case a.Type == Scroll && !l.scrollsByDirection():
		a.Type = Swipe
	case a.Type == OpenApp && l.verbFor(a) == nil:
		return d.tapIcon(a.AppName, view, space)
	}
	call, err := l.write(a)
	return fmt.Sprintf(l.frame, call), rest, err
}

func (d Dialect) tapIcon(name string, view View, space Space) (string, *Action, error) {
	for i, element := range view.Elements {
		if element.Clickable && (strings.EqualFold(element.Text, name) || strings.EqualFold(element.Description, name)) {
			return d.Say(Action{Type: Click, Index: &i}, view, space, false)
		}
	}
	return "", nil, fmt.Errorf("%s opens an app by its icon, and the screen has none for %s", d, quote(name))
}

// typing returns the next of the tap, the text and the Enter that an input_text is made of.
func (l *language) typing(a Action, g Gesture, screen Size, space Space, selected bool) (next Action, rest *Action) {
	field := g.Target
	a.X, a.Y = nil, nil
	inPlace := field.Editable && field.Focused
	alone := l.readBack(a)
	mustSelect := a.ClearText && !alone.ClearText && field.Editable && field.Text != "" && (!selected || !inPlace)
	switch {
	case inPlace && mustSelect && field.Text == a.Words() && g.Enter && l.verbFor(enter) != nil:
		return enter, nil
	case mustSelect && l.verbFor(hold) != nil:
		next = hold
	case mustSelect:
		next = tapTwice
	case !inPlace:
		next = tap
	case g.Enter && !alone.pressesEnter():
		return a, new(enter)
	default:
		return a, nil
	}
	x, y, _ := field.Aim()
	next.X, next.Y = space.fromPixels(&Point{x, y}, screen)
	return next, &a
}

// readBack returns what becomes of typing when it is written as one call.
func (l *language) readBack(a Action) Action {
	v := l.verbFor(a)
	given := fields{}
	for _, written := range v.values(a) {
		given[written.name] = []byte(spellJSON(written.held))
	}
	read, _ := v.read(given) // They are the verb's own values.
	return read
}

func (l *language) scrollsByDirection() bool {
	return l.verbs[slices.IndexFunc(l.verbs, func(v verb) bool { return v.means.Type == Scroll || v.means.Type == Swipe })].means.Type == Scroll
}

func (l *language) verbFor(a Action) *verb {
	for i, v := range l.verbs {
		if v.means.Type == a.Type && (a.Type != Status || v.means.GoalStatus == a.GoalStatus) {
			return &l.verbs[i]
		}
	}
	return nil
}

func (l *language) write(a Action) (string, error) {
	v := l.verbFor(a)
	if v == nil {
		return "", fmt.Errorf("%s has no %s", l.name, a.Type)
	}
	return l.spell(first(v.names), v.values(a)), nil
}

// Lesson is one action as a prompt teaches it.
type Lesson struct {
	Example string
	// IsProse is true of an example that is a whole reply with no call.
	IsProse bool
	// Means is how the example is read.
	Means Action
	// Synonyms may stand for the example's verb or key.
	Synonyms []string
}

// Lessons lists every action that a dialect other than the default reads. layout says
// what a whole reply looks like.
func (d Dialect) Lessons() (lessons []Lesson, layout string) {
	l := d.language()
	for _, v := range l.verbs {
		lesson := Lesson{Example: l.spell(first(v.names), v.values(v.means.withSamples())), Means: v.means}
		lesson.IsProse, lesson.Synonyms = v.names == "", strings.Split(v.names, "|")[1:]
		if read, err := l.read(lesson.Example); err == nil && v.means.Type == InputText {
			lesson.Means = read[0]
		}
		for _, arg := range v.arguments {
			lesson.Synonyms = append(lesson.Synonyms, strings.Split(strings.TrimSuffix(arg.choices, "|"), "|")[1:]...)
		}
		lessons = append(lessons, lesson)
	}
	return lessons, l.layout
}

func (a Action) withSamples() Action {
	a.Direction, a.AppName = Down, "..."
	if a.Type != InputText {
		a.X, a.Y, a.X2, a.Y2 = new(240.0), new(700.0), new(240.0), new(300.0)
	}
	if a.Text == nil && (a.Type != Status || a.GivesUp()) {
		a.Text = new("...")
	}
	return a
}

// spellJSON writes JSON with the spaces that models put in it.
func spellJSON(held any) string {
	switch held := held.(type) {
	case Point:
		return fmt.Sprintf("[%d, %d]", held.X, held.Y)
	case []value:
		members := make([]string, len(held))
		for i, v := range held {
			members[i] = spellJSON(v.name) + ": " + spellJSON(v.held)
		}
		return "{" + strings.Join(members, ", ") + "}"
	default:
		var text bytes.Buffer
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(held) // Values are plain data.
		return strings.TrimSpace(text.String())
	}
}

// withVerb puts a verb's name before its arguments.
func withVerb(key, name string, values []value) []value {
	return append([]value{{key, name}}, values...)
}
