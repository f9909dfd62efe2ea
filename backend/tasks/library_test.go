package tasks_test

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/verify"
)

const heldout = "../../fixtures/heldout"

var update = flag.Bool("update", false, "pin the tasks again, after a version has been raised")

func newLibrary(t testing.TB, options tasks.Options) *tasks.Library {
	library, err := tasks.NewLibrary(options)
	require.NoError(t, err)
	return library
}

func splitNames() []string { return []string{tasks.TrainPool, tasks.Eval, tasks.Test, tasks.EvalOOD} }

// draw calls visit for a split's first n tasks of each of the kinds, or with n 0 for all of them.
func draw(split string, kinds []tasks.Kind, seed int64, n int, visit func(tasks.Task)) error {
	library, err := tasks.NewLibrary(tasks.Options{Heldout: heldout})
	if err != nil {
		return err
	}
	order, err := library.Order(selecting(api.Selection{Split: split, Seed: seed}, kinds...))
	if n *= len(kinds); n == 0 {
		n = order.Total
	}
	for i := 0; i < n && err == nil; i++ {
		var task tasks.Task
		if task, err = order.At(i); err == nil {
			visit(task)
		}
	}
	return err
}

// drawSample gives 30 tasks of each kind from each split, or one of each level: their first, but for
// the train pool, where they come from all over.
var drawSample = sync.OnceValues(func() (all []tasks.Task, err error) {
	for _, split := range splitNames() {
		seed := map[string]int64{tasks.TrainPool: 1}[split]
		keep := func(task tasks.Task) { all = append(all, task) }
		if err := errors.Join(draw(split, kindsWith(false), seed, 30, keep), draw(split, kindsWith(true), seed, tasks.MaxLevel, keep)); err != nil {
			return nil, err
		}
	}
	return all, nil
})

func sample(t *testing.T) []tasks.Task {
	all, err := drawSample()
	require.NoError(t, err)
	return all
}

// With CARTPROOF_ALL_TASKS=1 this makes every task of every split.
func TestSplitsAreDistinctAndDisjoint(t *testing.T) {
	instructions, subjects := map[string]string{}, map[string]string{}
	counts, impossible := map[string]int{}, map[string]int{}
	visit := func(task tasks.Task) {
		if earlier, repeated := instructions[task.Instruction]; repeated {
			t.Errorf("%s and %s have one instruction", earlier, task.ID)
		}
		instructions[task.Instruction] = task.ID
		subject := tasks.Subject(task)
		if split, seen := subjects[subject]; seen && split != task.Split {
			t.Errorf("%s leads tasks in both %s and %s", subject, split, task.Split)
		}
		subjects[subject] = task.Split
		group := task.Split + " " + string(task.Spec.Kind)
		if counts[group]++; task.Spec.Solution.Impossible != "" {
			impossible[group]++
		}
	}
	whole := os.Getenv("CARTPROOF_ALL_TASKS") != ""
	for _, split := range splitNames() {
		if whole {
			require.NoError(t, draw(split, tasks.Kinds(), 0, 0, visit))
		}
	}
	if !whole {
		for _, task := range sample(t) {
			visit(task)
		}
	}
	require.Len(t, counts, 4*len(tasks.Kinds()))
	for group, count := range counts {
		if whole || count >= 10 && !strings.HasPrefix(group, tasks.TrainPool) {
			assert.Equal(t, count, 10*impossible[group], group)
		}
	}
	t.Logf("%d distinct instructions", len(instructions))
}

func TestSplitSizes(t *testing.T) {
	library := newLibrary(t, tasks.Options{Heldout: heldout})
	for split, total := range map[string]int{tasks.TrainPool: 10_000, "": 100, tasks.Test: 100, tasks.EvalOOD: 100} {
		list, err := library.Select(api.Selection{Split: split})
		require.NoError(t, err)
		assert.Equal(t, api.TaskList{Tasks: []api.TaskSummary{}, Total: total * len(tasks.Kinds())}, list)
	}
}

func TestEveryTaskKeepsTheRules(t *testing.T) {
	for _, task := range sample(t) {
		require.Empty(t, tasks.Unsaid(task), task.Instruction)
		require.NotContains(t, task.Instruction, "%!")
		require.Equal(t, task.Split == tasks.EvalOOD, task.Spec.Setup.Catalog == catalog.OOD)
		steps, err := tasks.Route(task)
		require.NoError(t, err)
		require.LessOrEqual(t, expert.Turns(steps)+2, task.MaxTurns, task.ID)
		c, _ := catalog.Load(task.Spec.Setup.Catalog)
		counted, err := tasks.CountedTurns(c, task)
		require.NoError(t, err)
		require.Equal(t, expert.Turns(steps), counted, task.ID)
		carried, err := tasks.FromAPI(task.API())
		require.NoError(t, err)
		require.Equal(t, task, carried)
	}
}

// The file pins the tasks, their routes and their verdicts to the versions that
// make up env_fingerprint. -update refuses to pin anything new to old versions.
func TestGolden(t *testing.T) {
	got := fmt.Sprintf("catalog %s, shop %s, screens %s, tasks %s, verifiers %s\n", catalog.Version, shop.Version, screens.Version, tasks.Version, verify.Version)
	versions := got
	digests := map[string][32]byte{}
	for _, task := range sample(t) {
		c, _ := catalog.Load(task.Spec.Setup.Catalog)
		steps, err := tasks.Route(task)
		require.NoError(t, err)
		start := shop.Start(c, task.Spec.Setup)
		cutShort := play(start, slices.Concat(steps[:len(steps)/2], steps[len(steps)-1:]))
		content, err := json.Marshal([]any{task.API(), steps, verify.Judge(task, play(start, steps)), verify.Judge(task, cutShort)})
		require.NoError(t, err)
		group := task.Split + " " + string(task.Spec.Kind)
		digests[group] = sha256.Sum256(fmt.Appendf(content, "%x", digests[group]))
	}
	for _, split := range splitNames() {
		for _, kind := range tasks.Kinds() {
			digest := digests[split+" "+string(kind)]
			got += fmt.Sprintf("%s %s %x\n", split, kind, digest[:8])
		}
	}
	const path = "testdata/golden.txt"
	pinned, err := os.ReadFile(path)
	if *update && !strings.HasPrefix(string(pinned), versions) {
		require.NoError(t, os.WriteFile(path, []byte(got), 0o644))
		return
	}
	require.NoError(t, err)
	assert.Equal(t, string(pinned), got, "raise the Version of what changed, then run: go test ./backend/tasks -run Golden -update")
}

func TestSelect(t *testing.T) {
	library := newLibrary(t, tasks.Options{})
	ids := func(selection api.Selection) (ids []string) {
		list, err := library.Select(selection)
		require.NoError(t, err)
		for _, summary := range list.Tasks {
			task, err := library.Get(summary.ID)
			require.NoError(t, err)
			require.Equal(t, summary, task.Summary())
			ids = append(ids, summary.ID)
		}
		return ids
	}
	assert.Equal(t, []string{"vu-checkout-eval-0000", "t2-eval-0000", "vu-checkout-eval-0001"},
		ids(api.Selection{Families: []string{"vu-checkout", "VU-CHECKOUT"}, Tiers: []string{" T2"}, N: 3}))
	assert.Equal(t, []string{"t1-train-pool-9999", "t1-train-pool-0000"},
		ids(api.Selection{Tiers: []string{"t1"}, Split: tasks.TrainPool, Offset: 19_999, N: 2}))
	assert.Len(t, slices.Compact(ids(api.Selection{Tiers: []string{"all"}, N: 6})), 6)

	inOrder, shuffled := ids(api.Selection{Tiers: []string{"t1"}, N: 100}), ids(api.Selection{Tiers: []string{"t1"}, Seed: -7, N: 100})
	assert.NotEqual(t, inOrder, shuffled)
	assert.ElementsMatch(t, inOrder, shuffled)
	assert.Equal(t, shuffled[40:42], ids(api.Selection{Tiers: []string{"t1"}, Seed: -7, Offset: 40, N: 2}))
}

func TestBadRequestsHaveTypedErrors(t *testing.T) {
	library := newLibrary(t, tasks.Options{})
	for hint, selection := range map[string]api.Selection{
		"VU-SEARCH-ADD": {Families: []string{"checkout"}}, "t6, or all": {Tiers: []string{"7"}}, "train-pool": {Split: "train"},
		"--heldout": {Split: tasks.Test}, "0 to 1000": {N: api.MaxPage + 1}, "offset": {Offset: -1}, "no split": {Split: tasks.FileSplit},
	} {
		_, err := library.Select(selection)
		assert.ErrorIs(t, err, tasks.ErrBadSelection)
		assert.ErrorContains(t, err, hint)
	}
	for _, id := range []string{"", "t1", "t1-eval-0100", "t1-eval-1", "t1-eval--001", "T1-eval-0001", "t1-test-0000", "t1-eval-ood-0000"} {
		_, err := library.Get(id)
		assert.ErrorIs(t, err, tasks.ErrUnknownTask, id)
	}
	_, err := tasks.FromAPI(api.Task{Spec: []byte(`{"verifier_id":"t1"}`)})
	assert.ErrorContains(t, err, "not one of this store's")
}

func TestHeldOutSeedsAreOnlyInTheirFolder(t *testing.T) {
	program, err := os.Executable()
	require.NoError(t, err)
	binary, err := os.ReadFile(program)
	require.NoError(t, err)
	copied := t.TempDir()
	for _, name := range []string{"test.seed", "eval-ood.seed"} {
		seed, err := os.ReadFile(filepath.Join(heldout, name))
		require.NoError(t, err)
		assert.False(t, strings.Contains(string(binary), strings.TrimSpace(string(seed))), name)
		require.NoError(t, os.WriteFile(filepath.Join(copied, name), append(seed, "\r\n"...), 0o600))
	}
	newLibrary(t, tasks.Options{Heldout: copied})

	require.NoError(t, os.WriteFile(filepath.Join(copied, "test.seed"), []byte("another"), 0o600))
	_, err = tasks.NewLibrary(tasks.Options{Heldout: copied})
	assert.ErrorContains(t, err, "is not this version's seed")
	_, err = tasks.NewLibrary(tasks.Options{Heldout: t.TempDir()})
	assert.ErrorIs(t, err, os.ErrNotExist)
}
