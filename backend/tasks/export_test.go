package tasks

import (
	"fmt"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/expert"
)

// GenerateOn makes a task of the train pool on a catalog of any size.
func GenerateOn(c *catalog.Catalog, kind Kind, index int) (Task, error) {
	pool := trainPool()
	return generate(c, slot{pool, kind, index % pool.size})
}

// RouteOn is Route on a catalog of any size.
func RouteOn(c *catalog.Catalog, task Task) ([]expert.Step, error) {
	return task.Spec.start(c).Route(task.Spec.Aims)
}

// Unsaid returns a term of the goal that the instruction lacks, or "".
func Unsaid(task Task) string { return unsaid(task.Instruction, task.Spec) }

// Twins returns the two tasks that a slot of the train pool chooses between.
func Twins(c *catalog.Catalog, kind Kind, index int) (feasible, impossible Task, err error) {
	return twins(c, slot{trainPool(), kind, index})
}

// CountedTurns returns the length of the route as the rejection rules count it.
func CountedTurns(c *catalog.Catalog, task Task) (int, error) {
	steps, err := task.Spec.start(c).Outline(task.Spec.Aims, task.MaxTurns)
	return expert.Turns(steps), err
}

// CountImpossible counts the train pool's tasks of a level that cannot be done, without making them.
func CountImpossible(kind Kind, level int) (count int) {
	for at := (slot{trainPool(), kind, 0}); at.index < at.split.size; at.index++ {
		if at.level() == level && at.isImpossible() {
			count++
		}
	}
	return count
}

// CloneGoal returns a goal that shares nothing with the one given.
func CloneGoal(g Goal) Goal { return clone(g) }

// Effects solves a spec again, and describes what a session must then end with.
func Effects(c *catalog.Catalog, spec Spec) (text string) {
	var err error
	if spec.Solution, err = solve(c, spec); err != nil {
		return err.Error()
	}
	if spec, err = spec.withShopper(c); err != nil {
		return err.Error()
	}
	text = fmt.Sprintln(spec.Setup.Shopper)
	for _, part := range spec.Parts() {
		g, s := part.Goal, part.Solution
		text += fmt.Sprintln(s.Impossible != "", s.Requests, s.Drop, s.Wishlist, s.Answer, s.Via, part.Orders(), g.Budget, g.Promo, g.Shipping, g.Address, g.ArriveBy, g.Confirm)
		for i, it := range g.Items {
			text += fmt.Sprintln(s.Targets[i].SKU, s.Targets[i].Also, it.Variant, it.Quantity)
		}
	}
	return text
}

// Subject returns the subject by which a task belongs to its split.
func Subject(task Task) string {
	c, _ := catalog.Load(task.Spec.Setup.Catalog)
	return task.Spec.subjects(c)[0]
}

// SolveOn solves a spec afresh.
func SolveOn(c *catalog.Catalog, spec Spec) (Solution, error) { return solve(c, spec) }
