//go:build interop

package device

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/android"
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/storeapp"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
)

// dialler is an app that dials its tunnel without a pause for as long as it lives.
type dialler struct {
	app.App
	port    int
	reached *atomic.Int64
}

func (d dialler) Start(ctx context.Context, sys app.System) (app.Process, error) {
	go func() {
		for ctx.Err() == nil {
			if conn, err := sys.Dial(ctx, "tcp", fmt.Sprint("127.0.0.1:", d.port)); err == nil {
				d.reached.Add(1)
				conn.Close()
			}
		}
	}()
	return d.App.Start(ctx, sys)
}

// The server aborts if a device dials a tunnel that it has just forgotten.
func TestInteropTheServerOutlivesTunnelsThatChangeUnderADiallingApp(t *testing.T) {
	server, p := adbtest.StartServer(t), profile.Default()
	busy := dialler{storeapp.New(android.APK()), p.App.ReversePort, new(atomic.Int64)}
	phone, err := sim.Start(t.Context(), sim.Options{Apps: []app.App{busy}})
	require.NoError(t, err)
	defer phone.Close()
	device := server.Client().Device(server.Connect(t, phone.Addr()))
	defer device.Close()
	for range 10 {
		bridge := New(device, Options{BuiltinAPK: android.APK()})
		for range 2 {
			storefront := httptest.NewServer(http.NotFoundHandler())
			t.Cleanup(storefront.Close)
			_, err := bridge.Reset(t.Context(), p, api.Session{Token: "token", Storefront: storefront.URL})
			require.NoError(t, err)
			before := busy.reached.Load()
			require.Eventually(t, func() bool { return busy.reached.Load() > before }, time.Minute, time.Millisecond)
		}
		require.NoError(t, bridge.Close(t.Context()))
	}
	_, err = server.Client().Version(t.Context())
	require.NoError(t, err)
}
