package tasks

import (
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
