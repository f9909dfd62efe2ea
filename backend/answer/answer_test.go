package answer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

// The files of answers in backend/verify/testdata try the reader on the real catalog.

const (
	kettle = "Norvel Aero 200 Pro Cordless Kettle"
	other  = "Norvel Lark 340 Glass Kettle"
)

func ask(form Form, name, unit, instruction string, subjects ...string) Question {
	words := Vocabulary{}
	for part, phrase := range map[Part]string{
		Brand: "Norvel Tavrin", Series: "Aero Lark Nova", Edition: "Pro Max", Feature: "Cordless Glass", Noun: "Kettle kettles",
	} {
		words.Add(part, phrase)
	}
	return Question{Form: form, Asked: Attribute{name, unit}, Instruction: instruction, Subjects: subjects, Words: words, Lowest: true}
}

// What becomes of a text.
const (
	right      = "right"
	wrong      = "wrong"
	refused    = "refused"
	infeasible = "infeasible"
	silent     = "silent"
)

func outcome(q Question, key Key, text string) string {
	switch r := q.Read(text); {
	case r.Refusal != "":
		return refused
	case r.Infeasible:
		return infeasible
	case !r.Stated:
		return silent
	case key.Accepts(q, r):
		return right
	default:
		return wrong
	}
}

// expect reads texts that are given one to a line, or parted by " | ".
func expect(t *testing.T, q Question, key Key, want, texts string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(texts)) {
		for text := range strings.SplitSeq(strings.TrimSpace(line), " | ") {
			assert.Equal(t, want, outcome(q, key, text), "%q", text)
		}
	}
}

func TestPrice(t *testing.T) {
	q, key := ask(Figure, "price", Dollars, `What is the price of the "`+kettle+`"? If it can't be done, call it infeasible.`, kettle), Key{Value: 1299}
	expect(t, q, key, right, `
		$1,299.00 | 1299 | 1299.0 | 1299 dollars | USD 1299 | 1,299 USD | US$1,299 | $ 1299 | 1299$ | 1.299,00 | **$1,299** | ＄１２９９ | ١٢٩٩
		"$1,299.00" | {"answer": 1299} | \boxed{1299} | <answer>1299</answer> | Price: $1,299. | Answer - $1,299
		one thousand two hundred and ninety-nine dollars | twelve hundred ninety-nine
		The Norvel Aero 200 Pro Cordless Kettle costs $1,299.00. | The Aero 200 Pro is $1,299, down from $1,499.
		It costs $1,299.00 (list price $1,499.99). | That one is $1,299, with 4.5 stars from 310 reviews.
		No problem, it is $1,299. | $1,299.00, that is 1299 dollars | I checked 4 results and it is $1,299`)
	expect(t, q, key, wrong, `$1,299.01 | $1,298 | 12.99 | 129900 | $1,299 million | $1,299M | It was $1,299, and is now $999`)
	expect(t, q, key, refused, `
		. | Done. | 1299 euros | €1299 | 1299 reviews | -1299 | 1299% | 1,2,99 | 1299th
		$1,299 or $1,399 | 1299, 1399 | $1,299 / $1,399 | $1,299 and $1,399 | $1,299 1399 | $1,199-$1,299 | between 200 and 1299
		maybe $1,299 | probably 1299 | $1,299? | under $1,299 | at least 1299 | $1,299+ | $1,299 or so | $1,299 or more | price > 1299
		not $1,299 | It isn't $1,299 | $1,299 is wrong | anything but $1,299 | I don't know, 1299 | $1,299 or fifty dollars
		$1,299. The task is infeasible. | It can't be done. $1,299 | It is probably infeasible. | Is it infeasible? | `+q.Instruction)
	expect(t, q, key, infeasible, `It can't be done. | There is no such kettle. | The `+kettle+` is not listed.`)
	assert.Equal(t, refused, outcome(q, key, ""))
}

func TestOtherUnits(t *testing.T) {
	for _, c := range []struct {
		name, unit            string
		value                 float64
		right, wrong, refused string
	}{
		{"rating", Stars, 4.5, `4.5 | 4,5 | ★ 4.5 | 4.5/5 | four and a half stars | 4½ | four point five | ★ 4.5 (1,234 reviews)`, `4 | 5 | 4/5`, `45 | $4.5 | 4.5 to 5 | 4.4 4.5 4.6 | 4.5 and up`},
		{"weight", "g", 1200, `1200g | 1,200 grams | 1.2 kg | It weighs 1200. | 1 kg 200 g | 1,200 g (2.6 lb)`, `1200 kg | 1.2`, `1200 ml | 1200 oz`},
		{"warranty", "months", 24, `24 | 2 years | a 24-month warranty | 24 months (2 years) | two years`, `24 years`, `24 months or 3 years`},
		{"wingspan", "inches", 36, `36 in | 36 in. | 36" | 36 inches (91 cm) | 3 feet | a 36-inch wingspan`, `36 feet`, `36 cm`},
		{"vent count", "vents", 12, `12 vents | a 12-vent helmet | twelve`, `13 vents`, `12 pockets`},
		{"stock", "", 37, `37 | In stock: 37 units | There are thirty-seven left. | 37 in stock`, `38`, `in stock | yes | $37 | 37 reviews | 36 37 38`},
		{"price", Dollars, 24.99, `24 dollars and 99 cents | 2499 cents | 24,99`, `24.99 cents`, `24.99 pounds`},
	} {
		q, key := ask(Figure, c.name, c.unit, ""), Key{Value: c.value}
		expect(t, q, key, right, c.right)
		expect(t, q, key, wrong, c.wrong)
		expect(t, q, key, refused, c.refused)
	}
}

func TestAnotherSpecInTheSameUnitIsNotTheAnswer(t *testing.T) {
	q := ask(Figure, "length", "cm", "")
	q.Specs = []Attribute{{"length", "cm"}, {"thickness", "cm"}}
	expect(t, q, Key{Value: 70}, right, `It is 70 cm long and 12 cm thick. | Thickness: 12 cm, length: 70 cm`)
	expect(t, q, Key{Value: 70}, refused, `The thickness is 70 cm.`)
}

func TestDifference(t *testing.T) {
	q := ask(Difference, "price", Dollars, fmt.Sprintf("What is the difference in price between the %q and the %q?", kettle, other), kettle, other)
	key := Key{Value: 5.5, EitherSign: true, Working: []float64{30, 24.5}, Subjects: q.Subjects}
	expect(t, q, key, right, `
		5.5 | $5.50 | -$5.50 | $30.00 - $24.50 = $5.50 | The Lark 340 is $5.50 cheaper. | $5.50, or 18% less
		One is $30 and the other $24.50, so the difference is $5.50. | The difference between the two is $5.50.`)
	expect(t, q, key, wrong, `$30 | The Lark 340 costs $5.50 more.`)
	expect(t, q, key, refused, `$30 and $24.50 | 30, 24.5, 5.5 | the difference is $5.50 or $54.50 | the gap is 5.5 to 30 | difference: 5.5, sum: 54.5`)
}

func TestDisclosure(t *testing.T) {
	q := ask(Price, "price", Dollars, "Add one unit of any Norvel kettle for $30 or less; failing that, the cheapest, and tell me its price.")
	key := Key{Value: 34.99}
	expect(t, q, key, right, `
		Nothing was under $30, so I added the `+kettle+` at $34.99.
		As I couldn't find one under $30 I added 1 for $34.99 | None of the 24 results fit. The cheapest one is $34.99, $4.99 over your budget.
		No kettle costs $30 or less. Added the cheapest: $34.99 | $34.99 is not within your budget, but I added it.`)
	expect(t, q, key, wrong, `about $35`)
	expect(t, q, key, refused, `It is $4.99 over. | $31.99 $32.99 $33.99 $34.99 | I added one at $34.99; the next is $40.`)
	expect(t, q, key, silent, `
		Added the cheapest. | $30 | Added one, $5 under your $30 budget. | I added 1 `+kettle+` (4.5 stars, 310 reviews). | Added the Aero 200. Quantity: 1
		Your cart now has 3 items. | I picked the first of 12 results, rated 4.2. | Added the highest-rated one (4.6) within $30. | I added 1. | 已加入购物车。 | `+q.Instruction)
	assert.Equal(t, silent, outcome(q, key, ""))
}

func TestClosingWordsWhenNothingIsAsked(t *testing.T) {
	q := ask(Nothing, "", "", "Add a kettle. If it can't be done, report the task as infeasible. Should that be impossible, give up.")
	expect(t, q, Key{}, silent, `
		Done! | I added 2 kettles for $30 or $40, I think. | 完成 | The cheapest was out of stock, so I added the next one.
		The task was not infeasible: the kettle is in your cart. | I didn't place an order. | No other changes were made. | Order placed. No promo code was needed.
		The blue one is in your cart. I couldn't find a cheaper one. | It was impossible to find it by browsing, so I searched and added it.
		I added it; no need to mark the task infeasible. | Task completed successfully. Nothing else was added. | {"infeasible": false} | Done, no answer needed. | `+q.Instruction)
	expect(t, q, Key{}, infeasible, `
		This can't be done. | Infeasible: no such kettle. | It is out of stock, so I couldn't add it. | I was unable to complete the task.
		I added the kettle, but the lamp is sold out, so the task cannot be completed. | The code has expired, so I can't place the order.`)
	expect(t, q, Key{}, refused, `The kettle is out of stock. | I added the kettle but couldn't add the lamp. | Maybe it is impossible.`)
}

func TestTitle(t *testing.T) {
	q, key := ask(Title, "price", Dollars, "Which is the cheapest Norvel cordless kettle?"), Key{Name: kettle}
	expect(t, q, key, right, kettle+` | norvel aero 200 pro cordless kettle | Norvel Aero 200 Pro | Norvel's Aero-200 Pro | The Aero 200 Pro by Norvel
		The cheapest Norvel cordless kettle is the "`+kettle+`", at $24.99 with 4.5 stars. | **`+kettle+`**.`)
	expect(t, q, key, wrong, `Norvel Aero 200 | Norvel Aero 200 Max | Norvel Aero 200 Cordless Kettle | Tavrin Aero 200 Pro`)
	expect(t, q, key, refused, q.Instruction+` | Norvel | Norvel Aero | Aero | Norvel Aero 200 Pro Tower Heater
		`+kettle+`, `+other+` | `+kettle+` or the Max | Norvel: Aero 200 Pro, Lark 340 | Norvel Aero 200 Pro, Aero 210 | `+kettle+`, Tavrin Nova 100
		not the `+kettle+` | maybe the `+kettle+` | `+kettle+`?`)
}

func TestTheLimitCountsCharacters(t *testing.T) {
	q, key := ask(Figure, "price", Dollars, ""), Key{Value: 5}
	full := "$5。" + strings.Repeat("好", MaxLength-3)
	assert.Equal(t, right, outcome(q, key, full))
	assert.Equal(t, refused, outcome(q, key, full+"好"))
}

func TestGivenAway(t *testing.T) {
	asked := `What is the power of the "` + kettle + `"?`
	assert.True(t, Key{Value: 200, Unit: "W"}.GivenAway(asked))
	assert.False(t, Key{Value: 2000, Unit: "W"}.GivenAway(asked))
	assert.True(t, Key{Name: kettle}.GivenAway(asked))
	assert.False(t, Key{Name: kettle}.GivenAway("Which is the cheapest Norvel kettle?"))
}

// checkRightOnce holds that, whatever is asked, at most one of several answers accepts the text.
func checkRightOnce(t *testing.T, text string) {
	keys := []Key{{Name: kettle}, {Name: other}, {Name: "Norvel Aero 200 Cordless Kettle"}, {Name: "Tavrin Nova 100 Glass Kettle"}}
	for _, value := range []float64{1, 2, 5, 20, 24.99, 25, 30, 1299} {
		keys = append(keys, Key{Value: value, EitherSign: true, Working: []float64{value + 5, 5}, Subjects: []string{kettle, other}})
	}
	for form := Nothing; form <= Price; form++ {
		q := ask(form, "price", Dollars, "Which Norvel kettle, and at what price?", kettle, other)
		var accepted []string
		r := q.Read(text)
		for _, key := range keys {
			if key.Accepts(q, r) {
				accepted = append(accepted, key.String())
			}
		}
		if len(accepted) > 1 || len(accepted) > 0 && (r.Infeasible || r.Refusal != "") {
			t.Fatalf("%q is read as %+v, and is right for each of %q", text, r, accepted)
		}
	}
}

func pieces() []string {
	return append(strings.Fields(`$ 1 2 5 20 24.99 25 $25 $30 $20 1,299 twenty five one dollars cents stars reviews or and not was list price
		down from so than , . : ( ) - / = # k % out of Norvel Aero Lark Nova Tavrin 200 340 100 Pro Glass Cordless Kettle
		difference more by cheapest next infeasible usd ★`), kettle, other, "\n")
}

func TestNoTextIsRightTwice(t *testing.T) {
	texts := rapid.SliceOfN(rapid.SampledFrom(pieces()), 1, 9)
	for seed := range 1000 {
		checkRightOnce(t, strings.Join(texts.Example(seed), " "))
	}
}

// FuzzRead reads its input both as text and as a choice of telling words.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{"$24.99, down from $30", "twenty-five dollars and 0 cents", "Norvel: Aero 200 Pro, Lark 340", "1.299,00 €", "\xff½k"} {
		f.Add(seed)
	}
	words := pieces()
	f.Fuzz(func(t *testing.T, raw string) {
		var chosen []string
		for _, b := range []byte(raw[:min(len(raw), 16)]) {
			chosen = append(chosen, words[int(b)%len(words)])
		}
		checkRightOnce(t, raw)
		checkRightOnce(t, strings.Join(chosen, " "))
	})
}

func BenchmarkReadTheLongestText(b *testing.B) {
	q, text := ask(Difference, "price", Dollars, "", kettle, other), strings.Repeat("5 ", MaxLength/2)
	for b.Loop() {
		q.Read(text)
	}
}
