package wire

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAFormsTextsComeApartAgain(t *testing.T) {
	assert.Equal(t, []string{"", "a, b", ""}, SplitFields(JoinFields("", "a, b", ""), 3))
	assert.Equal(t, []string{"10", ""}, SplitFields("10", 2))
	assert.Equal(t, []string{"10"}, SplitFields("10\n20", 1))
}

func TestEachFieldOfAFormHasTheLimit(t *testing.T) {
	full := strings.Repeat("😀", MaxFieldLength/2)
	assert.True(t, FitsFields(JoinFields(full, full), 2))
	assert.True(t, FitsFields("", 1))
	assert.False(t, FitsFields(JoinFields("", full+"x"), 2))
	assert.False(t, FitsFields(JoinFields("a", "b", "c"), 2))
}
