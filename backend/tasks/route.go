package tasks

import (
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
)

// Route returns the expert's steps from the task's first screen to its last word.
// It follows the goal as it is given, so an altered goal gives an altered route.
func Route(task Task) ([]expert.Step, error) {
	c, err := catalog.Load(task.Spec.Setup.Catalog)
	if err != nil {
		return nil, err
	}
	return task.Spec.start(c).Route(task.Spec.Aims)
}

func (s Spec) start(c *catalog.Catalog) *expert.Position {
	return &expert.Position{Session: shop.Start(c, s.Setup)}
}
