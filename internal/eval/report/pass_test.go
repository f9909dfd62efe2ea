package report

import (
	"math"
	"math/bits"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPassesAreUnbiased(t *testing.T) {
	const n, chance = 7, 0.3
	var anyMean, allMean [n]float64
	for rewards := range uint(1 << n) {
		var row Row
		successes := bits.OnesCount(rewards)
		row.addPasses(n, successes)
		weight := math.Pow(chance, float64(successes)) * math.Pow(1-chance, float64(n-successes))
		for i, pass := range row.Pass {
			anyMean[i] += weight * pass.Any
			allMean[i] += weight * pass.All
		}
	}
	for i := range n {
		assert.InDelta(t, 1-math.Pow(1-chance, float64(i+1)), anyMean[i], 1e-12)
		assert.InDelta(t, math.Pow(chance, float64(i+1)), allMean[i], 1e-12)
	}
}

func TestPassesCountAVoidEpisodeNeitherWay(t *testing.T) {
	r := read(t, played("t1-a", 1), played("t1-a", 0), played("t1-a", -1), played("t1-a", 1),
		played("t1-b", 1), played("t1-b", 1), played("t1-b", 1, void), played("t1-b", 1, void), played("t1-c", 1, void))
	want := []Pass{{1, 2, 0.75, 0.75}, {2, 2, 11.0 / 12, 7.0 / 12}, {3, 1, 1, 0}, {4, 1, 1, 0}}
	require.Len(t, r.Groups[0].Overall.Pass, len(want))
	for i, got := range r.Groups[0].Overall.Pass {
		assert.Equal(t, []int{want[i].K, want[i].Tasks}, []int{got.K, got.Tasks})
		assert.InDeltaSlice(t, []float64{want[i].Any, want[i].All}, []float64{got.Any, got.All}, 1e-12)
	}
	assert.Regexp(t, `\n2 +2 +91.7% +58.3%\n`, written(t, r.WriteText))
	assert.Contains(t, written(t, r.WriteHTML), "<b>58.3%</b>")
	assert.NotContains(t, written(t, read(t, played("t1-a", 1)).WriteText), "pass@k")
}

func TestMarksSeparateGroups(t *testing.T) {
	r := read(t, played("t1-a", 1), played("t1-a", 1, func(m *meta) { m.Marks = true }))
	require.Len(t, r.Groups, 2)
	assert.Equal(t, "marks (not set, then true)", r.Differs(r.Groups[1]))
}
