package screens

import (
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/shop"
)

// With returns the varied interface of that number, but with the given choice on some axes.
func With(number uint64, choices map[string]string) shop.Interface {
	return compose(api.Varied, number, choices)
}

// Axis is one way in which interfaces differ.
type Axis struct {
	// Name is a key of shop.Interface.Choices.
	Name    string
	Choices []string
	// Unseen are those of Choices that only unseen interfaces have.
	Unseen []string
}

// Axes lists the axes.
func Axes() (list []Axis) {
	for _, a := range axes() {
		axis := Axis{Name: a.name}
		for _, c := range a.choices {
			axis.Choices = append(axis.Choices, c.name)
			if c.unseen {
				axis.Unseen = append(axis.Unseen, c.name)
			}
		}
		list = append(list, axis)
	}
	return list
}
