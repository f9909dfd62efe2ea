package screens

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFewInterfacesHaveEveryChoice(t *testing.T) {
	few, many := Sample(0), Sample(200)
	assert.LessOrEqual(t, len(few), 12)
	assert.Equal(t, few, many[:len(few)])
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(many))), 200)
	seen := map[[2]string]bool{}
	for _, name := range few {
		ui, err := Interface(name, "")
		require.NoError(t, err)
		for axis, choice := range ui.Choices {
			seen[[2]string{axis, choice}] = true
		}
	}
	for _, axis := range Axes() {
		for _, choice := range axis.Choices {
			assert.True(t, seen[[2]string{axis.Name, choice}], "%s: %s", axis.Name, choice)
		}
	}
}
