package tasks

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var wordOrDigits = regexp.MustCompile(`[a-z]+|\d+`)

// withSynonyms adds to an instruction the goal's own term for what it says in other words: "2" for "two" or "x2".
func withSynonyms(instruction string) string {
	said, numbers := []string{instruction}, numberWords()
	terms := map[string]string{"confirmation": "confirm", "cost": AskPrice, "costs": AskPrice, "weigh": "weight", "weighs": "weight"}
	for _, word := range wordOrDigits.FindAllString(strings.ToLower(instruction), -1) {
		if n := slices.Index(numbers, word); n >= 0 {
			word = strconv.Itoa(n)
		}
		said = append(said, word, terms[word])
	}
	return strings.Join(said, " ")
}
