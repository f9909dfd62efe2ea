package conformance

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyOptionalFactsMayBeMissing(t *testing.T) {
	facts := func(words string) (all []fact) {
		for word := range strings.FieldsSeq(words + " verdict") {
			text, optional := strings.CutSuffix(word, "?")
			all = append(all, fact{text, optional})
		}
		return all
	}
	for _, same := range [][2]string{{"a b", "a b"}, {"a? a b", "a b"}, {"a b", "a b c?"}, {"a? b", "a b"}} {
		assert.NoError(t, firstDifference(facts(same[0]), facts(same[1])), same)
	}
	for _, differ := range [][2]string{{"a b", "a"}, {"a", "a b"}, {"a b", "b a"}, {"a? b", "c b"}} {
		assert.Error(t, firstDifference(facts(differ[0]), facts(differ[1])), differ)
	}
	slivers := strings.Repeat("s? ", 100)
	assert.EqualError(t, firstDifference(facts(slivers+"a x"), facts(slivers+"a y")), "the device has x, but the simulated phone has y")
}
