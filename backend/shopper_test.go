package backend

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
)

func TestThePageCarriesQuestionsRefusalsAndHazards(t *testing.T) {
	_, client := start(t, newConfig(t))
	for summary, err := range api.EachTask(t.Context(), client, api.Selection{Families: []string{"VU-CLARIFY"}, Level: 5, N: 3}) {
		require.NoError(t, err)
		e, route := open(t, client, summary.ID)
		reply := e.play("/turns", api.Turn{Kind: api.TurnAsk, Text: "Anything else?"})
		assert.Contains(t, reply.Task.Message, "one thing at a time")
		e.playRoute(route)
		require.Equal(t, hybrid.Pass, e.last().Verifiers[0].Status, summary.ID)
	}
}
