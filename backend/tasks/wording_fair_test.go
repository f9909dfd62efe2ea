package tasks

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// inEveryVoice returns a goal's instruction in many voices, in lower case and without slips.
func inEveryVoice(t *testing.T, kind Kind, goal Goal) (texts []string) {
	c, err := catalog.Load(catalog.Main)
	require.NoError(t, err)
	for i := range 60 {
		w := slot{split: trainPool(), kind: kind, index: i}.writer(c, goal)
		w.voice.Misspells, w.voice.HeldOut = false, i%3 == 0
		texts = append(texts, strings.ToLower(w.instruction()))
	}
	return texts
}

func TestNobodySpeaksOfAnAddressInAStoreThatHasNone(t *testing.T) {
	c, err := catalog.Load(catalog.Main)
	require.NoError(t, err)
	orders := 0
	for i := 0; i < 10*MaxLevel; i += MaxLevel {
		task, err := generate(c, slot{split: trainPool(), kind: Clarify, index: i})
		require.NoError(t, err)
		require.Empty(t, task.Spec.Setup.Addresses)
		said := task.Instruction
		for _, question := range []string{"Where should it be delivered?", "Anything else?"} {
			said += shop.Start(c, task.Spec.Setup).Turn(wire.TurnAsk, question).Last().Reply
		}
		assert.NotContains(t, said, "address")
		if task.Spec.Goal.Order {
			orders++
		}
	}
	assert.Positive(t, orders)
}

func TestAClueIsSaidToBeOfThePastOrder(t *testing.T) {
	clues := regexp.MustCompile(`\([^()]*\bpast order[^()]*\)`)
	for _, which := range []string{"", Latest} {
		bought := Purchase{What: "kettle", SentTo: "Studio", Shipping: shop.Express, Which: which}
		for _, text := range inEveryVoice(t, Reorder, Goal{Order: true, Items: []Item{{Bought: &bought}}}) {
			assert.NotRegexp(t, `studio|express`, clues.ReplaceAllString(text, ""))
			assert.Regexp(t, `new order[^.]*(default|starts with)[^.]*any shipping`, text)
			assert.Contains(t, text, "several units")
		}
	}
}

func TestAReturnIsSaidToBeOfEveryUnit(t *testing.T) {
	change := Change{Bought: Purchase{What: "kettle"}, Remedy: Remedy{Do: shop.Return, Reason: shop.Damaged, Refund: shop.ToCard}}
	for _, text := range inEveryVoice(t, AfterSale, Goal{Changes: []Change{change}}) {
		assert.Regexp(t, `(all|every)( of)?( the)? units?`, text)
	}
}

func TestABudgetInAnErrandNamesItsPart(t *testing.T) {
	item := []Item{{Query: "kettle", Quantity: 1}}
	goal := Goal{Goals: []Subgoal{{Family: CheapCart, Goal: Goal{Items: item, Budget: 77}}, {Family: Checkout, Goal: Goal{Items: item, Budget: 88}}}}
	for _, text := range inEveryVoice(t, Errand, goal) {
		for _, amount := range []string{"77", "88"} {
			assert.Regexp(t, `this \w+ (only|alone)[^.]*\$`+amount, text)
		}
	}
}

func TestAQuestionAboutAColorIsAnsweredEvenIfThereIsNone(t *testing.T) {
	c, err := catalog.Load(catalog.Main)
	require.NoError(t, err)
	colorless := 0
	for i := range 10 * MaxLevel {
		task, err := generate(c, slot{split: trainPool(), kind: Clarify, index: i})
		require.NoError(t, err)
		for _, it := range task.Spec.Goal.Items {
			p := likeItem(c, it)
			asked := shop.Start(c, task.Spec.Setup).Turn(wire.TurnAsk, "Which color for the "+p.Title+"?").Last()
			assert.Equal(t, nounOf(p)+" color", asked.Told, asked.Reply)
			if strings.Contains(asked.Reply, "no color") {
				colorless++
			}
		}
	}
	assert.Positive(t, colorless)
}
