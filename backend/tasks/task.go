// Package tasks makes the store's tasks and checks users' own. A task begins as
// a goal and a start state. Its solution, its instruction and the
// expert's aims are all worked out from those two, so they cannot drift apart.
package tasks

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/backend/answer"
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// Version changes whenever an id could give another task.
const Version = "2"

// Task is a whole task. Only its instruction and MaxTurns may reach a policy.
type Task struct {
	ID          string
	Split       string
	Instruction string
	MaxTurns    int
	// Level is 0 in a kind that has none.
	Level      int
	Difficulty api.Difficulty
	Spec       Spec
	// Shop is set by Open.
	Shop api.Shop
	// ownLimit says that a user gave MaxTurns, so that no interface adds to it.
	ownLimit bool
	// ownWords says that a user gave the instruction, which may then lack the rule against hazards.
	ownWords bool
	// hazards are those that a user gave.
	hazards []string
}

// Spec is enough to set the shop up and to judge a session.
type Spec struct {
	// Kind also names the primary verifier.
	Kind     Kind       `json:"verifier_id"`
	Goal     Goal       `json:"goal"`
	Setup    shop.Setup `json:"setup"`
	Solution Solution   `json:"solution"`
	// Revisions are what the shopper wants after each change of mind. See InForce.
	Revisions []Solved `json:"revisions,omitempty"`
}

// Solution is the result that a goal requires, given its start state.
type Solution struct {
	// Impossible says why the task cannot be done. It is empty if it can.
	Impossible string `json:"impossible,omitempty"`
	// Parts has each goal of a task that is made of several. Beside them, only Impossible,
	// Keep, Drop, Wishlist and Answer are set, for all of them together.
	Parts []Solved `json:"parts,omitempty"`
	// Resolved is the goal with all that it leaves to be found out filled in: products,
	// variants, quantities and the terms of an order. It is nil if it leaves nothing.
	Resolved *Goal `json:"resolved,omitempty"`
	// Via has the expert's choices for the terms of an order that the goal leaves open.
	Via Terms `json:"via,omitzero"`
	// Targets has one entry for each of the resolved goal's items.
	Targets []Target `json:"targets"`
	// Keep and Drop divide the starting cart into the lines that must stay as
	// they are and those that must go. A line whose quantity is to change is in neither.
	Keep []shop.Line `json:"keep,omitempty"`
	Drop []shop.Line `json:"drop,omitempty"`
	// Wishlist holds the SKUs to be saved.
	Wishlist []string `json:"wishlist,omitempty"`
	// Requests are the changes to make to past orders. Any Reason or Refund will do where it is empty.
	Requests []shop.Request `json:"requests,omitempty"`
	// Answer is what the agent must say, if anything.
	Answer *answer.Key `json:"answer,omitempty"`
	// Cheapest is the least that the items can cost, where cheaper scores higher.
	Cheapest catalog.Cents `json:"cheapest_cents,omitempty"`
	// Proofs are the ways to learn the answer, or that the task is impossible.
	// Until one of them has been served, saying so is a guess.
	Proofs []Proof `json:"proofs,omitempty"`
	// Needs must all have been learnt before the first deed that cannot be undone, or else before the finish.
	Needs []Need `json:"needs,omitempty"`
}

// Terms are choices at checkout. The code is one that the checkout lists.
type Terms struct {
	Shipping shop.Shipping `json:"shipping,omitempty"`
	Promo    string        `json:"promo,omitempty"`
}

// Target is the product that satisfies an item.
type Target struct {
	// SKU is the right product, or with Any the one that the route takes. It is
	// empty if there is none.
	SKU string `json:"sku,omitempty"`
	// Any means that every product which fits the item will do.
	Any bool `json:"any,omitempty"`
	// Also lists other products that are just as right.
	Also []string `json:"also,omitempty"`
	// RunnerUp is the nearest wrong product that is in stock, if there is one.
	RunnerUp string `json:"runner_up,omitempty"`
}

// Proof is what the store must have shown, all of it, for an answer not to be a guess.
type Proof []Sight

// Sight is something that the store shows. Every field that is set must hold.
type Sight struct {
	// Of, if set, is a kind of sight that gives its own meaning to Arg and the other fields.
	Of  SightKind `json:"of,omitempty"`
	Arg string    `json:"arg,omitempty"`

	// SKUs were all shown: on Screen if that is set, else in any list of offers
	// or on their own pages.
	SKUs   []string    `json:"skus,omitempty"`
	Screen shop.Screen `json:"screen,omitempty"`
	// Part of that Screen was in the open, and not behind a fold or a tab.
	Part shop.Part `json:"part,omitempty"`
	// Survey is an item whose candidates were surveyed, in results that were
	// sorted to the purpose or served to their end. Those results held SKUs or,
	// with none, would have held any product that fits.
	Survey *Item `json:"survey,omitempty"`
	// Promo is a code that was tried at checkout.
	Promo string `json:"promo,omitempty"`
}

// Summary returns what a trainer may know of the task.
func (t Task) Summary() api.TaskSummary {
	summary := api.TaskSummary{ID: t.ID, Instruction: t.Instruction, Split: t.Split, MaxTurns: t.MaxTurns, Level: t.Level, Difficulty: t.Difficulty}
	summary.Family, summary.Tier = t.Spec.Kind.familyAndTier()
	return summary
}

// API returns the task as the private API carries it.
func (t Task) API() api.Task {
	spec, err := json.Marshal(t.Spec)
	if err != nil {
		panic(fmt.Sprintf("the spec of %s holds a number that is not finite: %v", t.ID, err))
	}
	return api.Task{TaskSummary: t.Summary(), SuccessCriteriaID: string(t.Spec.Kind), Spec: spec, Shop: t.Shop}
}

// FromAPI undoes API.
func FromAPI(carried api.Task) (Task, error) {
	task := Task{Shop: carried.Shop, ID: carried.ID, Split: carried.Split, Instruction: carried.Instruction, MaxTurns: carried.MaxTurns, Level: carried.Level, Difficulty: carried.Difficulty}
	if err := json.Unmarshal(carried.Spec, &task.Spec); err != nil {
		return Task{}, fmt.Errorf("the task_spec of %q: %w", carried.ID, err)
	}
	if !task.Spec.isWhole() {
		return Task{}, fmt.Errorf("the task_spec of %q is not one of this store's", carried.ID)
	}
	return task, nil
}

// isWhole reports whether every part is of a known kind, and has a target for each item.
func (s Spec) isWhole() bool {
	for _, part := range s.Parts() {
		if items := len(part.Goal.Items); part.Kind.MaxTurns() == 0 || items != len(part.Solution.Targets) || items == 0 && !part.Kind.HasLevels() {
			return false
		}
	}
	return s.Kind.MaxTurns() > 0 && len(s.Revisions) <= len(s.Setup.Shopper.Changes) &&
		!slices.ContainsFunc(s.Revisions, func(revised Solved) bool { return !s.with(revised).isWhole() })
}
