package model

import (
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout/prompt"
	"github.com/cartproof/cartproof/internal/testkit/modeltest"
)

func TestParallelEpisodesKeepTheirConnections(t *testing.T) {
	const parallel, turns = 8, 3
	var arrived sync.WaitGroup
	server := modeltest.Start(t, func(modeltest.Request) http.HandlerFunc {
		arrived.Done()
		arrived.Wait()
		return modeltest.Say("{}")
	})
	agent, err := NewAgent(Options{Config: Config{Model: "m", Timeout: time.Minute}, BaseURL: server.URL})
	require.NoError(t, err)
	for range turns {
		arrived.Add(parallel)
		var episodes sync.WaitGroup
		for range parallel {
			episodes.Go(func() {
				_, err := agent.Ask(t.Context(), []prompt.Message{{Role: "user", Content: "go"}}, noShorter)
				assert.NoError(t, err)
			})
		}
		episodes.Wait()
	}
	connections := map[string]bool{}
	for _, request := range server.Requests() {
		connections[request.From] = true
	}
	assert.Len(t, connections, parallel)
}
