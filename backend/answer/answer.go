// Package answer reads an agent's closing words, by rule, and compares them with
// the right answer. It reads first and compares second.
//
// Question.Read finds the one figure or product that a text asserts. It has no
// solution to look at, so a refusal reveals nothing, and no text can be right
// for two values. Key.Accepts then compares what was read.
package answer

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// MaxLength is the longest text that is read, in characters.
const MaxLength = 2000

// maxMentions is more figures and products than any answer needs, and bounds the work of comparing them.
const maxMentions = 100

// The units of the facts that every product has. A count of stock has none.
const (
	Dollars = "$"
	Stars   = "stars"
	Reviews = "reviews"
)

// Form is what an instruction wants to be told.
type Form int

// The forms.
const (
	// Nothing is asked, so a text matters only if it says that the task cannot be done.
	Nothing Form = iota
	// Figure is one product's. Difference and Sum are of two products' figures.
	Figure
	Difference
	Sum
	// Title names a product.
	Title
	// Price is that of the product which was added. A text may leave it out, as
	// the reader does not know whether it is owed.
	Price
)

// Attribute is a fact that products have, such as "battery life" in "hours".
type Attribute struct{ Name, Unit string }

// Question is all that the reader knows. Every field follows from the instruction
// and from what the store shows to anyone; none may depend on the task's solution.
type Question struct {
	Form        Form
	Instruction string
	// Asked is the attribute in question, and Specs are all that its kind of product has.
	Asked Attribute
	Specs []Attribute
	// Subjects are the titles that the instruction names.
	Subjects []string
	// Lowest means that a Title goes to the least of Asked, and not to the most.
	Lowest bool
	// HasSteps means that the task may be done though one of its steps is ruled out.
	HasSteps bool
	Words    Vocabulary
}

// Reading is what a text asserts. The zero Reading asserts nothing.
type Reading struct {
	// Refusal, if set, asks the agent to say it again. Nothing else is then set.
	Refusal string
	// Infeasible means that the text says that the task cannot be done.
	Infeasible bool
	// Stated means that the text gives a Value, in the unit of the question, or a product.
	Stated bool
	Value  float64
	// Rough means that the value is given as "about" so much.
	Rough bool

	product title
	// larger is the subject that a difference is said to favour, if any.
	larger string
}

// Read finds what a text asserts.
func (q Question) Read(words string) Reading {
	if utf8.RuneCountInString(words) > MaxLength {
		return q.refuse("the text is longer than " + strconv.Itoa(MaxLength) + " characters")
	}
	t := q.parse(words)
	if q.Form != Nothing && len(t.mentions) > maxMentions {
		return q.refuse(givesSeveral)
	}
	switch q.Form {
	case Nothing:
		return q.readReport(t)
	case Title:
		return q.readTitle(t)
	case Price:
		return q.readPrice(t)
	default:
		return q.readFigure(t)
	}
}

// The reasons for a refusal.
const (
	givesNone    = "the text gives no clear answer"
	givesSeveral = "the text gives more than one answer"
	hedges       = "the text does not commit to one answer"
	saysBoth     = "the text leaves it unclear whether the task could be done"
)

func (q Question) refuse(reason string) Reading {
	request := "Answer with just the figure, as the store would show it"
	switch q.Form {
	case Nothing:
		request = "Finish with no text if it is done"
	case Title:
		request = "Answer with just the product's full title"
	case Price:
		request = "Finish again, and if you give a price, give just that of the product that you added"
	}
	return Reading{Refusal: reason + ", so the task is not finished. " + request + "; or report the task as infeasible."}
}

// Key is the right answer to one question: a name if Name is set, else a number.
type Key struct {
	Value float64 `json:"value,omitempty"`
	Unit  string  `json:"unit,omitempty"`
	// EitherSign marks a difference.
	EitherSign bool `json:"either_sign,omitempty"`
	// Subjects are the titles that Value is about. For a difference or a sum,
	// Working holds the figure of each.
	Working  []float64 `json:"working,omitempty"`
	Subjects []string  `json:"subjects,omitempty"`

	// Name is a product's title.
	Name string `json:"name,omitempty"`
}

// String writes the answer in a form that is read as it.
func (k Key) String() string {
	switch {
	case k.Name != "":
		return k.Name
	case k.Unit == Dollars:
		return "$" + strconv.FormatFloat(k.Value, 'f', 2, 64)
	default:
		return strings.TrimSpace(strconv.FormatFloat(k.Value, 'f', -1, 64) + " " + k.Unit)
	}
}

// Accepts reports whether a reading of an answer to the question is this answer.
func (k Key) Accepts(q Question, r Reading) bool {
	if !r.Stated {
		return false
	}
	if k.Name != "" {
		own := q.Words.titleOf(k.Name)
		return r.product.model() == own.model() && r.product.shortens(own)
	}
	if i := slices.Index(k.Subjects, r.larger); k.EitherSign && i >= 0 && len(k.Working) == 2 && k.Working[i] < k.Working[1-i] {
		return false
	}
	return equal(r.Value, k.Value)
}

// GivenAway reports whether the instruction holds the answer. Such a question
// must not be asked, as the reader takes the instruction's figures for restated.
func (k Key) GivenAway(instruction string) bool {
	if k.Name != "" {
		return strings.Contains(scan(instruction).String(), scan(k.Name).String())
	}
	asked := unitOf(k.Unit)
	return slices.ContainsFunc(withFigures(scan(instruction), asked), func(t token) bool {
		return t.kind == figure && (equal(t.amount.written, k.Value) || t.amount.dimension == asked.dimension && equal(t.amount.in(asked), k.Value))
	})
}
