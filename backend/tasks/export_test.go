package tasks

import "github.com/cartproof/cartproof/backend/catalog"

// GenerateOn makes a task of the train pool on a catalog of any size.
func GenerateOn(c *catalog.Catalog, kind Kind, index int) (Task, error) {
	pool := splits()[0]
	return generate(c, slot{pool, kind, index % pool.size})
}

// RouteOn is Route on a catalog of any size.
func RouteOn(c *catalog.Catalog, task Task) ([]Step, error) {
	return route(c, task.Spec, task.MaxTurns)
}

// Unsaid returns a term of the goal that the instruction lacks, or "".
func Unsaid(task Task) string { return unsaid(task.Instruction, task.Spec) }
