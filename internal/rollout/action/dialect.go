package action

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// MaxActions bounds the actions in one reply.
const MaxActions = 20

// Dialect names the language of one family of models. The zero value is AndroidWorld.
type Dialect string

// AndroidWorld is the default dialect.
const AndroidWorld Dialect = "androidworld"

// Defaults are the reset options that a dialect's models were trained with.
type Defaults struct {
	Mode  Mode
	Space Space
	// MaxSide caps a screenshot's longer side, unless it is zero.
	MaxSide int
	// History is how many earlier screens a prompt keeps.
	History int
}

// language is all that is known of one dialect.
type language struct {
	name Dialect
	Defaults
	// patch, unless it is zero, divides each side of a screenshot.
	patch int

	syntax syntax
	// unpack names the verbs in one call of the syntax.
	unpack func(fields) ([]request, error)
	verbs  []verb
	// spell writes one verb, and frame is the reply around it, with %s in its place.
	spell func(name string, values []value) string
	frame string
	// layout completes the prompt's "Reply with".
	layout string
}

var (
	norm999, norm1000 = Space{999, 999}, Space{1000, 1000}

	// Four earlier screens hold one product's page in sight while the agent finds a second.
	androidWorld = language{name: AndroidWorld, Defaults: Defaults{Mode: DOM, History: 4}, syntax: jsonSyntax}

	languages = []*language{
		&androidWorld, &qwen25VL, &qwen3VL, &qwen35, &guiOwl, &maiUI, &uiTARS10, &uiTARS15, &autoGLM, &geLab, &agentCPM,
		&openAI, &anthropic, &gemini,
	}
)

// Dialects lists every dialect, the default first.
func Dialects() []Dialect {
	names := make([]Dialect, len(languages))
	for i, l := range languages {
		names[i] = l.name
	}
	return names
}

// ParseDialect reads a dialect's name.
func ParseDialect(name string) (Dialect, error) {
	if d := Dialect(name); d == "" || slices.Contains(Dialects(), d) {
		return d, nil
	}
	return "", fmt.Errorf("%s is not one of %s", quote(name), strings.Trim(strings.ReplaceAll(fmt.Sprint(Dialects()), " ", ", "), "[]"))
}

func (d Dialect) language() *language {
	return languages[max(0, slices.IndexFunc(languages, func(l *language) bool { return l.name == d }))]
}

// Name returns the dialect's name, also for the zero value.
func (d Dialect) Name() string { return string(cmp.Or(d, AndroidWorld)) }

// IsDefault reports whether d is AndroidWorld.
func (d Dialect) IsDefault() bool { return d == "" || d == AndroidWorld }

// Defaults returns the options that apply where the user gives none.
func (d Dialect) Defaults() Defaults { return d.language().Defaults }

// Picture returns how a screen is served. A model that aims in pixels of the image as its server
// has resized it is sent an image that needs no resizing.
func (d Dialect) Picture(asked Picture, screen Size) Picture {
	patch := d.language().patch
	if patch == 0 {
		return asked
	}
	round := func(side int) int {
		patches := int(math.RoundToEven(float64(side) / float64(patch)))
		if asked.MaxSide > 0 {
			patches = min(patches, asked.MaxSide/patch)
		}
		return max(1, patches) * patch
	}
	fitted := asked.Fit(screen)
	asked.Exact = Size{round(fitted.Width), round(fitted.Height)}
	return asked
}

// WithoutReasoning returns what a model said outside its reasoning.
func (d Dialect) WithoutReasoning(text string) string {
	return strings.TrimSpace(string(d.language().syntax.read(text).text))
}

// Read returns the actions in one reply, at least one, in the order in which they are taken.
// A reply that is just an object with an action_type is AndroidWorld's in every dialect, so
// that a program can act without knowing the model's.
func (d Dialect) Read(raw []byte) ([]Action, error) {
	if len(raw) > MaxReply {
		return nil, errReplyTooLong
	}
	if d.IsDefault() || hasActionType(textOf(raw)) {
		a, err := Parse(raw)
		if err != nil {
			return nil, err
		}
		return []Action{a}, nil
	}
	actions, err := d.language().read(messageText(raw))
	if err != nil {
		return nil, err
	}
	if len(actions) > MaxActions {
		return nil, fmt.Errorf("a reply has at most %d actions, so none was performed", MaxActions)
	}
	for i, a := range actions {
		if err := a.validate(); err != nil {
			return nil, err
		}
		if a.Finishes() && i < len(actions)-1 {
			return nil, errors.New("no action can follow the one that finishes, so none was performed")
		}
	}
	return actions, nil
}

func hasActionType(text string) bool {
	var object fields
	return len(text) <= MaxSize && json.Unmarshal([]byte(text), &object) == nil && object["action_type"] != nil
}

func (l *language) read(text string) (actions []Action, err error) {
	said := l.syntax.read(text)
	if len(said.text) > MaxSize {
		return nil, errActionTooLong
	}
	calls, err := l.syntax.calls(said)
	if err != nil {
		return nil, err
	}
	for _, c := range calls {
		requests, err := l.unpack(c)
		if err != nil {
			return nil, err
		}
		for _, r := range requests {
			a, err := r.action(l.verbs)
			if err != nil {
				return nil, err
			}
			actions = append(actions, a)
		}
	}
	if len(actions) == 0 {
		example, _ := l.write(Action{Type: Click}.withSamples())
		return nil, fmt.Errorf("the reply has no action outside its reasoning; a tap is written %s", example)
	}
	return actions, nil
}

// On returns what an action means on a screen. GELab names a point whenever it types, and
// means it to be tapped only if that field lacks the focus.
func (d Dialect) On(view View, space Space, a Action) Action {
	if d != geLab.name || a.Type != InputText || a.X == nil || view.FocusedField() == nil {
		return a
	}
	if g, err := Resolve(a, view, space); err != nil || !g.Target.Editable || g.Target.Focused {
		a.X, a.Y = nil, nil
	}
	return a
}
