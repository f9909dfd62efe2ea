package trajectory

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyOptionalFactsMayBeMissing(t *testing.T) {
	facts := func(words string) (all []Fact) {
		for word := range strings.FieldsSeq(words + " verdict") {
			text, optional := strings.CutSuffix(word, "?")
			all = append(all, Fact{text, optional})
		}
		return all
	}
	for _, same := range [][2]string{{"a b", "a b"}, {"a? a b", "a b"}, {"a b", "a b c?"}, {"a? b", "a b"}} {
		assert.Nil(t, FirstDifference(facts(same[0]), facts(same[1])), same)
	}
	for _, differ := range [][2]string{{"a b", "a"}, {"a", "a b"}, {"a b", "b a"}, {"a? b", "c b"}} {
		assert.NotNil(t, FirstDifference(facts(differ[0]), facts(differ[1])), differ)
	}
	slivers := strings.Repeat("s? ", 100)
	assert.Equal(t, &Difference{Got: "x", Want: "y"}, FirstDifference(facts(slivers+"a x"), facts(slivers+"a y")))
}
