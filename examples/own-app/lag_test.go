//go:build interop

package ownapp_test

import (
	"context"
	"encoding/json"
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

var (
	episodes = flag.Int("episodes", 40, "how many lagging episodes to play")
	phones   = flag.Int("phones", 20, "on how many phones")
)

// shopper does the task, whose id is the quantity and the product, without ever waiting.
func shopper(briefing rollout.Privileged) (rollout.Agent, error) {
	quantity, sku, _ := strings.Cut(briefing.Task.ID, "-")
	buttons := append(slices.Repeat([]string{"Add " + strings.ToUpper(sku[:1]) + sku[1:]}, int(quantity[0]-'0')), "Place order")
	return rollout.AgentFunc(func(_ context.Context, shown action.Observation) (json.RawMessage, error) {
		if shown.Turn == len(buttons) {
			return json.RawMessage(finish), nil
		}
		return tap(shown, buttons[shown.Turn]), nil
	}), nil
}

func TestInteropALaggingDatabaseNeverCostsAReward(t *testing.T) {
	t.Parallel()
	p, _ := startGrocer(t)
	r := envtest.Start(t, env.Options{Profiles: []*profile.Profile{p}, Sim: *phones, Listen: func(event rollout.Event) {
		// Under subset, a database that had not yet saved the order would agree too.
		if step := event.Step; step != nil && step.Witnesses != nil {
			const oldOrders = 2
			assert.Len(t, step.Witnesses.Device.Tables["orders"], len(step.Witnesses.Backend.Tables["orders"])-oldOrders)
		}
	}})
	jobs := func(yield func(rollout.Job, error) bool) {
		for task, err := range api.EachTask(t.Context(), r.Targets[0].Backend, api.Selection{N: *episodes}) {
			if !yield(rollout.Job{Request: rollout.Request{TaskID: task.ID}, NewAgent: shopper}, err) {
				return
			}
		}
	}
	earned := map[string]int{}
	require.NoError(t, rollout.Batch{Workers: r.Workers(), Jobs: jobs, Done: func(_ rollout.Job, meta trajectory.Metadata) error {
		earned[outcome(meta)]++
		return nil
	}}.Play(t.Context()))
	t.Log(earned)
	assert.Equal(t, map[string]int{"success": *episodes}, earned)
}

func outcome(meta trajectory.Metadata) string {
	if meta.Fault != nil {
		return meta.Fault.Error()
	}
	return string(*meta.Outcome)
}
