package report

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
)

func in(navigation string, level int) func(*meta) {
	return func(m *meta) {
		m.Level, m.Shop = level, api.Shop{UI: api.Varied, Name: "varied:1", Choices: map[string]string{"navigation": navigation, "search": "bar"}}
	}
}

func under(option string, applied ...string) func(*meta) {
	return func(m *meta) { m.Hazards, m.Shop.Hazards = option, applied }
}

func TestResultsAreBrokenDownByLevelAndByEachAxisThatVaries(t *testing.T) {
	r := read(t, played("t1-a", 1, in("tabs", 1)), played("t1-a", 1, in("tabs", 1)), played("t1-b", -1, in("tabs", 2)), played("t1-c", -1, in("drawer", 2)))
	require.Len(t, r.Groups, 1)
	assert.Equal(t, []Part{
		{By: "level", Value: "1", Tasks: 1, Episodes: 2, Success: wilson(1, 1)},
		{By: "level", Value: "2", Tasks: 2, Episodes: 2, Success: wilson(0, 2)},
		{By: "navigation", Value: "drawer", Tasks: 1, Episodes: 1, Success: wilson(0, 1)},
		{By: "navigation", Value: "tabs", Tasks: 2, Episodes: 3, Success: wilson(1, 2)},
	}, r.Groups[0].Parts)
	assert.Regexp(t, `\nlevel +2 +2 +2 +0.0%`, written(t, r.WriteText))
	assert.Contains(t, written(t, r.WriteText), "\nnavigation  drawer 0.0% (1), tabs 50.0% (2)\n")
	assert.Contains(t, written(t, r.WriteHTML), "navigation <code>drawer</code>")
}

func TestAHazardIsComparedWithItsCleanTwinsAlone(t *testing.T) {
	hazard, clean := under("all", "injection"), under("none")
	r := read(t, played("t1-a", -1, hazard), played("t1-b", 1, hazard), played("t1-c", -1, hazard), played("t1-d", -1, hazard),
		played("t1-a", 1, clean), played("t1-b", 1, clean),
		played("t1-c", 1, clean, in("tabs", 0)), played("t1-d", 1, clean, func(m *meta) { m.Agent = "b" }))
	require.Len(t, r.Groups, 3)
	assert.Equal(t, []Part{{
		By: "hazard", Value: "injection", Tasks: 4, Episodes: 4, Success: wilson(1, 4),
		Twins: &Twins{Tasks: 2, Success: 1, Difference: meanDifference([]float64{-1, 0})},
	}}, r.Groups[0].Parts)
	assert.Regexp(t, `hazard +injection .* -50.0 \(.*\) on 2 tasks`, written(t, r.WriteText))
	assert.Contains(t, written(t, r.WriteHTML), "on 2 tasks")
}
