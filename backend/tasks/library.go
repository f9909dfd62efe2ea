package tasks

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
)

// Errors that the caller causes. Any other from Get or Select is a failure of the generator.
var (
	ErrUnknownTask  = errors.New("unknown task")
	ErrBadSelection = errors.New("cannot select tasks")
)

// Options say where a library finds the tasks that do not ship.
type Options struct {
	// Heldout is the folder with the seeds of test and eval-ood.
	Heldout string
	// File holds a user's own tasks as JSON Lines. With one, FileSplit is the default split.
	File string
}

// Library returns tasks by id. It makes each when it is asked for, keeps none, and
// is safe for concurrent use.
type Library struct {
	splits []split
	own    []Task
	byID   map[string]int
}

// NewLibrary reads and checks the files that the options name.
func NewLibrary(options Options) (*Library, error) {
	l := &Library{splits: splits(), byID: map[string]int{}}
	for i := range l.splits {
		if s := &l.splits[i]; s.seed == "" && options.Heldout != "" {
			if err := s.readSeed(options.Heldout); err != nil {
				return nil, err
			}
		}
	}
	if options.File != "" {
		if err := l.readFile(options.File); err != nil {
			return nil, err
		}
	}
	return l, nil
}

const heldOut = "is held out; add --heldout fixtures/heldout where the store is started"

// Get returns the task with an id.
func (l *Library) Get(id string) (Task, error) {
	if i, found := l.byID[id]; found {
		return l.own[i], nil
	}
	at, found := parseID(id, l.splits)
	if !found {
		return Task{}, fmt.Errorf("%w %.80q; 'cartproof tasks' lists ids such as vu-checkout-eval-0000", ErrUnknownTask, id)
	}
	if at.split.seed == "" {
		return Task{}, fmt.Errorf("%w %q: %s %s", ErrUnknownTask, id, at.split.name, heldOut)
	}
	return at.task()
}

func (s slot) task() (Task, error) {
	c, err := catalog.Load(s.split.catalog)
	if err != nil {
		return Task{}, err
	}
	return generate(c, s)
}

// Select lists a page of a selection.
func (l *Library) Select(selection api.Selection) (api.TaskList, error) {
	if selection.N < 0 || selection.N > api.MaxPage || selection.Offset < 0 {
		return api.TaskList{}, fmt.Errorf("%w: n must be from 0 to %d, and offset 0 or more", ErrBadSelection, api.MaxPage)
	}
	sequence, err := l.Order(selection)
	if err != nil {
		return api.TaskList{}, err
	}
	list := api.TaskList{Tasks: make([]api.TaskSummary, selection.N), Total: sequence.Total}
	for i := range list.Tasks {
		task, err := sequence.At(selection.Offset%sequence.Total + i)
		if err != nil {
			return api.TaskList{}, err
		}
		list.Tasks[i] = task.Summary()
	}
	return list, nil
}

// Sequence is a selection's tasks in their order.
type Sequence struct {
	Total int
	// At returns the task at a position from 0. Past Total, the sequence starts again.
	At func(position int) (Task, error)
}

// Order arranges a selection, whose Offset and N it leaves to the caller. Seed 0
// keeps the order of the ids, or of the file.
func (l *Library) Order(selection api.Selection) (Sequence, error) {
	name := strings.ToLower(selection.Split)
	isOwn := len(l.own) > 0 && cmp.Or(name, FileSplit) == FileSplit
	families, err := chosen("family", selection.Families, Families())
	if err != nil {
		return Sequence{}, err
	}
	tiers, err := chosen("tier", selection.Tiers, Tiers())
	if err != nil {
		return Sequence{}, err
	}
	kinds := append(families, tiers...)
	if len(kinds) == 0 {
		kinds = Kinds()
	}
	if kinds, err = atLevel(kinds, selection.Level); err != nil {
		return Sequence{}, err
	}
	if isOwn {
		return l.orderOwn(kinds, selection)
	}
	i := slices.IndexFunc(l.splits, func(s split) bool { return s.name == cmp.Or(name, Eval) })
	if i < 0 {
		return Sequence{}, fmt.Errorf("%w: there is no split %.40q; use %s, %s, %s or %s", ErrBadSelection, selection.Split, TrainPool, Eval, Test, EvalOOD)
	}
	s := l.splits[i]
	if s.seed == "" {
		return Sequence{}, fmt.Errorf("%w: %s %s", ErrBadSelection, s.name, heldOut)
	}
	first, stride := 0, 1
	if selection.Level != 0 {
		first, stride = selection.Level-1, MaxLevel
	}
	shuffle := newShuffle(selection.Seed, s.size/stride)
	return Sequence{s.size / stride * len(kinds), func(position int) (Task, error) {
		return slot{s, kinds[position%len(kinds)], first + stride*shuffle(position/len(kinds))}.task()
	}}, nil
}

func (l *Library) orderOwn(kinds []Kind, selection api.Selection) (Sequence, error) {
	var places []int
	for i := range l.own {
		if slices.Contains(kinds, l.own[i].Spec.Kind) && (selection.Level == 0 || l.own[i].Level == selection.Level) {
			places = append(places, i)
		}
	}
	if len(places) == 0 && selection.Level != 0 {
		return Sequence{}, fmt.Errorf("%w: the file has none of %v at level %d", ErrBadSelection, kinds, selection.Level)
	}
	if len(places) == 0 {
		return Sequence{}, fmt.Errorf("%w: the file has none of %v", ErrBadSelection, kinds)
	}
	shuffle := newShuffle(selection.Seed, len(places))
	return Sequence{len(places), func(position int) (Task, error) { return l.own[places[shuffle(position)]], nil }}, nil
}

// newShuffle returns a permutation of 0 to n-1 that needs no table: a start, and a
// stride that shares no factor with n.
func newShuffle(seed int64, n int) func(int) int {
	start, stride := 0, 1
	if seed != 0 {
		d := newDice("order", seed)
		for start, stride = d.below(n), d.between(1, n); gcd(stride, n) != 1; {
			stride = d.between(1, n)
		}
	}
	return func(i int) int { return (start + i%n*stride) % n }
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// chosen reads a list of names, in any case, or "all".
func chosen(what string, names []string, among []Kind) ([]Kind, error) {
	var kinds []Kind
	for _, name := range names {
		matched := among
		if !strings.EqualFold(strings.TrimSpace(name), "all") {
			kind, err := named(what, name, among)
			if err != nil {
				return nil, fmt.Errorf("%w: %w, or all", ErrBadSelection, err)
			}
			matched = []Kind{kind}
		}
		for _, kind := range matched {
			if !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds, nil
}

func named(what, name string, among []Kind) (Kind, error) {
	names := make([]string, len(among))
	for i, kind := range among {
		names[i] = string(kind)
		if strings.EqualFold(names[i], strings.TrimSpace(name)) {
			return kind, nil
		}
	}
	return "", fmt.Errorf("there is no %s %.40q; use %s", what, name, strings.Join(names, ", "))
}
