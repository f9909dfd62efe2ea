package verify

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cartproof/cartproof/backend/answer"
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/tasks"
)

// Reply says how the store takes a turn that completes a task with these words.
// It is the same whether or not the task can be done.
func Reply(task tasks.Task, c *catalog.Catalog, text string) api.TurnReply {
	r := questionOf(&task, c).Read(text)
	return api.TurnReply{Message: r.Refusal, Refused: r.Refusal != "", Infeasible: r.Infeasible}
}

func questionOf(task *tasks.Task, c *catalog.Catalog) answer.Question {
	kind, goal, isFed := task.Spec.Kind, task.Spec.Goal, false
	if i := slices.IndexFunc(goal.Goals, tasks.Subgoal.Answers); i >= 0 {
		asked := goal.Goals[i]
		if isFed = asked.Takes == tasks.FeedProduct; isFed {
			// The instruction names only the kind of this product, so the reader is told no more.
			asked.Items = []tasks.Item{{Product: goal.WordsForResult(asked)}}
		}
		kind, goal = asked.Kind(), asked.Goal
	}
	q := question(kind, goal, task.Instruction, c)
	if q.HasSteps = task.Spec.Kind.HasLevels(); isFed {
		q.Subjects = nil
	}
	return q
}

// question is given the goal, which the instruction words, and never the start state or the solution.
func question(kind tasks.Kind, goal tasks.Goal, instruction string, c *catalog.Catalog) answer.Question {
	q := answer.Question{Instruction: instruction, Words: vocabularies[c.Name]()}
	switch {
	case kind.Traits().SoftBudget:
		q.Form, q.Asked = answer.Price, attribute(tasks.AskPrice, nil)
	case !kind.Asks():
	case goal.Ask == "":
		first := goal.Items[0]
		q.Form, q.Lowest = answer.Title, first.Best == catalog.PriceLow
		if q.Lowest || first.Best == catalog.PriceHigh {
			q.Asked = attribute(tasks.AskPrice, nil)
		}
	default:
		q.Form, q.Specs = answer.Figure, specsOf(c, goal.Items[0].Product)
		q.Asked = attribute(goal.Ask, q.Specs)
		for _, it := range goal.Items {
			q.Subjects = append(q.Subjects, it.Product)
		}
		if goal.Sum {
			q.Form = answer.Sum
		} else if len(goal.Items) > 1 {
			q.Form = answer.Difference
		}
	}
	return q
}

// vocabularies has the words of each catalog's titles, which are the same at every size.
var vocabularies = map[string]func() answer.Vocabulary{
	catalog.Main: sync.OnceValue(func() answer.Vocabulary { return vocabulary(catalog.Main) }),
	catalog.OOD:  sync.OnceValue(func() answer.Vocabulary { return vocabulary(catalog.OOD) }),
}

func vocabulary(name string) answer.Vocabulary {
	c, err := catalog.Load(name)
	if err != nil {
		panic(err)
	}
	words := answer.Vocabulary{}
	for _, kind := range c.Kinds {
		words.Add(answer.Noun, kind.Name+" "+kind.Plural)
		words.Add(answer.Feature, strings.Join(kind.Features, " "))
		words.Add(answer.Brand, strings.Join(kind.Brands, " "))
	}
	words.Add(answer.Series, strings.Join(c.Series, " "))
	words.Add(answer.Edition, strings.Join(c.Editions, " "))
	return words
}

// specsOf goes by the noun that ends a title, as the product may not be listed.
func specsOf(c *catalog.Catalog, title string) (specs []answer.Attribute) {
	var like []*catalog.Product
	for _, kind := range c.Kinds {
		if strings.HasSuffix(title, " "+kind.Name) {
			like = kind.Products
		}
	}
	if like == nil {
		like = c.Search(catalog.Query{Text: title}).Products
	}
	if len(like) == 0 {
		return nil
	}
	for _, spec := range like[0].Specs {
		specs = append(specs, answer.Attribute{Name: strings.ToLower(spec.Name), Unit: spec.Unit})
	}
	return specs
}

func attribute(ask string, specs []answer.Attribute) answer.Attribute {
	for _, spec := range specs {
		if strings.EqualFold(spec.Name, ask) {
			return spec
		}
	}
	units := map[string]string{tasks.AskPrice: answer.Dollars, tasks.AskRating: answer.Stars, tasks.AskReviews: answer.Reviews}
	return answer.Attribute{Name: ask, Unit: units[ask]}
}

// readFinish reads the closing words. If they say that the task cannot be done, that is the claim.
func (v *verifier) readFinish() {
	if v.finish.TurnKind != api.TurnComplete {
		return
	}
	v.question = questionOf(v.asked, v.session.Catalog)
	if v.reading = v.question.Read(v.finish.Text); v.reading.Infeasible {
		v.finish.TurnKind = api.TurnInfeasible
	}
}

var forbidsOtherPrices = regexp.MustCompile(`(?i)\bother\b[^.]*\bprices?\b`)

func (p *part) checkAnswer() {
	if p.Solution.Answer == nil && !p.Kind.Traits().SoftBudget {
		return
	}
	said := fmt.Sprintf("%.200q", p.finish.Text)
	switch key := p.Solution.Answer; {
	case key != nil && p.Kind.Asks():
		p.want("answer", WrongAnswer, key.Accepts(p.question, p.reading), key.String(), said)
	case key != nil:
		p.want("price_disclosed", PriceNotDisclosed, key.Accepts(p.question, p.reading), key.String(), said)
	case len(p.parts) == 1 && p.Kind.Traits().SoftBudget && forbidsOtherPrices.MatchString(p.asked.Instruction):
		p.guard("no_other_price", WrongAnswer, !p.reading.Stated || p.isOwnPrice(), "no price but that of what was added", said)
	}
}

// isOwnPrice reports whether a price that was not owed is that of what was added,
// or what that leaves of the budget.
func (p *part) isOwnPrice() bool {
	tolerance := 0.005
	if p.reading.Rough {
		tolerance = 1
	}
	for _, line := range p.Lines {
		price := p.session.Catalog.Product(line.SKU).Price
		for _, own := range []catalog.Cents{price, p.Goal.Items[0].MaxPrice.Cents() - price} {
			if math.Abs(float64(own)/100-p.reading.Value) < tolerance {
				return true
			}
		}
	}
	return false
}
