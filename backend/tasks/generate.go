package tasks

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

const (
	// maxAttempts is far more drafts than any slot needs, as the test of the whole pool shows.
	maxAttempts = 5000
	// impossibleEvery tasks hold exactly one that cannot be done.
	impossibleEvery = 10
)

// dice is a stream of numbers that does not reveal its seed. ChaCha8's output is
// fixed by its specification, unlike the way that math/rand cuts it to a range.
type dice struct{ *rand.ChaCha8 }

func newDice(seed ...any) dice {
	return dice{rand.NewChaCha8(sha256.Sum256(fmt.Appendln(nil, seed...)))}
}

func (d dice) below(n int) int { return int(d.Uint64() % uint64(n)) }

// between includes both ends.
func (d dice) between(low, high int) int { return low + d.below(high-low+1) }

func (d dice) percent(chance int) bool { return d.below(100) < chance }

func pick[T any](d dice, values ...T) T { return values[d.below(len(values))] }

// generate returns a slot's task: one of its twins, by a draw that neither has seen.
func generate(c *catalog.Catalog, at slot) (Task, error) {
	feasible, impossible, err := twins(c, at)
	if at.isImpossible() {
		return impossible, err
	}
	return feasible, err
}

// twins drafts a task that can be done and one that cannot, with one instruction and one
// first screen, until both pass every rejection rule. So no rule can favour either side.
func twins(c *catalog.Catalog, at slot) (feasible, impossible Task, err error) {
	d := newDice(at.split.seed, at.kind, at.index)
	// This is drawn once, so that rejections cannot favour the easier side.
	fallsBack := d.percent(50)
	for range maxAttempts {
		draft := draft{dice: d, catalog: c, split: at.split, level: at.level(), subtle: at.level() >= subtleFrom, fallsBack: fallsBack, Spec: Spec{Kind: at.kind}}
		draft.begin(at.owns)
		if feasible, err = draft.complete(at); err != nil {
			continue
		}
		if impossible, err = draft.spoiled(feasible); err == nil {
			return feasible, impossible, nil
		}
	}
	return Task{}, Task{}, fmt.Errorf("no draft of %s passed; the last: %w", at.id(), err)
}

// owns reports whether a task of the slot may begin with an item, which is zero in a kind that draws none.
//
// The splits divide the subjects. Within a split, slots that share a wording
// divide the first items into classes. So no two slots can have one instruction,
// and none needs to know of another.
func (s slot) owns(subject string, it Item) bool {
	classes := uint64((s.split.size + wordings - 1) / wordings)
	return s.split.owns(subject) && (s.kind.def().firstItem == nil || it.hash()%classes == uint64(s.index/wordings))
}

// begin draws the anchor, and the first item around it, until they are wanted.
func (d *draft) begin(wanted func(subject string, it Item) bool) {
	firstItem := d.Kind.def().firstItem
	d.Setup.Catalog = d.split.catalog
	for {
		d.anchor = pick(d.dice, d.catalog.Products...)
		var it Item
		if firstItem != nil {
			it = firstItem(d, d.anchor)
		}
		if wanted(cmp.Or(it.Query, seriesOf(d.anchor)), it) {
			if firstItem != nil {
				d.Goal.Items = []Item{it}
			}
			return
		}
	}
}

func (it Item) hash() uint64 {
	f := it.Filter()
	h := catalog.Hash(uint64(f.MinPrice)<<32|uint64(f.MaxPrice), it.Product)
	if f.Prime {
		h++
	}
	return catalog.Hash(catalog.Hash(h+uint64(f.MinRating)<<8+uint64(it.Quantity)<<16, it.Query), string(it.Best))
}

var errUnsuitable = errors.New("the draft is not what its slot calls for")

// complete makes the task that can be done.
func (d *draft) complete(at slot) (Task, error) {
	d.drawShop()
	if err := d.drawGoal(); err != nil {
		return Task{}, err
	}
	d.suggest()
	instruction := at.writer(d.catalog, d.Goal).instruction()
	return finish(d.catalog, Task{ID: at.id(), Split: at.split.name, Instruction: instruction, MaxTurns: d.Kind.TurnsAt(d.level), Level: d.level, Spec: d.Spec})
}

// drawGoal draws and solves all that follows the first item.
func (d *draft) drawGoal() error {
	if len(d.Goal.Items) > 0 && d.Goal.Items[0].Product != "" {
		d.stock(d.anchor)
	}
	d.Kind.def().drawRest(d)
	if d.anchor == nil {
		return errUnsuitable
	}
	if d.isPart {
		d.Goal.TypeSearch, d.Goal.OpenPage = false, false
	}
	return d.solveDrawn()
}

// solveDrawn solves a goal that has been drawn, and rejects one that is not to be set.
func (d *draft) solveDrawn() error {
	if err := d.solve(); err != nil {
		return err
	}
	if d.Solution.Impossible != "" || d.hasShortcut() || d.split.name == TrainPool && d.isHeldBack(d.catalog) {
		return errUnsuitable
	}
	return nil
}

// abandon ends a draft that cannot be drawn to its end. Its drawRest must then return.
func (d *draft) abandon() { d.anchor = nil }

// spoil puts an obstacle in the way of one item of a solved draft, or of its goal if that has none.
func (d *draft) spoil() {
	var it Item
	var p *catalog.Product
	if items := d.resolved().Goal.Items; len(items) > 0 {
		i := d.below(len(items))
		it, p = items[i], d.catalog.Product(d.Solution.Targets[i].SKU)
	}
	d.Kind.def().spoil(d, it, p)
}

// spoiled returns the draft's task with an obstacle in its start state. The draft stays as it is.
func (d *draft) spoiled(task Task) (Task, error) {
	twin := *d
	twin.Setup = clone(d.Setup)
	setup := &twin.Setup
	twin.spoil()
	if err := twin.solve(); err != nil {
		return Task{}, err
	}
	showsObstacle := slices.ContainsFunc(shop.Start(d.catalog, d.Setup).State.Shown.SKUs, func(sku string) bool {
		return d.Setup.Stock.InStock(sku) != setup.Stock.InStock(sku) || slices.Contains(setup.Stock.Unlisted, sku)
	})
	if twin.Solution.Impossible == "" || showsObstacle || d.Kind.HasLevels() && d.split.name == TrainPool && twin.isHeldBack(d.catalog) {
		return Task{}, errUnsuitable
	}
	task.Spec = twin.Spec
	impossible, err := finish(d.catalog, task)
	impossible.Difficulty = task.Difficulty // Its own route would give it away.
	return impossible, err
}

func (d *draft) solve() (err error) {
	d.Solution, err = solve(d.catalog, d.Spec)
	return err
}

// hasShortcut reports whether a policy could ignore what the kind is meant to
// teach, and take the first offer that its query finds.
func (d *draft) hasShortcut() bool {
	if def := d.Kind.def(); def.isTooEasy != nil || d.Kind.HasLevels() {
		return def.isTooEasy != nil && def.isTooEasy(d)
	}
	it, target := d.Goal.Items[0], d.Solution.Targets[0]
	switch {
	case it.Best == "" && it.Filter() == catalog.Filter{}: // There is nothing to choose.
		return false
	case target.RunnerUp == "", d.Kind.Traits().SoftBudget && (d.Solution.Answer != nil) != d.fallsBack:
		return true
	}
	top := first(candidates(d.catalog, Item{Query: it.Query}), func(p *catalog.Product) bool { return d.Setup.Stock.InStock(p.SKU) })
	if d.Kind.Traits().ScoresCost {
		return top.SKU == target.SKU
	}
	return d.Admits(0, top)
}
