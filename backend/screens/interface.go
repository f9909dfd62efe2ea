package screens

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// drawnNumbers is how many interfaces the ids of tasks choose among.
const drawnNumbers = 1_000_000_000

// Interface returns the interface that a value of the ui option gives a task. Without
// a number it draws one from the task's id, which says nothing of the goal.
func Interface(option, taskID string) (shop.Interface, error) {
	if option == api.Classic {
		return shop.Interface{}, nil
	}
	pool, digits, numbered := strings.Cut(option, ":")
	number, err := catalog.Hash(0, "ui "+taskID)%drawnNumbers, error(nil)
	if numbered {
		number, err = strconv.ParseUint(digits, 10, 64)
	}
	if err != nil || pool != api.Varied && pool != api.Unseen {
		return shop.Interface{}, fmt.Errorf("%q is not classic, varied, unseen, or varied:N or unseen:N with a whole number", option)
	}
	return compose(pool, number, nil), nil
}

// compose draws a choice on each axis but those that are given.
func compose(pool string, number uint64, given map[string]string) shop.Interface {
	ui := shop.Interface{Name: fmt.Sprintf("%s:%d", pool, number), Unseen: pool == api.Unseen, Choices: map[string]string{}}
	ui.Seed = catalog.Hash(0, ui.Name)
	ui.Rules.Absent = bareScreens(&ui)
	for _, a := range axes() {
		drawn := a.candidates(ui.Unseen)
		c := drawn[ui.Draw("axis "+a.name, len(drawn))]
		if i := slices.IndexFunc(a.choices, func(c traits) bool { return c.name == given[a.name] }); i >= 0 {
			c = a.choices[i]
		}
		ui.Choices[a.name] = c.name
		if c.rules != nil {
			c.rules(&ui)
		}
	}
	return ui
}

// Allowance returns the turns that an interface adds to a kind's limit.
func Allowance(ui shop.Interface, limit int) int {
	if ui.IsClassic() {
		return 0
	}
	sum := extra{turns: 1, percent: 10} // Taller bars leave a list fewer rows.
	for _, a := range axes() {
		for _, c := range a.choices {
			if c.name == ui.Choices[a.name] && (c.given == "" || slices.ContainsFunc(ui.Rules.Panels, func(p shop.Panel) bool { return p.Name == c.given })) {
				sum = extra{sum.turns + c.extra.turns, sum.percent + c.extra.percent}
			}
		}
	}
	return sum.turns + (limit*sum.percent+99)/100
}
