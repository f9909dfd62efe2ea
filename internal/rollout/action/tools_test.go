package action_test

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/internal/rollout/action"
)

func TestToolsCoverEveryTypeAndField(t *testing.T) {
	var types []action.Type
	offered := map[string]any{}
	for _, tool := range action.Tools() {
		types = append(types, tool.Type)
		maps.Copy(offered, tool.Schema["properties"].(map[string]any))
	}
	fields := action.Schema()["properties"].(map[string]any)
	delete(fields, "action_type")
	assert.Equal(t, action.Types(), types)
	assert.Equal(t, fields, offered)
}
