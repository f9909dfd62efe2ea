package verify

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
)

// A twin has the same instruction, with nothing in stock and no solution; or it asks about a model that is not listed.
func TestARefusalIsTheSameForATaskAndItsSpoiledTwin(t *testing.T) {
	library, err := tasks.NewLibrary(tasks.Options{})
	require.NoError(t, err)
	c, err := catalog.Load(catalog.Main)
	require.NoError(t, err)
	list, err := library.Select(api.Selection{Split: "eval", Families: []string{string(tasks.BudgetFallback)}, Tiers: []string{"t1", "t2", "t3", "t4"}, N: 60})
	require.NoError(t, err)
	refusals := 0
	for _, summary := range list.Tasks {
		task, err := library.Get(summary.ID)
		require.NoError(t, err)
		texts := []string{"", "Done.", "3", "$3 or $4", "12 miles", "It is out of stock.", "It can't be done.", task.Instruction, c.Products[0].Title}
		if key := task.Spec.Solution.Answer; key != nil {
			texts = append(texts, key.String(), "maybe "+key.String())
			assert.Zero(t, Reply(task, c, key.String()), task.ID)
		}
		spoiled := task
		spoiled.Spec.Setup, spoiled.Spec.Solution = shop.Setup{}, tasks.Solution{Impossible: "out of stock"}
		for _, text := range texts {
			reply := Reply(task, c, text)
			assert.Equal(t, reply, Reply(spoiled, c, text), "%s: %q", task.ID, text)
			if first := task.Spec.Goal.Items[0]; first.Product != "" {
				assert.Equal(t, reply, Reply(renumbered(task), c, renumber(text, first.Product)), "%s: %q", task.ID, text)
			}
			if reply.Refused {
				refusals++
			}
		}
	}
	assert.Greater(t, refusals, len(list.Tasks))
}

// renumber gives a title, wherever the text has it, a model that no product has.
func renumber(text, title string) string {
	return strings.ReplaceAll(text, title, firstNumber.ReplaceAllString(title, "997"))
}

func renumbered(task tasks.Task) tasks.Task {
	task.Spec.Goal.Items = slices.Clone(task.Spec.Goal.Items)
	title := &task.Spec.Goal.Items[0].Product
	task.Instruction, *title = renumber(task.Instruction, *title), renumber(*title, *title)
	return task
}

// Agents often repeat the instruction before they answer.
func TestQuotingTheInstructionChangesNoAnswer(t *testing.T) {
	for _, task := range sample(t) {
		c, err := catalog.Load(task.Spec.Setup.Catalog)
		require.NoError(t, err)
		q := question(task.Spec.Kind, task.Spec.Goal, task.Instruction, c)
		alone := q.Read(task.Instruction)
		assert.False(t, alone.Infeasible || alone.Stated, task.Instruction)
		quote := "You asked: \"" + task.Instruction + "\"\n\n"
		if key := task.Spec.Solution.Answer; key != nil {
			assert.Equal(t, task.Spec.Kind.Asks(), alone.Refusal != "", task.Instruction)
			reading := q.Read(quote + "The answer is " + key.String() + ".")
			assert.True(t, key.Accepts(q, reading), "%s\n%s", task.Instruction, reading.Refusal)
		} else if !task.Spec.Kind.Asks() {
			assert.Zero(t, q.Read(quote+"Done."), task.Instruction)
		}
	}
}
