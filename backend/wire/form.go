package wire

import (
	"strings"
	"unicode/utf16"
)

// MaxFieldLength is how many UTF-16 code units a field holds.
const MaxFieldLength = 200

// fieldSeparator can be in no field, as a field has one line.
const fieldSeparator = "\n"

// JoinFields returns the [Request.Text] of a node that sends fields with these texts.
func JoinFields(texts ...string) string { return strings.Join(texts, fieldSeparator) }

// SplitFields returns the texts of exactly n fields. Those that text lacks are empty,
// and those that it has too many are dropped.
func SplitFields(text string, n int) []string {
	texts := make([]string, n)
	copy(texts, strings.Split(text, fieldSeparator))
	return texts
}

// FitsFields reports whether n fields could have held text.
func FitsFields(text string, n int) bool {
	for field := range strings.SplitSeq(text, fieldSeparator) {
		n--
		if n < 0 || len(utf16.Encode([]rune(field))) > MaxFieldLength {
			return false
		}
	}
	return true
}
