package conformance

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPercentilesAreByNearestRank(t *testing.T) {
	var seconds []float64
	for i := 200; i > 0; i-- {
		seconds = append(seconds, float64(i))
	}
	assert.Equal(t, Times{Count: 200, P50: 100, P99: 198}, summarise(seconds))
	assert.Equal(t, Times{Count: 1, P50: 7, P99: 7}, summarise([]float64{7}))
	assert.Equal(t, Times{}, summarise(nil))
}
