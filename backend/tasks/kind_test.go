package tasks

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryKindHasEveryPart(t *testing.T) {
	for _, kind := range Kinds() {
		def := kind.def()
		for part, value := range map[string]any{
			"turns": kind.MaxTurns(), "shape": def.shape, "drawRest": def.drawRest,
			"spoil": def.spoil, "request": def.request, "plan": def.plan,
		} {
			assert.NotZero(t, value, "%s lacks %s", kind, part)
		}
		assert.False(t, (def.Asks || def.Orders || def.ScoresCost || def.SoftBudget) && def.solve == nil && def.resolve == nil, "%s lacks solve", kind)
	}
}

func TestEveryKindHasOneFileAndOneEntry(t *testing.T) {
	files, err := filepath.Glob("kind_*.go")
	require.NoError(t, err)
	var declared []Kind
	for _, file := range files {
		if strings.HasSuffix(file, "_test.go") {
			continue
		}
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		names := regexp.MustCompile(`Kind = "(.+)"`).FindAllSubmatch(source, -1)
		require.Len(t, names, 1, file)
		declared = append(declared, Kind(names[0][1]))
	}
	assert.ElementsMatch(t, declared, Kinds())
	assert.Equal(t, Kinds(), append(Families(), Tiers()...))
}
