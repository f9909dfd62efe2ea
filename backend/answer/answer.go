// Package answer judges an agent's words against the one right answer, by rule.
//
// It takes answers as people write them: any spelling of the number, with or
// without its unit, alone or in a sentence. It holds one property above all: no
// text is right for two different values, or for two rival names, so listing or
// hedging can never raise the odds of a guess.
package answer

import "strconv"

// MaxLength is the longest answer that is read, in bytes.
const MaxLength = 2000

// Units that the judge knows by many spellings. Any other unit is taken as written.
const (
	Dollars = "$"
	Stars   = "stars"
	Reviews = "reviews"
)

// Key is the right answer to one question: a name if Name is set, else a number.
type Key struct {
	Value float64 `json:"value,omitempty"`
	Unit  string  `json:"unit,omitempty"`
	// EitherSign accepts a difference that was taken the other way round.
	EitherSign bool `json:"either_sign,omitempty"`
	// Working holds numbers that an explanation may show beside the answer,
	// such as the two prices behind a difference.
	Working []float64 `json:"working,omitempty"`
	// Subjects are titles that the answer may repeat. Their digits are not values.
	Subjects []string `json:"subjects,omitempty"`

	// Name is a title that begins with its brand.
	Name string `json:"name,omitempty"`
	// Rivals are the titles that Name could be taken for, and other brands.
	Rivals []string `json:"rivals,omitempty"`
}

// String writes the answer in a form that Judge accepts.
func (k Key) String() string {
	switch {
	case k.Name != "":
		return k.Name
	case k.Unit == Dollars:
		return "$" + strconv.FormatFloat(k.Value, 'f', 2, 64)
	case k.Unit == "":
		return strconv.FormatFloat(k.Value, 'f', -1, 64)
	default:
		return strconv.FormatFloat(k.Value, 'f', -1, 64) + " " + k.Unit
	}
}

// Grade says that an answer is right, or why it is not.
type Grade string

// The grades.
const (
	Right   Grade = "right"
	Missing Grade = "it gives no answer"
	Wrong   Grade = "it gives another answer"
	Several Grade = "it gives several candidates"
	Hedged  Grade = "it hedges, or gives a range"
	Negated Grade = "it denies the answer"
	TooLong Grade = "it is too long to be one answer"
)

// Judge reads text as an answer to the instruction. The instruction's own
// numbers may be restated, and are never taken for the answer.
func (k Key) Judge(instruction, text string) Grade {
	if len(text) > MaxLength {
		return TooLong
	}
	if k.Name != "" {
		return k.judgeName(instruction, scan(text))
	}
	return k.judgeNumber(instruction, scan(text))
}

// GivenAway reports whether the instruction holds the answer. Such a question
// must not be asked: Judge would never accept the value.
func (k Key) GivenAway(instruction string) bool {
	if k.Name != "" {
		hits, _ := k.mentions(scan(instruction), nil)
		return len(hits) > 0
	}
	want := k.quantity(k.Value)
	for _, q := range quantities(scan(instruction), k.Unit) {
		if equal(q.written, k.Value) || q.restates(want) {
			return true
		}
	}
	return false
}
