package device

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/android"
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/device/driver/protocol"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/settle"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/sim/phone"
)

// uncounted is a shopper whose profile has no marker, on a bridge that chooses its driver.
func uncounted(t *testing.T, program shopApp) *shopper {
	s := newShopper(t, phone.Spec{}, program)
	s.p.Marker, s.p.Settle.Grace = nil, 10*time.Millisecond
	s.choice, s.options.ServerJar = driver.Auto, android.Server()
	return s
}

func TestAnAppThatCountsNoInputsNeverFallsBackToTheStockDriver(t *testing.T) {
	s, broken := uncounted(t, shopApp{asksAtStart: true}), true
	s.options.WrapServer = func(exchange driver.Exchange) driver.Exchange {
		return func(ctx context.Context, request protocol.Request) (driver.Reply, error) {
			if broken {
				return driver.Reply{}, errors.New("no such method")
			}
			return exchange(ctx, request)
		}
	}
	for range 2 {
		_, err := s.Reset(t.Context(), s.p, api.Session{})
		assert.True(t, fault.Is(err, fault.ResetFailed), err)
		assert.ErrorContains(t, err, "no such method")
		assert.ErrorContains(t, err, "--driver stock")
	}
	broken = false
	name, _ := s.begin().Driver()
	assert.Equal(t, driver.BuiltinName, name)
}

func TestAPhoneThatLosesInputFailsItsResetsUntilItDeliversOne(t *testing.T) {
	s := uncounted(t, shopApp{}).begin()
	s.p.Settle.Deadline = 2 * time.Second
	s.phone.Inject(failures.LostInput, failures.Always)
	assert.True(t, fault.Is(s.tap(410, 200), fault.InputUncertain))
	_, err := s.Reset(t.Context(), s.p, api.Session{})
	assert.ErrorContains(t, err, "still loses input")

	s.phone.ClearFailures()
	s.phone.SetDelays(failures.Delays{Input: 10 * s.p.Settle.Grace})
	s.begin().do(action.Click, "Save")
	assert.Equal(t, "Save", s.last(), "input that is later than the grace is waited for")
}

func TestANewProcessVoidsAnAppThatCountsNoInputs(t *testing.T) {
	s := uncounted(t, shopApp{}).begin()
	require.NoError(t, s.phone.RestartApp(shopPackage))
	err := settle.Poll(t.Context(), s.p.Settle.Deadline, func(ctx context.Context, _ int) error {
		_, err := s.Look(ctx)
		return err
	})
	assert.True(t, fault.Is(err, fault.AppStopped), err)
}

// The shopper fails the test at any step that does not settle.
func TestNoActionCausesAFault(t *testing.T) {
	kinds := []action.Type{
		action.Click, action.DoubleTap, action.DoubleTap, action.LongPress, action.InputText, action.InputText, action.Swipe,
		action.KeyboardEnter, action.NavigateBack, action.NavigateHome, action.OpenApp,
	}
	texts := []string{"", "a b", strings.Repeat("W", action.MaxText), "a\tb"}
	for _, counts := range []bool{true, false} {
		for name, s := range eachShopper(t, shopApp{}, pixel6(33)) {
			if s.p.Settle.Grace, s.p.Settle.Quiet = 4*time.Millisecond, time.Millisecond; !counts {
				s.p.Marker = nil
			}
			if !counts && s.choice == driver.StockName {
				continue // Such a pair has no proof of delivery.
			}
			rng := rand.New(rand.NewPCG(1, 0))
			for step := range 150 {
				if step%10 == 0 {
					s.begin()
				}
				a := action.Action{
					Type: kinds[rng.IntN(len(kinds))], Index: new(rng.IntN(len(s.view.Elements))), AppName: shopPackage, Direction: action.Up,
					Text: &texts[rng.IntN(len(texts))], ClearText: rng.IntN(2) == 0,
				}
				if rng.IntN(4) == 0 {
					a.Index, a.X, a.Y = nil, new(float64(rng.IntN(1080))), new(float64(rng.IntN(2400)))
				}
				require.NotErrorAs(t, s.try(a), new(*fault.Fault), "%s, step %d: %.200s", name, step, a.JSON())
			}
		}
	}
}

func TestTheRelayKnowsARequestThatFailedOrIsOnItsWay(t *testing.T) {
	arrived, release := make(chan struct{}), make(chan struct{})
	storefront := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/slow":
			arrived <- struct{}{}
			<-release
		case "/refused":
			w.WriteHeader(http.StatusConflict)
		case "/down":
			w.WriteHeader(http.StatusServiceUnavailable)
		case "/cut":
			fmt.Fprint(w, "half")
			_ = http.NewResponseController(w).Flush()
			panic(http.ErrAbortHandler)
		case "/dropped":
			panic(http.ErrAbortHandler)
		}
		fmt.Fprint(w, r.Proto, " ", r.Host, " ", r.URL.RawQuery)
	}))
	relay, err := startRequestRelay(t.Context())
	require.NoError(t, err)
	defer relay.close()
	storefront.Config.Protocols = relay.server.Protocols
	storefront.Start()
	defer storefront.Close()
	host := fmt.Sprint("127.0.0.1:", relay.port)
	begin := func() *requests {
		relay.episode.Store(&requests{storefront: storefront.Listener.Addr().String()})
		return relay.episode.Load()
	}
	call := func(transport *http.Transport, method, path string) string {
		request, _ := http.NewRequestWithContext(t.Context(), method, "http://"+host+path, nil)
		reply, err := transport.RoundTrip(request)
		if err != nil {
			return ""
		}
		defer reply.Body.Close()
		body, _ := io.ReadAll(reply.Body)
		return string(body)
	}

	assert.Equal(t, "HTTP/2.0 "+host+" a;b", func() string { begin(); return call(relay.http2, http.MethodPost, "/?a;b") }())
	for path, fails := range map[string]bool{"/": false, "/refused": false, "/down": true, "/cut": true, "/dropped": true} {
		episode := begin()
		call(relay.http1, http.MethodPost, path)
		assert.Equal(t, fails, fault.Is(episode.check(), fault.BackendFailed), path)
	}
	for method, waits := range map[string]bool{http.MethodPost: true, http.MethodGet: false} {
		episode, reply := begin(), make(chan string)
		go func() { reply <- call(relay.http1, method, "/slow") }()
		<-arrived
		assert.Equal(t, waits, episode.check() != nil, method)
		release <- struct{}{}
		assert.Contains(t, <-reply, "HTTP/1.1")
		assert.NoError(t, episode.check())
	}
}
