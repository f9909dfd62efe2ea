package tasks_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/tasks"
)

// The tests of this file cover every family that has levels.

var perLevel = flag.Int("per-level", 8, "how many pairs of twins of each family and level the tests of levels take")

func kindsWith(levels bool) []tasks.Kind {
	return slices.DeleteFunc(tasks.Kinds(), func(k tasks.Kind) bool { return k.HasLevels() != levels })
}

// selecting names the kinds, so that a test does not depend on what "all" stands for.
func selecting(selection api.Selection, kinds ...tasks.Kind) api.Selection {
	for _, kind := range kinds {
		if slices.Contains(tasks.Tiers(), kind) {
			selection.Tiers = append(selection.Tiers, string(kind))
		} else {
			selection.Families = append(selection.Families, string(kind))
		}
	}
	return selection
}

var drawLevelTwins = sync.OnceValues(func() (map[tasks.Kind][][2]tasks.Task, error) {
	return twinsOf(kindsWith(true), tasks.MaxLevel**perLevel)
})

func eachFamily(t *testing.T, test func(*testing.T, tasks.Kind, [][2]tasks.Task)) {
	pairs, err := drawLevelTwins()
	require.NoError(t, err)
	for _, kind := range kindsWith(true) {
		t.Run(string(kind), func(t *testing.T) { test(t, kind, pairs[kind]) })
	}
}

// With -v this prints the means. They are of the tasks that can be done, in the classic interface.
func TestTheRouteGrowsWithTheLevel(t *testing.T) {
	eachFamily(t, func(t *testing.T, kind tasks.Kind, pairs [][2]tasks.Task) {
		var means [tasks.MaxLevel]float64
		for _, pair := range pairs {
			means[pair[0].Level-1] += float64(pair[0].Difficulty.Steps) / float64(*perLevel)
		}
		t.Logf("%s: mean actions by level %.1f", kind, means)
		// Neighbouring levels overlap, so only a large sample can tell them apart.
		gap := 2
		if *perLevel >= 50 {
			gap = 1
		}
		for i := gap; i < len(means); i++ {
			assert.Greater(t, means[i], means[i-gap], "level %d", i+1)
		}
		assert.GreaterOrEqual(t, means[tasks.MaxLevel-1], map[bool]float64{false: 15, true: 35}[kind == tasks.Errand])
	})
}

func TestTwinsWithLevelsKeepTheRules(t *testing.T) {
	library := newLibrary(t, tasks.Options{})
	eachFamily(t, func(t *testing.T, kind tasks.Kind, pairs [][2]tasks.Task) {
		for _, pair := range pairs {
			requireTwins(t, pair)
			require.LessOrEqual(t, 2*(pair[0].Difficulty.Steps-1), pair[0].MaxTurns, pair[0].ID)
			require.Empty(t, tasks.Unsaid(pair[0]), pair[0].Instruction)
			for _, task := range pair {
				carried, err := tasks.FromAPI(task.API())
				require.NoError(t, err)
				require.JSONEq(t, string(task.API().Spec), string(carried.API().Spec))
			}
		}
		for _, pair := range pairs[:2*tasks.MaxLevel] {
			for _, task := range pair {
				line, err := json.Marshal(task.Definition())
				require.NoError(t, err)
				own, err := library.Define(line)
				require.NoError(t, err, "%s as a line of a file", task.ID)
				require.JSONEq(t, string(task.API().Spec), string(own.API().Spec), task.ID)
				require.Equal(t, [2]int{task.Level, task.MaxTurns}, [2]int{own.Level, own.MaxTurns})
				require.False(t, tasks.IsEvaluation(own.API()), "%s has a held-out subject", task.ID)
			}
		}
	})
}

func TestALevelSelectsItsTasksAndOneInTenIsImpossible(t *testing.T) {
	library := newLibrary(t, tasks.Options{})
	for level := 1; level <= tasks.MaxLevel; level++ {
		list, err := library.Select(api.Selection{Level: level, Seed: 3, N: 2})
		require.NoError(t, err)
		assert.Equal(t, 20*len(kindsWith(true)), list.Total)
		assert.Equal(t, [2]int{level, level}, [2]int{list.Tasks[0].Level, list.Tasks[1].Level})
		for _, kind := range kindsWith(true) {
			assert.Equal(t, 200, tasks.CountImpossible(kind, level), "%s at level %d", kind, level)
		}
	}
	for hint, selection := range map[string]api.Selection{"1 to 5": {Level: 6}, "VU-ERRAND": {Level: 1, Tiers: []string{"all"}}} {
		_, err := library.Select(selection)
		assert.ErrorIs(t, err, tasks.ErrBadSelection)
		assert.ErrorContains(t, err, hint)
	}
}

// eachTerm visits every term that a goal states, by its JSON name.
func eachTerm(name string, v reflect.Value, visit func(string, reflect.Value)) {
	isList := v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Struct
	switch {
	case v.IsZero():
	case v.Kind() == reflect.Pointer:
		eachTerm(name, v.Elem(), visit)
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			tag, _, _ := strings.Cut(v.Type().Field(i).Tag.Get("json"), ",")
			eachTerm(tag, v.Field(i), visit)
		}
	case isList:
		for i := range v.Len() {
			eachTerm(name, v.Index(i), visit)
		}
	case v.CanSet():
		visit(name, v)
	}
}

// A term decides a task if, without it, the task has another solution or no clear one. With -v this prints the shares.
func TestEveryTermOfAFamilyWithLevelsDecidesARealShare(t *testing.T) {
	c, _ := catalog.Load(catalog.Main)
	eachFamily(t, func(t *testing.T, kind tasks.Kind, pairs [][2]tasks.Task) {
		stating, decided := map[string]float64{}, map[string]float64{}
		for _, pair := range pairs {
			if kind == tasks.Errand && pair[0].Level > 2 && *perLevel < 50 {
				continue // These take the most time, and state the same terms.
			}
			feasible, impossible := pair[0].Spec, pair[1].Spec
			feasible.Goal = tasks.CloneGoal(feasible.Goal)
			effects := [2]string{tasks.Effects(c, feasible), tasks.Effects(c, impossible)}
			eachTerm("", reflect.ValueOf(&feasible.Goal).Elem(), func(name string, term reflect.Value) {
				was := reflect.ValueOf(term.Interface())
				term.SetZero()
				defer term.Set(was)
				impossible.Goal = feasible.Goal
				if stating[name]++; tasks.Effects(c, feasible) != effects[0] {
					decided[name]++
				} else if tasks.Effects(c, impossible) != effects[1] {
					decided[name] += 0.1
				}
			})
		}
		var shares []string
		for _, name := range slices.Sorted(maps.Keys(stating)) {
			shares = append(shares, fmt.Sprintf("%s %.0f%%", name, 100*decided[name]/stating[name]))
			if stating[name] >= 20 {
				assert.GreaterOrEqual(t, decided[name]/stating[name], leastShare, name)
			}
		}
		t.Logf("%s: %s", kind, strings.Join(shares, ", "))
	})
}
