package adb_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/sim/adbd"
)

// While callers share a device and connections break at any moment, every reply is exact or a typed
// error, no script runs twice, and one reported as never sent did not run.
func testRandomFailures(t *testing.T, r fixture) {
	page := noise(20_000)
	r.write(t, "/sdcard/page", page)
	var outcomes sync.Map
	var callers sync.WaitGroup
	for caller, sh := range []adb.Runner{r.dev, r.dev.Shell(), r.dev.Shell()} {
		callers.Go(func() {
			random := rand.New(rand.NewPCG(1, uint64(caller)))
			for i := range 30 {
				id, limit := fmt.Sprintf("id-%d-%d.", caller, i), patience
				switch random.IntN(8) {
				case 0:
					r.phone.CutNext(adbd.Cut{Match: id, After: random.IntN(len(page))})
				case 1:
					r.phone.CutNext(adbd.Cut{Match: id, Before: true})
				case 2:
					limit = time.Duration(random.IntN(3000)) * time.Microsecond
				}
				if i == 15+5*caller {
					r.phone.DropConnections()
				}
				ctx, cancel := context.WithTimeout(r.ctx, limit)
				out, err := sh.Run(ctx, "echo "+id+" >>/sdcard/ran; cat /sdcard/page; echo "+id)
				cancel()
				outcomes.Store(id, err)
				assert.True(t, err != nil || string(out.Stdout) == string(page)+id+"\n", id)
			}
		})
	}
	callers.Wait()

	ran, err := os.ReadFile(r.phone.Path("/sdcard/ran"))
	require.NoError(t, err)
	for id, outcome := range outcomes.Range {
		times := strings.Count(string(ran), id.(string))
		switch err, _ := outcome.(error); {
		case err == nil:
			assert.Equal(t, 1, times, id)
		case errors.Is(err, adb.ErrNotSent):
			assert.Zero(t, times, "%s: %v", id, err)
		default:
			assert.ErrorIs(t, err, adb.ErrOutcomeUnknown, id)
			assert.LessOrEqual(t, times, 1, id)
		}
	}
}
