package settle_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/settle"
)

// cache is a device that holds what a function gives.
type cache struct {
	*stage
	holds func() hybrid.Account
}

func (cache) Look(context.Context) (settle.Screen, error) { return settle.Screen{}, nil }

func (c cache) Records(context.Context) (settle.Records, error) {
	return settle.Records{Account: c.holds()}, nil
}

func orders(numbers ...int64) hybrid.Account {
	rows := []hybrid.Row{}
	for _, number := range numbers {
		rows = append(rows, hybrid.Row{"number": number})
	}
	return hybrid.Account{Tables: hybrid.Tables{"orders": rows}}
}

func reporting(account hybrid.Account) func(context.Context) (api.BackendState, error) {
	return func(context.Context) (api.BackendState, error) { return api.BackendState{Mirror: account.Tables}, nil }
}

// The backend had orders 1 and 2, and the step added 3.
func TestASubsetMustGetTheRowsThatAStepAdds(t *testing.T) {
	const lag = 5 * time.Second
	for name, c := range map[string]struct {
		early, late hybrid.Account
		onDemand    bool
		status      hybrid.Status
		waits       bool
	}{
		"it has the new row alone": {early: orders(3), late: orders(3), status: hybrid.Pass},
		"it gets it late":          {early: orders(), late: orders(3), status: hybrid.Pass, waits: true},
		"it drops an old one":      {early: orders(2), late: orders(3), status: hybrid.Pass, waits: true},
		"it saves another, late":   {early: orders(), late: orders(4), status: hybrid.Fail, waits: true},
		"it never gets it":         {early: orders(1), late: orders(1), waits: true},
		"on demand, it need not":   {early: orders(), late: orders(), onDemand: true, status: hybrid.Pass},
		"on demand, but wrong":     {early: orders(4), late: orders(4), onDemand: true, status: hybrid.Fail, waits: true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				began := time.Now()
				reading, err := settle.Reader{
					Backend: reporting(orders(1, 2, 3)), Previous: &hybrid.Witnesses{Backend: orders(1, 2)}, Deadline: deadline,
					Database: &profile.Database{Mirrors: map[string]profile.Mirror{"orders": {Compare: profile.Subset, OnDemand: c.onDemand}}},
					Device: cache{&stage{at: always(moment{})}, func() hybrid.Account {
						if time.Since(began) < lag {
							return c.early
						}
						return c.late
					}},
				}.Read(t.Context())
				assert.Equal(t, c.waits, time.Since(began) >= lag)
				if c.status == "" {
					assert.True(t, fault.Is(err, fault.NotSettled), err)
					assert.ErrorContains(t, err, "on_demand")
					return
				}
				require.NoError(t, err)
				assert.Equal(t, c.status, reading.Database.Status)
			})
		})
	}
}

func TestABackendThatListsNoOperationsDoesNotDisagreeWithAnOutbox(t *testing.T) {
	sent := orders(1)
	sent.Operations = []string{"a"}
	_, err := settle.Reader{
		Backend: reporting(orders(1)), Database: &profile.Database{Outbox: "SELECT"}, Deadline: deadline,
		Device: cache{&stage{at: always(moment{})}, func() hybrid.Account { return sent }},
	}.Read(t.Context())
	assert.True(t, fault.Is(err, fault.ProfileMismatch), err)
}

func TestAWriteThatIsLaterThanTheDeadlineIsNoDisagreement(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader := settle.Reader{
			Backend: reporting(orders(1, 2)), Previous: &hybrid.Witnesses{Backend: orders(1)}, Deadline: deadline, Acted: true,
			Database: &profile.Database{Mirrors: map[string]profile.Mirror{"orders": {Compare: profile.Equal}}},
			Device:   cache{&stage{at: always(moment{})}, func() hybrid.Account { return orders(1) }},
		}
		_, err := reader.Read(t.Context())
		assert.True(t, fault.Is(err, fault.NotSettled), err)

		reader.Previous.Backend = orders(1, 2)
		reading, err := reader.Read(t.Context())
		require.NoError(t, err, "no write was due")
		assert.Equal(t, hybrid.Fail, reading.Database.Status)
	})
}
