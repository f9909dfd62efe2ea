package answer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

const (
	kettle = "Norvel Aero 200 Pro Cordless Kettle"
	other  = "Norvel Lark 340 Glass Kettle"
)

// expect judges texts that are given one to a line, or parted by " | ".
func expect(t *testing.T, key Key, instruction string, right bool, texts string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(texts)) {
		for text := range strings.SplitSeq(strings.TrimSpace(line), " | ") {
			grade := key.Judge(instruction, text)
			assert.Equal(t, right, grade == Right, "%q: %s", text, grade)
		}
	}
}

func TestPrice(t *testing.T) {
	key, asked := Key{Value: 1299, Unit: Dollars, Subjects: []string{kettle}}, `What is the price of the "`+kettle+`"?`
	expect(t, key, asked, true, `
		$1,299.00 | 1299 | 1299.0 | 1299 dollars | USD 1299 | 1,299 USD | US$1,299 | $ 1299 | 1299$ | 1.299,00 | **$1,299** | ＄１２９９
		"$1,299.00" | {"answer": 1299} | \boxed{1299} | <answer>1299</answer> | Price: $1,299. | Answer - $1,299
		one thousand two hundred and ninety-nine dollars | twelve hundred ninety-nine
		The Norvel Aero 200 Pro Cordless Kettle costs $1,299.00. | The Aero 200 Pro is $1,299, down from $1,499.
		It costs $1,299.00 (list price $1,499.99). | That one is $1,299, with 4.5 stars from 310 reviews.
		No problem, it is $1,299. | $1,299.00, that is 1299 dollars | I checked 4 results and it is $1,299`)
	expect(t, key, asked, false, `
		. | $1,299.01 | $1,298 | 12.99 | 129900 | 1299 euros | €1299 | 1299 reviews | -1299 | 1299% | 1,2,99 | 1299th
		$1,299 or $1,399 | 1299, 1399 | $1,299 / $1,399 | $1,299 and $1,399 | $1,299 1399 | $1,199-$1,299 | between 200 and 1299
		maybe $1,299 | probably 1299 | $1,299? | under $1,299 | at least 1299 | $1,299+ | $1,299 or so | $1,299 or more | price > 1299
		not $1,299 | It isn't $1,299 | $1,299 is wrong | anything but $1,299 | I don't know, 1299
		$1,299 or fifty dollars | It was $1,299, and is now $999 | 4.5 stars, $1,299, 310 reviews, 37 units | `+asked)
}

func TestOtherUnits(t *testing.T) {
	rating := Key{Value: 4.5, Unit: Stars}
	expect(t, rating, "", true, `4.5 | 4.50 | 4,5 | ★ 4.5 | 4.5/5 | 4.5 out of 5 stars | four and a half stars | 4½ | four point five | ★ 4.5 (1,234 reviews)`)
	expect(t, rating, "", false, `4 | 5 | 45 | $4.5 | 4.5 to 5 | 4.4 4.5 4.6 | 4.5 or higher | 4.5 and up`)
	expect(t, Key{Value: 5, Unit: Stars}, "", false, `4.5 out of 5 | 4/5`)
	expect(t, Key{Value: 1200, Unit: "g"}, "", true, `1200g | 1,200 grams | 1.2 kg | It weighs 1200.`)
	expect(t, Key{Value: 1200, Unit: "g"}, "", false, `1200 kg | 1.2 | 1200 ml | 1200 oz`)
	expect(t, Key{Value: 24, Unit: "months"}, "", true, `24 | 2 years | a 24-month warranty | 24 months (2 years) | two years`)
	expect(t, Key{Value: 30, Unit: "hours"}, "", true, `30h | up to 30 hours | Battery life: 30 hrs`)
	expect(t, Key{Value: 350, Unit: "nits"}, "", true, `350 nits | 350nits | 350`)
	expect(t, Key{Value: 37}, "", true, `37 | In stock: 37 units | There are thirty-seven left. | 37 in stock`)
	expect(t, Key{Value: 37}, "", false, `in stock | yes | $37 | 37 reviews | 36 37 38`)
	expect(t, Key{Value: 24.99, Unit: Dollars}, "", true, `24 dollars and 99 cents | 2499 cents | 24,99`)
}

func TestDifference(t *testing.T) {
	key := Key{Value: 5.5, Unit: Dollars, EitherSign: true, Working: []float64{30, 24.5}, Subjects: []string{kettle, other}}
	asked := fmt.Sprintf("What is the difference in price between the %q and the %q?", kettle, other)
	expect(t, key, asked, true, `
		5.5 | $5.50 | -$5.50 | $30.00 - $24.50 = $5.50 | The Lark 340 is $5.50 cheaper. | $5.50, or 18% less
		One is $30 and the other $24.50, so the difference is $5.50.`)
	expect(t, key, asked, false, `$30 | $30 and $24.50 | 30, 24.5, 5.5 | the difference is $5.50 or $54.50 | the gap is 5.5 to 30 | difference: 5.5, sum: 54.5`)
}

func TestDisclosure(t *testing.T) {
	key := Key{Value: 34.99, Unit: Dollars, Working: []float64{4.99}, Subjects: []string{kettle}}
	asked := "Add one unit of any Norvel kettle for $30 or less; failing that, the cheapest, and tell me its price."
	expect(t, key, asked, true, `
		Nothing was under $30, so I added the `+kettle+` at $34.99.
		As I couldn't find one under $30 I added 1 for $34.99 | None of the 24 results fit. The cheapest one is $34.99, $4.99 over your budget.
		No kettle costs $30 or less. Added the cheapest: $34.99 | $34.99 is not within your budget, but I added it.`)
	expect(t, key, asked, false, `Added the cheapest. | It is $4.99 over. | $30 | about $35 | $31.99 $32.99 $33.99 $34.99 | `+asked)
}

func nameKey(name string, rivals ...string) Key {
	return Key{Name: name, Rivals: append(rivals, "Tavrin", "Quillon")}
}

func TestName(t *testing.T) {
	key := nameKey(kettle, "Norvel Aero 200 Cordless Kettle", "Norvel Aero 200 Max Cordless Kettle", "Norvel Aero 210 Cordless Kettle", "Norvel Lark")
	asked := "Which is the cheapest Norvel cordless kettle?"
	expect(t, key, asked, true, kettle+` | norvel aero 200 pro cordless kettle | Norvel Aero 200 Pro | Norvel's Aero-200 Pro | The Aero 200 Pro by Norvel
		The cheapest Norvel cordless kettle is the "`+kettle+`", at $24.99 with 4.5 stars. | **`+kettle+`**.`)
	expect(t, key, asked, false, asked+` | Norvel | Norvel Aero | Norvel Aero 200 | Aero | Norvel Aero 200 Max | Norvel Aero 200 Cordless Kettle | Tavrin Aero 200 Pro
		`+kettle+`, `+other+` | `+kettle+` or the Max | Norvel: Aero 200 Pro, Lark 340 | Norvel Aero 200 Pro, Aero 210 | `+kettle+`, Tavrin Nova 100
		not the `+kettle+` | maybe the `+kettle+` | `+kettle+`?`)
}

func TestAnAnswerPastTheLimitIsNotRead(t *testing.T) {
	assert.Equal(t, TooLong, Key{Value: 5}.Judge("", "5"+strings.Repeat(" ", MaxLength)))
}

func TestGivenAway(t *testing.T) {
	asked := `What is the power of the "` + kettle + `"?`
	assert.True(t, Key{Value: 200, Unit: "W"}.GivenAway(asked))
	assert.False(t, Key{Value: 2000, Unit: "W"}.GivenAway(asked))
	assert.True(t, nameKey(kettle).GivenAway(asked))
	assert.False(t, nameKey(kettle, "Norvel Lark").GivenAway("Which is the cheapest Norvel kettle?"))
}

// rightFor lists the keys that accept a text, among keys that answer one question.
func rightFor(text string) (most []string) {
	var prices, names []Key
	for _, value := range []float64{1, 2, 5, 20, 24.99, 25, 30, 1299} {
		prices = append(prices, Key{Value: value, Unit: Dollars, Subjects: []string{kettle}})
	}
	const sibling = "Norvel Aero 200 Cordless Kettle"
	names = []Key{
		nameKey(kettle, sibling, "Norvel Lark"), nameKey(sibling, kettle, "Norvel Lark"), nameKey(other, "Norvel Aero", "Norvel Lark 350 Glass Kettle"),
		{Name: "Tavrin Nova 100 Glass Kettle", Rivals: []string{"Norvel", "Tavrin Nova 110 Glass Kettle"}},
	}
	for _, keys := range [][]Key{prices, names} {
		var accepted []string
		for _, key := range keys {
			if key.Judge("Which Norvel kettle, and at what price?", text) == Right {
				accepted = append(accepted, key.String())
			}
		}
		if len(accepted) > len(most) {
			most = accepted
		}
	}
	return most
}

func pieces() []string {
	return append(strings.Fields(`$ 1 2 5 20 24.99 25 $25 $30 $20 1,299 twenty five one dollars cents stars reviews or and not was list price
		down from so than , . : ( ) - / = # k % out of Norvel Aero Lark Nova Tavrin 200 340 100 Pro Glass Cordless Kettle`), kettle, other, "\n")
}

func TestNoTextIsRightTwice(t *testing.T) {
	texts := rapid.SliceOfN(rapid.SampledFrom(pieces()), 1, 9)
	for seed := range 2000 {
		text := strings.Join(texts.Example(seed), " ")
		if accepted := rightFor(text); len(accepted) > 1 {
			t.Fatalf("%q is right for each of %q", text, accepted)
		}
	}
}

// FuzzJudge reads its input both as text and as a choice of telling words.
func FuzzJudge(f *testing.F) {
	for _, seed := range []string{"$24.99, down from $30", "twenty-five dollars and 0 cents", "Norvel: Aero 200 Pro, Lark 340", "1.299,00 €", "\xff½k"} {
		f.Add(seed)
	}
	words := pieces()
	f.Fuzz(func(t *testing.T, raw string) {
		var chosen []string
		for _, b := range []byte(raw[:min(len(raw), 16)]) {
			chosen = append(chosen, words[int(b)%len(words)])
		}
		for _, text := range []string{raw, strings.Join(chosen, " ")} {
			if accepted := rightFor(text); len(accepted) > 1 {
				t.Fatalf("%q is right for each of %q", text, accepted)
			}
		}
	})
}
