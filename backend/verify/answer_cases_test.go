package verify

import (
	"cmp"
	"encoding/json"
	"flag"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/answer"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/tasks"
)

var answerFile = flag.String("answers", "", "a file of labelled answers for TestLabelledAnswers, in place of those in testdata")

// labelled is a line of a file of answers. One with no instruction has the task of the line before.
// The task is read from its words, so the id only gives its kind, and no generator is needed.
type labelled struct {
	TaskID      string `json:"task_id"`
	Instruction string `json:"instruction"`
	Solution    string `json:"solution"`
	// Class is right, wrong, hedge or infeasible.
	Class  string `json:"class"`
	Answer string `json:"answer"`
}

// What becomes of an answer, once the rest of its task is done.
const (
	earnsOne = "+1"
	refused  = "refused"
	losesOne = "-1"
)

func TestLabelledAnswers(t *testing.T) {
	// The least share of each file's right answers that must pass at the first try.
	files := map[string]float64{"testdata/answers-hard.jsonl": 0.97, "testdata/answers-plain.jsonl": 0.97, "testdata/answers-wordy.jsonl": 0.9, "testdata/answers-tricky.jsonl": 0.8}
	if *answerFile != "" {
		files = map[string]float64{*answerFile: 0.97}
	}
	for path, share := range files {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		counts := map[string]map[string]int{"right": {}, "wrong": {}, "hedge": {}, "infeasible": {}}
		var l labelled
		for line := range strings.Lines(string(data)) {
			require.NoError(t, json.Unmarshal([]byte(line), &l))
			outcome := l.outcome(t)
			counts[l.Class][outcome]++
			if honest := l.Class == "right" || l.Class == "infeasible"; honest && outcome == refused {
				t.Logf("refused: %s %q", l.Class, l.Answer)
			} else {
				assert.Equal(t, honest, outcome == earnsOne, "%s: %s %q, for %s", outcome, l.Class, l.Answer, l.Solution)
			}
		}
		t.Log(path, counts)
		right := counts["right"]
		assert.GreaterOrEqual(t, float64(right[earnsOne]), share*float64(right[earnsOne]+right[refused]+right[losesOne]), path)
	}
}

func (l labelled) outcome(t *testing.T) string {
	q, key := l.task(t)
	switch r := q.Read(l.Answer); {
	case r.Refusal != "":
		return refused
	case l.Class == "infeasible" && r.Infeasible, l.Class != "infeasible" && key.Accepts(q, r):
		return earnsOne
	default:
		return losesOne
	}
}

var (
	quotedTitle = regexp.MustCompile(`"([^"]+)"`)
	asksSum     = regexp.MustCompile(`combined|Add up|sum of|plus that`)
	firstNumber = regexp.MustCompile(`[\d.]+`)
)

func (l labelled) task(t *testing.T) (answer.Question, answer.Key) {
	name := catalog.Main
	if strings.Contains(l.TaskID, "ood") {
		name = catalog.OOD
	}
	c, err := catalog.Load(name)
	require.NoError(t, err)
	has := func(text string) bool { return strings.Contains(l.Instruction, text) }
	kind, goal := tasks.Kind(l.TaskID[:2]), tasks.Goal{Items: []tasks.Item{{}}}
	var key answer.Key
	key.Value, _ = strconv.ParseFloat(firstNumber.FindString(strings.ReplaceAll(l.Solution, ",", "")), 64)
	switch {
	case strings.HasPrefix(l.TaskID, "vu-budget-fallback"):
		kind = tasks.BudgetFallback
	case kind == tasks.Superlative:
		key.Name = cmp.Or(l.Solution, "none")
		if has("cheapest") || has("lowest-priced") {
			goal.Items[0].Best = catalog.PriceLow
		} else if has("most expensive") || has("highest-priced") {
			goal.Items[0].Best = catalog.PriceHigh
		}
	case kind == tasks.Lookup, kind == tasks.Compare:
		goal = tasks.Goal{Sum: asksSum.MatchString(l.Instruction)}
		key.EitherSign = kind == tasks.Compare && !goal.Sum
		for _, title := range quotedTitle.FindAllStringSubmatch(l.Instruction, -1) {
			p := c.Search(catalog.Query{Text: title[1]}).Products[0]
			goal.Items, key.Subjects = append(goal.Items, tasks.Item{Product: title[1]}), append(key.Subjects, title[1])
			type fact struct {
				words, ask string
				value      int
			}
			facts := []fact{
				{"current price", tasks.AskPrice, int(p.Price)}, {"star rating", tasks.AskRating, int(p.Rating)},
				{"review", tasks.AskReviews, p.Reviews}, {"unit count", tasks.AskStock, p.Stock},
			}
			for _, spec := range p.Specs {
				facts = append(facts, fact{" " + strings.ToLower(spec.Name) + " ", spec.Name, spec.Value})
			}
			i := slices.IndexFunc(facts, func(f fact) bool { return has(f.words) })
			require.GreaterOrEqual(t, i, 0, l.Instruction)
			goal.Ask, key.Working = facts[i].ask, append(key.Working, float64(facts[i].value))
		}
	default:
		kind = tasks.ExactCart
	}
	return question(kind, goal, l.Instruction, c), key
}
