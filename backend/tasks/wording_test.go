package tasks

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/grammar"
)

// writers returns the writers of a split's first n slots, all with the goal of the kind's first task in the pool.
func writers(t *testing.T, kind Kind, in split, n int) []writer {
	c, err := catalog.Load(catalog.Main)
	require.NoError(t, err)
	task, err := generate(c, slot{split: trainPool(), kind: kind})
	require.NoError(t, err)
	all := make([]writer, n)
	for i := range all {
		all[i] = slot{split: in, kind: kind, index: i}.writer(c, task.Spec.Goal)
	}
	return all
}

// With one goal the values are all the same, so texts differ only as their skeletons do.
// Slips, capitals, punctuation, quotes, greetings and numbers in words are no differences.
func TestOneGoalHasManySkeletons(t *testing.T) {
	skeleton := func(text string) string {
		return strings.Join(wordOrDigits.FindAllString(strings.ToLower(text), -1), " ")
	}
	for _, kind := range Kinds() {
		whole, bodies := map[string]bool{}, map[string]bool{}
		for _, w := range writers(t, kind, trainPool(), 600) {
			w.voice.Misspells, w.greets, w.spellsNumbers = false, false, false
			whole[skeleton(w.instruction())], bodies[skeleton(w.body())] = true, true
		}
		t.Logf("%s: %d skeletons in 600, and %d of the request and conditions alone", kind, len(whole), len(bodies))
		assert.GreaterOrEqual(t, len(whole), 500, kind)
		assert.GreaterOrEqual(t, len(bodies), 100, kind)
	}
}

func TestNoTwoWordingsGiveUpAlike(t *testing.T) {
	seen := map[string]bool{}
	for _, w := range writers(t, Lookup, trainPool(), wordings) {
		w.voice.Misspells, w.voice.Lower = false, true
		text := w.giveUp()
		assert.Regexp(t, `^(if|should) .*infeasible`, text)
		seen[text] = true
	}
	assert.Len(t, seen, wordings)
}

func TestEveryVoiceSaysTheWholeGoalInOneLine(t *testing.T) {
	stray := regexp.MustCompile(`[^ -~]|[{}\[\]|]|%\d|  | [,.;:?]( |$)|[.,?!][.,]`)
	for _, kind := range Kinds() {
		for _, in := range splits() {
			for _, w := range writers(t, kind, in, 40) {
				text := w.instruction()
				require.Empty(t, unsaid(text, Spec{Kind: kind, Goal: w.goal}), text)
				require.Empty(t, stray.FindString(text), text)
				require.LessOrEqual(t, len(text), maxInstruction*max(1, len(w.goal.Items)), text)
			}
		}
	}
}

// heldOutWords returns the words that the source has in held-out forms and nowhere else.
func heldOutWords(t *testing.T) []string {
	files, err := filepath.Glob("../*/*.go")
	require.NoError(t, err)
	form := regexp.MustCompile("HeldOut: +(\"[^\"]*\"|`[^`]*`)")
	var words []string
	elsewhere := map[string]bool{}
	for _, file := range files {
		if strings.HasSuffix(file, "_test.go") || !slices.Contains([]string{"tasks", "catalog", "shop", "grammar"}, filepath.Base(filepath.Dir(file))) {
			continue
		}
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, m := range form.FindAllStringSubmatch(string(source), -1) {
			words = append(words, wordOrDigits.FindAllString(strings.ToLower(m[1]), -1)...)
		}
		for _, word := range wordOrDigits.FindAllString(strings.ToLower(form.ReplaceAllString(string(source), "")), -1) {
			elsewhere[word] = true
		}
	}
	return slices.DeleteFunc(words, func(word string) bool { return elsewhere[word] })
}

func TestOnlyTheHeldOutSplitsHaveHeldOutForms(t *testing.T) {
	words := heldOutWords(t)
	for _, kind := range Kinds() {
		for _, in := range splits() {
			held, count := in.name == Test || in.name == EvalOOD, 0
			for _, w := range writers(t, kind, in, 50) {
				require.Equal(t, held, w.voice.HeldOut)
				w.voice.Misspells = false
				said := wordOrDigits.FindAllString(strings.ToLower(w.body()), -1)
				if slices.ContainsFunc(said, func(word string) bool { return slices.Contains(words, word) }) {
					count++
				}
			}
			if held {
				assert.GreaterOrEqual(t, count, 10, "%s in %s", kind, in.name)
			} else {
				assert.Zero(t, count, "%s in %s", kind, in.name)
			}
		}
	}
}

// A kind may use none of these, so no other test would expand them.
func TestTheExtraRulesHaveEveryRegister(t *testing.T) {
	for _, rule := range []func(writer) string{writer.keepPastOrders, writer.noExtras} {
		seen := map[string]bool{}
		for register := range grammar.Register(grammar.Registers) {
			seen[rule(writer{voice: &grammar.Voice{Register: register}})] = true
		}
		assert.Len(t, seen, grammar.Registers)
	}
}
