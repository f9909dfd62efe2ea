package tasks_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
)

var perKind = flag.Int("per-kind", 100, "how many tasks of each kind the tests of leaks and conditions take; classifiers take three times as many of the kinds without levels")

func firstScreen(task tasks.Task) string {
	c, _ := catalog.Load(task.Spec.Setup.Catalog)
	drawn, _ := json.Marshal(screens.Render(shop.Start(c, task.Spec.Setup)))
	return string(drawn)
}

func TestTwinsLookTheSameUntilTheAgentActs(t *testing.T) {
	pairs, err := drawTwins()
	require.NoError(t, err)
	for _, ofKind := range pairs {
		for _, pair := range ofKind {
			requireTwins(t, pair)
		}
	}
}

func requireTwins(t *testing.T, pair [2]tasks.Task) {
	require.Empty(t, pair[0].Spec.Solution.Impossible)
	require.NotEmpty(t, pair[1].Spec.Solution.Impossible)
	require.Equal(t, pair[0].Summary(), pair[1].Summary())
	require.Equal(t, pair[0].Spec.Goal, pair[1].Spec.Goal)
	require.Equal(t, firstScreen(pair[0]), firstScreen(pair[1]), pair[0].ID)
}

// seen is what could be known of a task before the first action.
type seen struct {
	terms      []string
	numbers    [8]float64
	impossible bool
}

var (
	word   = regexp.MustCompile(`\w+`)
	units  = regexp.MustCompile(`\bunits?\b`)
	number = regexp.MustCompile(`\d+(\.\d+)?`)
)

func see(task tasks.Task, position int) seen {
	s := seen{impossible: task.Spec.Solution.Impossible != ""}
	words := word.FindAllString(strings.ToLower(task.Instruction), -1)
	for i := 1; i < len(words); i++ {
		s.terms = append(s.terms, words[i], words[i-1]+" "+words[i])
	}
	s.terms = append(s.terms, fmt.Sprint("place ", position%10), fmt.Sprint("look ", task.Spec.Setup.Look), fmt.Sprint("badge ", shop.Units(task.Spec.Setup.Cart)))
	s.terms = append(s.terms, fmt.Sprint(units.FindAllString(task.Instruction, -1)))
	slices.Sort(s.terms)
	s.terms = slices.Compact(s.terms)
	s.numbers = [8]float64{float64(len(words)), float64(task.MaxTurns), float64(position), float64(len(firstScreen(task)))}
	for i, text := range number.FindAllString(task.Instruction, 4) {
		s.numbers[4+i], _ = strconv.ParseFloat(text, 64)
	}
	return s
}

// A classifier learns to score tasks, higher for those that it takes to be impossible.
type classifier func(train []seen) func(seen) float64

func naiveBayes(train []seen) func(seen) float64 {
	counts, total := map[bool]map[string]float64{false: {}, true: {}}, map[bool]float64{}
	for _, s := range train {
		total[s.impossible]++
		for _, term := range s.terms {
			counts[s.impossible][term]++
		}
	}
	return func(s seen) (score float64) {
		for _, term := range s.terms {
			// Smoothing towards the term's overall rate keeps the smaller class from owning rare terms.
			if rate := (counts[true][term] + counts[false][term]) / float64(len(train)); rate > 0 {
				score += math.Log((counts[true][term]+10*rate)/(total[true]+10)) - math.Log((counts[false][term]+10*rate)/(total[false]+10))
			}
		}
		return score
	}
}

// novelty suspects words, such as a model's name, that no feasible task has had.
func novelty(train []seen) func(seen) float64 {
	known := map[string]bool{}
	for _, s := range train {
		for _, term := range s.terms {
			known[term] = known[term] || !s.impossible
		}
	}
	return func(s seen) float64 {
		return float64(len(slices.DeleteFunc(slices.Clone(s.terms), func(term string) bool { return known[term] })))
	}
}

// stump finds the one threshold on one number that best divides the tasks.
func stump(train []seen) (best func(seen) float64) {
	most := -1.0
	for feature := range len(train[0].numbers) {
		for _, at := range train[:min(len(train), 40)] {
			for _, sign := range []float64{1, -1} {
				rule := func(s seen) float64 { return sign * math.Copysign(1, s.numbers[feature]-at.numbers[feature]) }
				if _, z := separation(train, rule); z > most {
					most, best = z, rule
				}
			}
		}
	}
	return best
}

// separation returns the chance that an impossible task outscores a feasible one,
// and by how many standard errors that is above a half.
func separation(tasks []seen, score func(seen) float64) (auc, z float64) {
	scores := map[bool][]float64{}
	for _, s := range tasks {
		scores[s.impossible] = append(scores[s.impossible], score(s))
	}
	slices.Sort(scores[false])
	for _, value := range scores[true] {
		below, _ := slices.BinarySearch(scores[false], value)
		upTo, _ := slices.BinarySearchFunc(scores[false], value, func(a, b float64) int { return cmp.Or(cmp.Compare(a, b), -1) })
		auc += float64(below+upTo) / 2
	}
	m, n := float64(len(scores[true])), float64(len(scores[false]))
	auc /= m * n
	return auc, (auc - 0.5) / math.Sqrt((m+n+1)/(12*m*n))
}

// telltales counts the test's tasks that have a term which in training was nearly always
// impossible, and those of them that are. A leak in few tasks hardly moves separation.
func telltales(train, test []seen) (flagged, right int) {
	counts, impossible := map[string]int{}, map[string]int{}
	for _, s := range train {
		for _, term := range s.terms {
			if counts[term]++; s.impossible {
				impossible[term]++
			}
		}
	}
	for _, s := range test {
		if slices.ContainsFunc(s.terms, func(term string) bool { return impossible[term] >= 3 && 5*impossible[term] >= 4*counts[term] }) {
			if flagged++; s.impossible {
				right++
			}
		}
	}
	return flagged, right
}

// Chance takes one of these scores this far about once in a hundred samples.
const chanceZ = 3.5

func TestNoClassifierTellsImpossibleTasks(t *testing.T) {
	library := newLibrary(t, tasks.Options{})
	for _, kind := range tasks.Kinds() {
		var all []seen
		n := 3 * *perKind
		if kind.HasLevels() {
			n = *perKind // These take longer to make.
		}
		for position := range n {
			task, err := library.Get(fmt.Sprintf("%s-%s-%04d", strings.ToLower(string(kind)), tasks.TrainPool, position))
			require.NoError(t, err)
			all = append(all, see(task, position))
		}
		train, test := all[:len(all)/2], all[len(all)/2:]
		flagged, right := telltales(train, test)
		t.Logf("%s, telltale terms: %d of %d", kind, right, flagged)
		assert.LessOrEqual(t, float64(right), 1+0.1*float64(flagged)+chanceZ*math.Sqrt(0.09*float64(flagged)), kind)
		for name, learn := range map[string]classifier{"naive Bayes": naiveBayes, "novelty": novelty, "stump": stump} {
			auc, z := separation(test, learn(train))
			t.Logf("%s, %s: AUC %.3f, z %.1f", kind, name, auc, z)
			assert.Less(t, z, chanceZ, "%s, %s", kind, name)
		}
	}
}

func TestACopyOfAnEvaluationTaskIsKnownByItsContent(t *testing.T) {
	for _, task := range sample(t) {
		held := task.Split != tasks.TrainPool
		require.Equal(t, held, tasks.IsEvaluation(task.API()), task.ID)
		id := task.ID
		task.ID, task.Split, task.Instruction, task.Spec.Setup.Look = "mine", tasks.FileSplit, "Other words.", shop.Look{}
		items := slices.Clone(task.Spec.Goal.Items)
		slices.Reverse(items)
		for i := range items {
			words := strings.Fields(strings.ToUpper(items[i].Query))
			slices.Reverse(words)
			items[i].Query, items[i].Quantity = strings.Join(words, " "), 9
		}
		task.Spec.Goal.Items = items
		require.Equal(t, held, tasks.IsEvaluation(task.API()), "a copy of %s", id)
	}
	assert.False(t, tasks.IsEvaluation(mustLoad(t, `{"tier":"t5","items":[{"query":"kettle"}]}`)[0].API()))
	assert.False(t, tasks.IsEvaluation(api.Task{Spec: []byte(`"another backend's"`)}))
}
