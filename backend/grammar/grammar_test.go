package grammar

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func texts(like Voice, write func(*Voice) string) []string {
	seen := map[string]bool{}
	for seed := range uint64(200) {
		v := like
		v.Seed = 1000 * (seed + 1)
		seen[write(&v)] = true
	}
	return slices.Sorted(maps.Keys(seen))
}

func TestATemplateGivesAllOfItsTextsAndNoOther(t *testing.T) {
	const template = `[please ]{buy|order {me|us}} %1.
		10% off %1|%1?`
	assert.ElementsMatch(t, []string{
		"buy {a|b}.", "order me {a|b}.", "order us {a|b}.", "please buy {a|b}.", "please order me {a|b}.", "please order us {a|b}.", "10% off {a|b}", "{a|b}?",
	}, texts(Voice{}, func(v *Voice) string { return v.Expand(template, "{a|b}") }))
	assert.Equal(t, "buy tea.", new(Voice).Expand(template, "tea"))
}

func TestATemplateThatCouldDropAnArgumentPanics(t *testing.T) {
	for _, template := range []string{"%1|none", "{%1|none}", "[%1]", "%1 %2", "%1 {open"} {
		assert.Panics(t, func() { new(Voice).Expand(template, "tea") }, template)
	}
}

func TestRegistersAndHeldOutForms(t *testing.T) {
	say := func(v *Voice) string { return v.Say(Forms{Plain: "plain", Terse: "terse", HeldOut: "held"}) }
	assert.Equal(t, []string{"terse"}, texts(Voice{Register: Terse}, say))
	assert.Equal(t, []string{"plain"}, texts(Voice{Register: Chatty}, say))
	assert.Equal(t, []string{"held", "terse"}, texts(Voice{Register: Terse, HeldOut: true}, say))
}

//nolint:misspell // The slip is meant.
func TestSlipsAndLowerCaseSpareTheArguments(t *testing.T) {
	assert.Equal(t, []string{"i want Just the answer", "i wnat Just the answer"},
		texts(Voice{Lower: true, Misspells: true}, func(v *Voice) string { return v.Expand("I want %1", "Just the answer") }))
}

func TestNoSlipStandsForTwoWords(t *testing.T) {
	words := slices.Concat(slices.Collect(maps.Keys(slips)), slices.Collect(maps.Values(slips)))
	slices.Sort(words)
	assert.Len(t, slices.Compact(words), 2*len(slips))
}

func TestJoin(t *testing.T) {
	sentences := strings.Split("hi!||add  it , rated 4.5 .|ok?", "|")
	assert.Equal(t, "Hi! Add it, rated 4.5. Ok?", new(Voice).Join(sentences...))
	assert.Equal(t, "hi! add it, rated 4.5. ok?", (&Voice{Lower: true}).Join(sentences...))
}
