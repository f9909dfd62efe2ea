package tasks

import (
	"slices"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
)

// spareTurns is how many turns the expert must leave unused.
const spareTurns = 2

// finish puts a solved task through the last rejection rules: those that need its
// instruction and its screens. Generated tasks and users' own both end here.
func finish(c *catalog.Catalog, task Task) (Task, error) {
	if key := task.Spec.Solution.Answer; key != nil && key.GivenAway(task.Instruction) {
		return Task{}, reject("items", "the instruction holds the answer, %s, so repeating it would pass", key)
	}
	var err error
	if task.Spec, err = task.Spec.withShopper(c); err != nil {
		return Task{}, err
	}
	spare := spareTurns
	if task.Level > 0 && task.Split != FileSplit {
		spare = task.MaxTurns / 2 // Levels are to be hard by their depth, and never by their limit.
	}
	route, err := task.Spec.start(c).Outline(task.Spec.Aims, task.MaxTurns-spare)
	if err != nil {
		return Task{}, reject("items", "cannot be reached through the screens: %v", err)
	}
	if turns := expert.Turns(route); turns+spare > task.MaxTurns {
		return Task{}, reject("max_turns", "the task takes at least %d turns and needs %d to spare, but has %d; ask for less, or raise it",
			turns, spare, task.MaxTurns)
	}
	task.Difficulty = task.Spec.difficulty(route)
	return task, nil
}

func (s Spec) difficulty(route []expert.Step) api.Difficulty {
	d := api.Difficulty{Steps: expert.Turns(route) + 1, Scrolls: expert.Scrolls(route)}
	if s.Kind.Traits().SoftBudget && s.Goal.Items[0].Best != "" && s.Solution.Answer != nil {
		d.Steps++ // The expert skips a budget that nothing meets, and the count must not tell.
	}
	for _, part := range s.Parts() {
		d.Items += len(part.Goal.Items)
		d.Conditions += part.Goal.conditions() + len(part.Solution.Needs) + len(part.Solution.Requests)
	}
	return d
}

// conditions counts the goal's terms, beside its items.
func (g Goal) conditions() int {
	conditions := []bool{g.Budget > 0, g.Promo != "", g.Shipping != "" && g.Shipping != shop.Standard, g.Address != "", g.ArriveBy != 0, g.Confirm, g.TypeSearch, g.OpenPage}
	for _, it := range g.Items {
		conditions = append(conditions, it.Variant != "", it.Quantity > 1, it.Prime, it.MinPrice > 0, it.MaxPrice > 0, it.MinRating > 0, it.Best != "")
	}
	return len(g.Remove) + len(g.Wishlist) + len(slices.DeleteFunc(conditions, func(stated bool) bool { return !stated }))
}
