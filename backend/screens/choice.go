package screens

import (
	"slices"

	"github.com/cartproof/cartproof/backend/shop"
)

// choice is one way to draw and work an axis. D is the axis's own type of drawing.
type choice[D any] struct {
	traits
	draw D
}

// traits are what a choice has on any axis.
type traits struct {
	name string
	// unseen keeps it out of varied interfaces.
	unseen bool
	// weight is how many times as likely it is as a choice that has none.
	weight int
	extra  extra
	// given, if set, names a panel without which the choice costs nothing extra.
	given string
	// rules adds to ui.Rules what lies behind what. The expert needs nothing else.
	rules func(ui *shop.Interface)
}

// extra is a choice's share of the allowance: turns for what a task does once, and
// a percentage of the kind's limit for what a longer task does more often.
type extra struct{ turns, percent int }

// axis lists choices. The first is the one that the classic interface draws.
type axis[D any] struct {
	name    string
	choices []choice[D]
}

// of returns the drawing that the painter's interface has on the axis.
func (a axis[D]) of(p *painter) D { return a.in(&p.Setup.UI) }

func (a axis[D]) in(ui *shop.Interface) D {
	name := ui.Choices[a.name]
	return a.choices[max(0, slices.IndexFunc(a.choices, func(c choice[D]) bool { return c.name == name }))].draw
}

// listing is an axis without its drawings.
type listing struct {
	name    string
	choices []traits
}

func (a axis[D]) listing() listing {
	l := listing{name: a.name}
	for _, c := range a.choices {
		l.choices = append(l.choices, c.traits)
	}
	return l
}

// candidates gives an unseen interface the choices that are kept for it, if the axis has any.
func (l listing) candidates(unseen bool) []traits {
	unseen = unseen && slices.ContainsFunc(l.choices, func(c traits) bool { return c.unseen })
	var drawn []traits
	for _, c := range l.choices {
		if c.unseen == unseen {
			drawn = append(drawn, slices.Repeat([]traits{c}, max(1, c.weight))...)
		}
	}
	return drawn
}
