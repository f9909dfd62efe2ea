package model

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The Python package ships without this one, so it holds a copy.
func TestThePythonHarnessKnowsTheSameOverflows(t *testing.T) {
	source, err := os.ReadFile("../../../python/src/cartproof/_chat.py")
	require.NoError(t, err)
	copied := "(?i)"
	for _, line := range regexp.MustCompile(`(?m)^    r"(.*)",?$`).FindAllSubmatch(source, -1) {
		copied += string(line[1])
	}
	assert.Equal(t, overflow.String(), copied)
}
