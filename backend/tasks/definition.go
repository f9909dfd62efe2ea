package tasks

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// Definition is one line of a file of tasks. Without a goal, it only names a
// generated task by its id, as the lines of a listing do.
type Definition struct {
	ID     string `json:"task_id,omitempty"`
	Family string `json:"family,omitempty"`
	Tier   string `json:"tier,omitempty"`
	Split  string `json:"split,omitempty"`
	// Instruction is worded from the goal if it is empty.
	Instruction string `json:"instruction,omitempty"`
	MaxTurns    int    `json:"max_turns,omitempty"`
	// Level labels a task of a family that has levels, and sets its default MaxTurns.
	Level int `json:"level,omitempty"`
	// Difficulty is in the lines of a listing. It is worked out anew, and never read.
	Difficulty api.Difficulty `json:"difficulty,omitzero"`
	Goal
	// Impossible must be declared, so that a slip in a title cannot make a task so.
	Impossible bool       `json:"impossible,omitempty"`
	Setup      shop.Setup `json:"setup,omitzero"`
	// Hazards names those that the task has unless a session asks for others.
	Hazards []string `json:"hazards,omitempty"`
}

// Definition returns the task as a line to edit. It has no id or instruction, as
// any edit would outdate both.
func (t Task) Definition() Definition {
	d := Definition{Level: t.Level, Goal: t.Spec.Goal, Impossible: t.Spec.Solution.Impossible != "", Setup: t.Spec.Setup}
	d.Family, d.Tier = t.Spec.Kind.familyAndTier()
	d.Setup.Shopper, d.Hazards = shop.Shopper{}, t.ownHazards()
	if t.MaxTurns != t.Spec.Kind.TurnsAt(t.Level) {
		d.MaxTurns = t.MaxTurns
	}
	return d
}

const (
	maxOwnTurns    = 1000
	maxInstruction = 4000
)

var ownID = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,79}$`)

func (l *Library) define(d Definition) (Task, error) {
	_, generated := parseID(d.ID, l.splits)
	switch {
	case generated:
		return l.lookUp(d)
	case d.ID != "" && !ownID.MatchString(d.ID):
		return Task{}, reject("task_id", "%.90q must be up to 80 letters, digits, dots, hyphens and underscores", d.ID)
	case d.ID != "" && reflect.ValueOf(d.Goal).IsZero():
		return Task{}, reject("items", "there are none, and %s is not the id of a generated task", d.ID)
	case d.Split != "" && d.Split != FileSplit:
		return Task{}, reject("split", "a file's own tasks are in the split %q; leave it out", FileSplit)
	case d.MaxTurns < 0 || d.MaxTurns > maxOwnTurns:
		return Task{}, reject("max_turns", "%d is not from 1 to %d", d.MaxTurns, maxOwnTurns)
	case d.Level < 0 || d.Level > MaxLevel:
		return Task{}, reject("level", "%d is not from 1 to %d", d.Level, MaxLevel)
	case !reflect.ValueOf(d.Setup.UI).IsZero():
		return Task{}, reject("setup.ui", "an interface is no part of a task; choose it with the option ui")
	case !reflect.ValueOf(d.Setup.Shopper).IsZero():
		return Task{}, reject("setup.shopper", "it is worked out from the goal; use hidden, hidden_terms and second_thoughts in %s", Clarify)
	case d.Setup.Hazards != shop.Hazards{}:
		return Task{}, reject("setup.hazards", "they are drawn when a session opens; name them in hazards, beside setup")
	case len(d.Instruction) > maxInstruction:
		return Task{}, reject("instruction", "it is over %d bytes", maxInstruction)
	}
	kind, err := d.kind()
	if err != nil {
		return Task{}, err
	}
	if d.Level != 0 && !kind.HasLevels() {
		return Task{}, reject("level", "%s has no levels; leave it out", kind)
	}
	c, err := catalog.Load(d.Setup.Catalog)
	if err != nil {
		return Task{}, reject("setup.catalog", "%v", err)
	}
	return d.build(c, kind)
}

// lookUp returns a generated task, if the line says nothing else of it.
func (l *Library) lookUp(d Definition) (Task, error) {
	task, err := l.Get(d.ID)
	if err != nil {
		return Task{}, reject("task_id", "%v", err)
	}
	is := task.Summary()
	listed := Definition{ID: is.ID, Family: is.Family, Tier: is.Tier, Split: is.Split, Instruction: is.Instruction, MaxTurns: is.MaxTurns, Level: is.Level, Difficulty: d.Difficulty}
	d.Family, d.Tier, d.Split = cmp.Or(d.Family, is.Family), cmp.Or(d.Tier, is.Tier), cmp.Or(d.Split, is.Split)
	d.Instruction, d.MaxTurns = cmp.Or(d.Instruction, is.Instruction), cmp.Or(d.MaxTurns, is.MaxTurns)
	d.Level = cmp.Or(d.Level, is.Level)
	if !reflect.DeepEqual(d, listed) {
		return Task{}, reject("task_id", "%s is a generated task, and this line differs from it; give the id alone, "+
			"or start from 'cartproof tasks --editable'", d.ID)
	}
	return task, nil
}

func (d Definition) kind() (Kind, error) {
	if (d.Family == "") == (d.Tier == "") {
		return "", reject("family", "give either it or tier")
	}
	field, among := "family", Families()
	if d.Tier != "" {
		field, among = "tier", Tiers()
	}
	kind, err := named(field, d.Family+d.Tier, among)
	if err != nil {
		return "", reject(field, "%v", err)
	}
	return kind, nil
}

func (d Definition) build(c *catalog.Catalog, kind Kind) (task Task, err error) {
	spec := Spec{Kind: kind, Goal: d.tidied(c, kind), Setup: d.Setup}
	if spec.Solution, err = solve(c, spec); err != nil {
		return Task{}, err
	}
	switch reason := spec.Solution.Impossible; {
	case reason != "" && !d.Impossible:
		return Task{}, reject("impossible", "%s; fix that or, if you mean it, set this to true", reason)
	case reason == "" && d.Impossible:
		return Task{}, reject("impossible", "the task can be done")
	}
	task = Task{ID: d.ID, Split: FileSplit, Instruction: strings.TrimSpace(d.Instruction), MaxTurns: cmp.Or(d.MaxTurns, kind.TurnsAt(d.Level)), Level: d.Level, Spec: spec}
	task.ownLimit, task.ownWords = d.MaxTurns != 0, task.Instruction != ""
	if task.Instruction == "" {
		task.Instruction = plainWriter(c, kind, spec.Goal).instruction()
	} else if term := unsaid(task.Instruction, spec); term != "" {
		return Task{}, reject("instruction", "it must say %q, since the verifier requires that; or leave it out, and it is worded for you", term)
	}
	if task, err = task.withHazards(d.Hazards); err != nil {
		return Task{}, err
	}
	if task.ID == "" {
		digest := sha256.Sum256(fmt.Appendf(task.API().Spec, "%d %s%s", task.MaxTurns, task.Instruction, strings.Join(task.hazards, ",")))
		task.ID = fmt.Sprintf("%s-%s-%x", strings.ToLower(string(kind)), FileSplit, digest[:6])
	}
	return finish(c, task)
}

// tidied fills in what a goal may leave out, and spells its names as the store does.
func (d Definition) tidied(c *catalog.Catalog, kind Kind) Goal {
	g := d.Goal
	g.Ask, g.Promo = strings.ToLower(squeeze(g.Ask)), strings.ToUpper(squeeze(g.Promo))
	g.Shipping = shop.Shipping(strings.ToLower(squeeze(string(g.Shipping))))
	if kind.Orders() && !kind.HasLevels() {
		g.Shipping = cmp.Or(g.Shipping, shop.Standard)
	}
	for _, titles := range [][]string{g.Remove, g.Wishlist} {
		for i := range titles {
			titles[i], _ = spelled(c, titles[i], "")
		}
	}
	for i := range g.Items {
		it := &g.Items[i]
		it.Product, it.Variant = spelled(c, it.Product, it.Variant)
		it.Query, it.Best = squeeze(it.Query), cmp.Or(it.Best, kind.def().best)
		if !kind.Asks() && !kind.Traits().AdjustsLine && !kind.HasLevels() {
			it.Quantity = cmp.Or(it.Quantity, 1)
		}
	}
	if tidy := kind.def().tidy; tidy != nil {
		tidy(c, &g)
	}
	return g
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// spelled takes a SKU for its title, and a title or a variant in any case.
func spelled(c *catalog.Catalog, name, variant string) (title, spelledVariant string) {
	name = squeeze(name)
	p := cmp.Or(c.Product(strings.ToUpper(name)),
		first(c.Search(catalog.Query{Text: name}).Products, func(p *catalog.Product) bool { return strings.EqualFold(p.Title, name) }))
	if p == nil {
		return name, variant
	}
	values := catalog.VariantValues(variant)
	for i := range min(len(values), len(p.Options)) {
		values[i] = squeeze(values[i])
		offered := p.Options[i].Values
		if at := slices.IndexFunc(offered, func(value string) bool { return strings.EqualFold(value, values[i]) }); at >= 0 {
			values[i] = offered[at]
		}
	}
	return p.Title, catalog.Variant(values...)
}

// unsaid returns a term of the goal that the instruction lacks, or "". It cannot
// tell that a user's words mean the goal, only that they leave nothing of it out.
func unsaid(instruction string, spec Spec) string {
	g := spec.Goal.told()
	for _, sub := range g.Goals {
		if term := unsaid(instruction, Spec{Kind: sub.Kind(), Goal: sub.Goal}); term != "" {
			return term
		}
	}
	terms := slices.Concat(g.Remove, g.Wishlist, []string{g.Promo, g.Ask}, g.historyTerms(), g.researchTerms(), g.dealTerms())
	require := func(when bool, term string) {
		if when {
			terms = append(terms, term)
		}
	}
	amount := func(d Dollars) { require(d > 0, dollars(d)) }
	amount(g.Budget)
	require(len(g.Wishlist) > 0, "wishlist")
	require(g.Shipping != shop.Standard, string(g.Shipping))
	require(g.SameAddress, "address")
	require(g.SameShipping, "shipping")
	require(g.Confirm, "confirm")
	require(g.countHidden() > 0, "ask")
	require(g.TypeSearch, "suggestion")
	require(g.OpenPage, "page")
	for _, it := range g.Items {
		terms = append(append(terms, it.Product, it.Query), catalog.VariantValues(it.Variant)...)
		require(it.Quantity > 1, strconv.Itoa(it.Quantity))
		require(it.Prime, "Prime")
		require(it.MinRating > 0, strings.TrimSuffix(it.MinRating.Rating().String(), ".0"))
		amount(it.MinPrice)
		amount(it.MaxPrice)
	}
	said := withSynonyms(instruction)
	for _, term := range terms {
		if !HasWords(said, term) {
			return term
		}
	}
	return ""
}
