package tasks

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/cartproof/cartproof/backend/catalog"
)

const (
	// maxAttempts is far more drafts than any slot needs, as the test of the whole pool shows.
	maxAttempts = 5000
	// impossibleEvery tasks hold exactly one that cannot be done.
	impossibleEvery = 10
	// wordingStride shares no factor with wordings, so any run of slots shorter
	// than that has no wording twice, and a fair mix of them.
	wordingStride = 53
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

// generate drafts tasks for a slot until one passes every rejection rule.
func generate(c *catalog.Catalog, at slot) (Task, error) {
	d := newDice(at.split.seed, at.kind, at.index)
	block := newDice(at.split.seed, at.kind, "block", at.index/impossibleEvery)
	impossible := block.below(impossibleEvery) == at.index%impossibleEvery
	// Both are drawn once, so that rejections cannot favour the easier side.
	fallsBack := d.percent(50)
	var err error
	for range maxAttempts {
		draft := draft{dice: d, catalog: c, fallsBack: fallsBack, Spec: Spec{Kind: at.kind}}
		draft.begin(at)
		var task Task
		if task, err = draft.complete(at, impossible); err == nil {
			return task, nil
		}
	}
	return Task{}, fmt.Errorf("no draft of %s passed; the last: %w", at.id(), err)
}

// begin draws the first item until it is one that the slot owns.
//
// The splits divide the subjects. Within a split, slots that share a wording
// divide the first items into classes. So no two slots can have one instruction,
// and none needs to know of another.
func (d *draft) begin(at slot) {
	classes := uint64((at.split.size + wordings - 1) / wordings)
	firstItem := d.Kind.def().firstItem
	for {
		anchor := pick(d.dice, d.catalog.Products...)
		it := firstItem(d, anchor)
		subject := cmp.Or(it.Query, anchor.Brand+anchor.Series+anchor.Kind.Name)
		if at.split.owns(subject) && it.hash()%classes == uint64(at.index/wordings) {
			d.anchor, d.Goal.Items, d.Setup.Catalog = anchor, []Item{it}, at.split.catalog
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

// complete makes a feasible task first, and then spoils it if the slot says so.
func (d *draft) complete(at slot, impossible bool) (Task, error) {
	def := d.Kind.def()
	d.drawShop()
	if d.Goal.Items[0].Product != "" {
		d.stock(d.anchor)
	}
	def.drawRest(d)
	if err := d.solve(); err != nil {
		return Task{}, err
	}
	if d.Solution.Impossible != "" || d.hasShortcut() {
		return Task{}, errUnsuitable
	}
	if impossible {
		i := d.below(len(d.Goal.Items))
		def.spoil(d, &d.Goal.Items[i], d.catalog.Product(d.Solution.Targets[i].SKU))
		if err := d.solve(); err != nil {
			return Task{}, err
		}
		if d.Solution.Impossible == "" {
			return Task{}, errUnsuitable
		}
	}
	d.suggest()
	wording := (int(catalog.Hash(0, string(d.Kind))%wordings) + at.index*wordingStride) % wordings
	instruction := writer{d.catalog, d.Kind, d.Goal, wording}.instruction()
	return finish(d.catalog, Task{ID: at.id(), Split: at.split.name, Instruction: instruction, MaxTurns: d.Kind.MaxTurns(), Spec: d.Spec})
}

func (d *draft) solve() (err error) {
	d.Solution, err = solve(d.catalog, d.Spec)
	return err
}

// hasShortcut reports whether a policy could ignore what the kind is meant to
// teach, and take the first offer that its query finds.
func (d *draft) hasShortcut() bool {
	it, target := d.Goal.Items[0], d.Solution.Targets[0]
	switch {
	case it.Best == "" && it.Filter() == catalog.Filter{}: // There is nothing to choose.
		return false
	case target.RunnerUp == "", d.Kind.Traits().SoftBudget && target.Any == d.fallsBack:
		return true
	}
	top := first(candidates(d.catalog, Item{Query: it.Query}), func(p *catalog.Product) bool { return d.Setup.Stock.InStock(p.SKU) })
	if d.Kind.Traits().ScoresCost {
		return top.SKU == target.SKU
	}
	return d.Admits(0, top)
}
