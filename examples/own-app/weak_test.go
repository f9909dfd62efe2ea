//go:build interop

package ownapp_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/sim/grocerapp"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
	servertest "github.com/cartproof/cartproof/internal/testkit/servertest"
)

// shopping is an episode of the task 1-milk.
type shopping struct {
	*rollout.Episode
	t       *testing.T
	phone   *sim.Phone
	device  *adb.Device
	backend *os.Process
}

func reset(t *testing.T, change func(*profile.Profile)) (shopping, error) {
	t.Parallel()
	p, backend := startGrocer(t)
	if change != nil {
		change(p)
	}
	r := envtest.Start(t, env.Options{Profiles: []*profile.Profile{p}})
	episode, err := r.Workers()[0].Reset(t.Context(), rollout.Request{TaskID: "1-milk"})
	return shopping{episode, t, r.Phones()[0].Sim, r.Phones()[0].Device, backend}, err
}

func begin(t *testing.T, change func(*profile.Profile), buttons ...string) shopping {
	s, err := reset(t, change)
	require.NoError(t, err)
	for _, button := range buttons {
		require.NoError(t, s.press(button))
	}
	return s
}

func (s shopping) press(button string) error {
	_, err := s.Step(s.t.Context(), tap(*s.Reply().Observation, button))
	return err
}

func (s shopping) finish() string {
	_, _ = s.Step(s.t.Context(), []byte(finish))
	return outcome(s.Metadata())
}

// orderUnseen places the order behind the app's back.
func (s shopping) orderUnseen() {
	session := s.Session()
	client := servertest.NewClient(s.t, session.Storefront, session.Token)
	require.Equal(s.t, http.StatusOK, client.Call(http.MethodPost, "/shop/order", servertest.Object{}).Status)
}

func patient(p *profile.Profile) { p.Settle.Grace = 3 * time.Second }

func TestInteropATapThatLandsLateIsWaitedFor(t *testing.T) {
	s := begin(t, patient)
	s.phone.SetDelays(failures.Delays{Input: time.Second})
	require.NoError(t, s.press("Add Milk"))
	assert.Contains(t, s.Reply().Observation.Text, "Milk $1.19 (1 in basket)")
	require.NoError(t, s.press("Place order"))
	assert.Equal(t, "success", s.finish())
}

func TestInteropARequestThatComesAfterTheScreenRestsStillCounts(t *testing.T) {
	s := begin(t, func(p *profile.Profile) { p.Settle.Grace, p.Settle.Deadline = 5*time.Second, 15*time.Second }, "Add Milk", "Place order")
	shown, verdict := *s.Reply().Observation, make(chan string)
	go func() { verdict <- s.finish() }()
	select {
	case early := <-verdict:
		t.Fatalf("the verdict %q came within the grace", early)
	case <-time.After(200 * time.Millisecond):
	}
	// A second item, as a tap of the agent's that had been held up.
	for _, element := range shown.Elements {
		if element.Text == "Add Bread" {
			x, y := element.Bounds.Center()
			_, err := s.device.Run(t.Context(), fmt.Sprint("input tap ", x, y))
			assert.NoError(t, err)
		}
	}
	assert.Equal(t, "failure", <-verdict)
}

func TestInteropAnEditedDatabaseDisagrees(t *testing.T) {
	s := begin(t, nil, "Add Milk", "Place order")
	require.NoError(t, s.phone.Exec(grocerapp.Package, "UPDATE Receipt SET total = 0.01"))
	assert.Equal(t, string(hybrid.Disagreement), s.finish())
}

func TestInteropAnOrderThatTheDeviceNeverSavesEarnsNoReward(t *testing.T) {
	s := begin(t, func(p *profile.Profile) {
		orders := p.Database.Mirrors["orders"]
		orders.Query += " WHERE 0"
		p.Database.Mirrors["orders"] = orders
	}, "Add Milk")
	assert.True(t, fault.Is(s.press("Place order"), fault.NotSettled))
}

func TestInteropAWriteThatDiedWithItsProcessIsNoDisagreement(t *testing.T) {
	s := begin(t, nil, "Add Milk")
	s.orderUnseen()
	require.NoError(t, s.phone.RestartApp(grocerapp.Package))
	assert.Contains(t, s.finish(), fault.AppStopped)
}

func TestInteropAQueueThatNeverDrainsIsAFault(t *testing.T) {
	s := begin(t, func(p *profile.Profile) { p.Database.Pending = "SELECT count(*) FROM BasketLine" })
	assert.ErrorContains(t, s.press("Add Milk"), "a request without a reply")
}

func TestInteropALostTunnelCostsNoRequest(t *testing.T) {
	s := begin(t, nil, "Add Milk")
	require.NoError(t, s.device.RemoveReverse(t.Context(), 8080))
	require.NoError(t, s.press("Place order"))
	assert.Equal(t, "success", s.finish())
}

func TestInteropABrokenConnectionIsAFault(t *testing.T) {
	s := begin(t, nil, "Add Milk")
	s.phone.Transport().DropConnections()
	assert.Contains(t, s.finish(), fault.DeviceLost)
}

func TestInteropADeadBackendIsAFault(t *testing.T) {
	s := begin(t, nil, "Add Milk", "Place order")
	require.NoError(t, s.backend.Kill())
	assert.Contains(t, s.finish(), fault.BackendFailed)
}

func TestInteropAnotherSchemaIsAFault(t *testing.T) {
	_, err := reset(t, func(p *profile.Profile) { p.Database.IdentityHash = strings.Repeat("0", 32) })
	assert.True(t, fault.Is(err, fault.ProfileMismatch), err)
}

func TestInteropAnAppThatGotNoSessionFailsItsReset(t *testing.T) {
	_, err := reset(t, func(p *profile.Profile) { delete(p.App.Extras, "login") })
	assert.True(t, fault.Is(err, fault.ResetFailed), err)
}

func TestInteropEnvIDChoosesAmongProfilesOnOnePhone(t *testing.T) {
	t.Parallel()
	grocer, _ := startGrocer(t)
	kept := *grocer
	kept.EnvID, kept.App.Reset = "kept", profile.ResetRestart
	server := servertest.Start(t, server.Options{Env: env.Options{Profiles: []*profile.Profile{profile.Default(), grocer, &kept}}})
	for _, envID := range []string{"grocer", "kept", "store", "grocer", ""} {
		if envID == "store" || envID == "" {
			started := server.Reset(servertest.Object{"env_id": envID, "family": "VU-CHECKOUT"})
			assert.Equal(t, "store", server.Status(started.EpisodeID).EnvID)
			assert.Equal(t, hybrid.Undecided, *server.Step(started.EpisodeID, finish).Outcome)
			continue
		}
		started := server.Reset(servertest.Object{"env_id": envID, "task_id": "1-milk"})
		for _, button := range []string{"Add Milk", "Place order"} {
			server.Step(started.EpisodeID, string(tap(*started.Observation, button)))
		}
		assert.Equal(t, hybrid.Success, *server.Step(started.EpisodeID, finish).Outcome)
		assert.Equal(t, envID, server.Status(started.EpisodeID).EnvID)
	}
	refusal := server.Call(http.MethodPost, "/v1/episodes", servertest.Object{"env_id": "grcer"})
	assert.Contains(t, string(refusal.Body), `is not one of [\"store\" \"grocer\" \"kept\"]`)
}
