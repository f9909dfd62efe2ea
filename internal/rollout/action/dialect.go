package action

import "cmp"

// Dialect names the language of one family of models. The zero value is AndroidWorld.
type Dialect string

// AndroidWorld is the default dialect.
const AndroidWorld Dialect = "androidworld"

// Name returns the dialect's name, also for the zero value.
func (d Dialect) Name() string { return string(cmp.Or(d, AndroidWorld)) }

// IsDefault reports whether d is AndroidWorld.
func (d Dialect) IsDefault() bool { return d == "" || d == AndroidWorld }

// Read returns the actions in one reply, at least one, in the order in which they are taken.
func (d Dialect) Read(raw []byte) ([]Action, error) {
	a, err := Parse(raw)
	if err != nil {
		return nil, err
	}
	return []Action{a}, nil
}

// Say returns a reply that takes an action on a screen.
func (d Dialect) Say(a Action, _ View, _ Space, _ bool) (reply string, more bool, err error) {
	return string(a.JSON()), false, nil
}
