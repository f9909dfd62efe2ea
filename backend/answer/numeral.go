package answer

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	plainNumeral    = regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?$`)
	europeanNumeral = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(\.\d{3})+),\d{1,2}$`)
)

// parseNumeral returns NaN, which equals nothing, for digits that are no one number.
func parseNumeral(text string) float64 {
	switch {
	case plainNumeral.MatchString(text):
		text = strings.ReplaceAll(text, ",", "")
	case europeanNumeral.MatchString(text):
		text = strings.Replace(strings.ReplaceAll(text, ".", ""), ",", ".", 1)
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return math.NaN()
	}
	return value
}

// parseWords reads a number in words, and returns the index after it: start if there is none.
func parseWords(ts tokens, start int) (value float64, end int) {
	thousands, group := 0, 0
	room := 100 // the next word must be worth less, so "four five" is two numbers
	end = start
	for i := start; i < len(ts); i++ {
		text := ts[i].text
		n := wordValue(text)
		switch {
		case n >= 0 && n < room && (n > 0 || i == start):
			group, room = group+n, 0
			if n >= 20 {
				room = 10
			}
		case text == "hundred" && group < 100 && (group > 0 || i == start):
			group, room = max(group, 1)*100, 100
		case text == "thousand" && thousands == 0:
			thousands, group, room = max(group, 1)*1000, 0, 100
		case i == end && i > start && (text == "-" && ts[i].glued || text == "and" && room == 100):
			continue
		default:
			return withDecimals(ts, float64(thousands+group), start, end)
		}
		end = i + 1
	}
	return float64(thousands + group), end
}

func withDecimals(ts tokens, value float64, start, end int) (float64, int) {
	if end == start || ts.at(end) != "point" {
		return value, end
	}
	for i, place := end+1, 0.1; ; i, place = i+1, place/10 {
		digit := wordValue(ts.at(i))
		if digit < 0 || digit > 9 {
			return value, end
		}
		value, end = value+float64(digit)*place, i+1
	}
}

var numberWords = map[string]int{
	"zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
	"eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16, "seventeen": 17, "eighteen": 18, "nineteen": 19,
	"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90,
}

// wordValue returns -1 for a word that is no number below 100.
func wordValue(text string) int {
	if n, found := numberWords[text]; found {
		return n
	}
	return -1
}
