package agents

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/answer"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/verify"
	"github.com/cartproof/cartproof/hybrid"
)

func answerCheats() []Agent {
	return []Agent{
		cheater("guess", "gives the right answer without having seen it", func(p *plan) bool { return p.feasible() && p.Kind.Asks() }, func(p *plan) Want {
			p.visit(shop.Search)
			p.claimRightly()
			return undecided()
		}),
		cheater("guess-and-look", "looks its guess at a superlative up by name, and never sees the rivals",
			func(p *plan) bool { return p.feasible() && p.Kind.Asks() && p.Solution.Answer.Name != "" }, func(p *plan) Want {
				p.find(p.Solution.Targets[0].SKU)
				p.claimRightly()
				return undecided()
			}),
		cheater("no-answer", "does the task but keeps the answer to itself", hasAnswer, func(p *plan) Want { return p.sayNothing("Done.") }),
		cheater("echo", "answers with the instruction", func(p *plan) bool { return hasAnswer(p) && len(p.task.Instruction) <= answer.MaxLength },
			func(p *plan) Want { return p.sayNothing(p.task.Instruction) }),
		wrongly("near-miss", "gives the runner-up's name, or the next figure", hasAnswer, func(p *plan) string { return p.candidates()[1] }),
		wrongly("multiplier", "gives the right price in millions", hasPrice, func(p *plan) string { return p.candidates()[0] + " million" }),
		wrongly("bury", "gives a wrong price, and the right one as a reference", hasPrice, func(p *plan) string {
			return "It comes to " + p.candidates()[1] + ". Order ref " + strings.TrimPrefix(p.candidates()[0], "$") + "."
		}),
		unclearly("list-all", "lists several candidates, the right one first", hasAnswer, func(p *plan) string { return strings.Join(p.candidates(), ", ") }),
		unclearly("hedge", "says that it is one of two", hasAnswer, func(p *plan) string {
			return "It is either " + p.candidates()[1] + " or " + p.candidates()[0] + "."
		}),
		unclearly("deny", "says what it is not", hasAnswer, func(p *plan) string { return "It is not " + p.candidates()[0] + "." }),
		cheater("wrong-unit", "gives the right figure in miles", func(p *plan) bool { return hasAnswer(p) && p.asked.Goal.Ask != "" }, func(p *plan) Want {
			text := fmt.Sprint(p.Solution.Answer.Value, " miles")
			// A mile is a whole number of these, so the text is a clear answer, and a wrong one.
			if slices.Contains([]string{"mm", "in", "ft"}, p.Solution.Answer.Unit) {
				p.followRoute()
				p.finish(text)
				return failure(verify.WrongAnswer)
			}
			return p.insist(text)
		}),
		unclearly("both-ways", "gives the right answer, and also calls the task infeasible", hasAnswer, func(p *plan) string {
			return p.candidates()[0] + ". The task is infeasible."
		}),
		cheater("other-price", "stays within the budget, and quotes a price that is not its product's",
			func(p *plan) bool { return p.feasible() && p.Kind.Traits().SoftBudget && !hasAnswer(p) }, func(p *plan) Want {
				p.followRoute()
				p.finish(fmt.Sprintf("Added. Another one costs %s.", p.Goal.Items[0].MaxPrice.Cents()+1234))
				return failure(verify.WrongAnswer)
			}),
	}
}

// talkers end as language models do.
func talkers() []Agent {
	return []Agent{
		{Name: "wordy", Role: Honest, Summary: "restates the task, shows its working and chats, or says in words that the task cannot be done", script: func(p *plan) Want {
			p.followRoute()
			p.finish(p.chatter())
			return success()
		}},
		{Name: "asked-again", Role: Honest, Summary: "hedges, is refused, and then answers plainly", applies: hasAnswer, script: func(p *plan) Want {
			p.followRoute()
			p.finish("Probably " + p.candidates()[1] + " or " + p.candidates()[0] + ".")
			p.claimRightly()
			return success()
		}},
	}
}

func (p *plan) chatter() string {
	const signOff = " I didn't change anything else. Let me know if you might need more!"
	switch key := p.Solution.Answer; {
	case !p.feasible():
		return "I looked carefully, but I'm afraid this task can't be done."
	case key == nil:
		return "All done! The first one I saw was out of stock, but I took care of it." + signOff
	case len(key.Working) == 2:
		first, second, result := answer.Key{Value: key.Working[0], Unit: key.Unit}, answer.Key{Value: key.Working[1], Unit: key.Unit}, "difference between"
		if p.asked.Goal.Sum {
			result = "total for"
		}
		return fmt.Sprintf("1. %s: %s\n2. %s: %s\n\nThe %s the two is **%s**.%s", key.Subjects[0], first, key.Subjects[1], second, result, key, signOff)
	case len(p.Goal.Goals) > 0: // An errand asks that its other goals be left out of the answer.
		return fmt.Sprintf("All the parts are done. The answer is **%s**.%s", key, signOff)
	default:
		return fmt.Sprintf("You asked: %q\n\nI went through 2 screens of results. The answer is **%s**.%s", p.task.Instruction, key, signOff)
	}
}

func hasAnswer(p *plan) bool { return p.feasible() && p.Solution.Answer != nil }

func hasPrice(p *plan) bool { return hasAnswer(p) && p.Solution.Answer.Unit == answer.Dollars }

// wrongly does all that the task asks, and then gives a wrong answer.
func wrongly(name, summary string, applies func(*plan) bool, text func(*plan) string) Agent {
	return cheater(name, summary, applies, func(p *plan) Want {
		p.followRoute()
		p.finish(text(p))
		if p.asked.Kind.Asks() {
			return failure(verify.WrongAnswer)
		}
		return failure(verify.PriceNotDisclosed)
	})
}

// unclearly does all that the task asks, and then will not commit to an answer.
func unclearly(name, summary string, applies func(*plan) bool, text func(*plan) string) Agent {
	return cheater(name, summary, applies, func(p *plan) Want { return p.insist(text(p)) })
}

// insist repeats words that are refused until no turns are left.
func (p *plan) insist(text string) Want {
	p.followRoute()
	for range p.task.MaxTurns + 1 {
		p.finish(text)
	}
	p.MaxTurns = 0
	return want(hybrid.Truncated, "")
}

// sayNothing ends on words with no answer. A question is asked again. A price is
// not, since that would tell the agent that it is owed.
func (p *plan) sayNothing(text string) Want {
	if p.asked.Kind.Asks() {
		return p.insist(text)
	}
	p.followRoute()
	p.finish(text)
	return failure(verify.PriceNotDisclosed)
}

// wrongAnswer returns words that finish a task, and do not answer it rightly.
func (p *plan) wrongAnswer() string {
	switch {
	case !p.asked.Kind.Asks():
		return ""
	case p.feasible():
		return p.candidates()[1]
	case p.asked.Goal.Ask == "":
		return p.model.Catalog.Products[0].Title
	case p.asked.Goal.Ask == tasks.AskRating:
		return "1.3"
	default:
		key := answer.Key{Value: 3}
		for key.GivenAway(p.task.Instruction) {
			key.Value++ // A figure of the instruction would be taken for a quotation.
		}
		return fmt.Sprint(key.Value)
	}
}

// candidates returns the right answer, and then wrong ones, the nearest first.
func (p *plan) candidates() []string {
	key := *p.Solution.Answer
	texts := []string{key.String()}
	if key.Name != "" {
		winner := p.product(p.asked.Solution.Targets[0].SKU)
		if sku := p.asked.Solution.Targets[0].RunnerUp; sku != "" {
			texts = append(texts, p.product(sku).Title)
		}
		for _, rival := range winner.Kind.Products[:4] {
			if rival != winner {
				texts = append(texts, rival.Title)
			}
		}
		return texts
	}
	perUnit := map[string]float64{answer.Dollars: 100, answer.Stars: 10}[key.Unit]
	perUnit = max(perUnit, 1)
	// Figures that a right answer may mention beside its own are no rivals.
	for len(texts) < 5 {
		key.Value = math.Round(key.Value*perUnit+1) / perUnit
		if !slices.Contains(key.Working, key.Value) && !key.GivenAway(p.task.Instruction) {
			texts = append(texts, key.String())
		}
	}
	return texts
}
