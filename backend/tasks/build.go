package tasks

import "github.com/cartproof/cartproof/backend/catalog"

// spareTurns is how many turns the reference route must leave unused.
const spareTurns = 2

// finish puts a solved task through the last rejection rules: those that need its
// instruction and its screens. Generated tasks and users' own both end here.
func finish(c *catalog.Catalog, task Task) (Task, error) {
	if key := task.Spec.Solution.Answer; key != nil && key.GivenAway(task.Instruction) {
		return Task{}, reject("items", "the instruction holds the answer, %s, so repeating it would pass", key)
	}
	turns, err := route(c, task.Spec).turns(task.MaxTurns - spareTurns)
	if err != nil {
		return Task{}, reject("items", "cannot be reached through the screens: %v", err)
	}
	if turns+spareTurns > task.MaxTurns {
		return Task{}, reject("max_turns", "the task takes at least %d turns and needs %d to spare, but has %d; ask for less, or raise it",
			turns, spareTurns, task.MaxTurns)
	}
	return task, nil
}
