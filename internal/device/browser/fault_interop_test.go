//go:build interop

package browser_test

import (
	"context"
	"net/http"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/device/browser/cdp"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

// hurdle stands before the storefront's next operation. It says whether to let it on.
type hurdle = func(http.ResponseWriter) bool

func TestInteropFaultsAreNeverNumbers(t *testing.T) {
	var next atomic.Pointer[hurdle]
	r := envtest.Start(t, env.Options{Browsers: 1, WrapBackend: func(store http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == wire.OperationsPath {
				if h := next.Swap(nil); h != nil && !(*h)(w) {
					return
				}
			}
			store.ServeHTTP(w, r)
		})
	}})
	kill := func(s stage) { assert.NoError(s, syscall.Kill(-s.browser.PID(), syscall.SIGKILL)) }
	for _, c := range []struct {
		name     string
		cause    func(stage)
		code     fault.Code
		deadline time.Duration
	}{
		{name: "a 5xx", code: fault.BackendFailed, cause: func(stage) {
			next.Store(new(func(w http.ResponseWriter) bool { w.WriteHeader(http.StatusBadGateway); return false }))
		}},
		{name: "a session that ends", code: fault.BackendFailed, cause: func(s stage) {
			next.Store(new(func(http.ResponseWriter) bool {
				_, err := r.Targets[0].Backend.CloseSession(s.Context(), s.Session().SID)
				return assert.NoError(s, err)
			}))
		}},
		{name: "an uncaught error", code: fault.AppCrashed, cause: func(s stage) {
			s.evaluate(`addEventListener("click", () => { throw new Error("oops") }, true)`)
		}},
		{name: "a page that crashes", code: fault.AppCrashed, cause: func(s stage) {
			require.Error(s, s.browser.Call(s.Context(), "Page.crash", nil, nil))
		}},
		{name: "input from elsewhere", code: fault.InputUncertain, cause: func(s stage) {
			require.NoError(s, s.browser.Call(s.Context(), "Input.dispatchKeyEvent", cdp.Params{"type": "keyUp", "key": "a"}, nil))
		}},
		{name: "a click that lands elsewhere", code: fault.InputUncertain, cause: func(s stage) {
			scaled := cdp.Params{"width": wire.Width, "height": wire.Height, "deviceScaleFactor": 2, "mobile": false, "scale": 2}
			require.NoError(s, s.browser.Call(s.Context(), "Emulation.setDeviceMetricsOverride", scaled, nil))
			s.evaluate("probe.painted()")
		}},
		{name: "input that is lost", code: fault.NotSettled, deadline: 3 * time.Second, cause: func(s stage) {
			require.NoError(s, s.browser.Call(s.Context(), "Input.setIgnoreInputEvents", cdp.Params{"ignore": true}, nil))
		}},
		{name: "a browser that dies in mid-step", code: fault.DeviceLost, cause: func(s stage) {
			next.Store(new(func(http.ResponseWriter) bool { kill(s); return true }))
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			target := r.Targets[0]
			target.Profile = new(*target.Profile)
			s := begin(t, r.Workers()[0], rollout.Request{TaskID: someTask, Target: &target})
			cart := s.find("nav_cart")
			if c.cause(s); c.deadline > 0 {
				target.Profile.Settle.Deadline = c.deadline
			}
			_, err := s.Step(t.Context(), clickOn(cart))
			assert.True(t, fault.Is(err, c.code), "%v", err)
			assert.Nil(t, s.Metadata().TerminalReward)
			assert.Equal(t, c.code == fault.AppCrashed, s.Metadata().FinalVerdicts[hybrid.NoCrash] == hybrid.Fail)
		})
	}

	t.Run("a finish in a dead browser gets no reward, and the browser is started again", func(t *testing.T) {
		s := begin(t, r.Workers()[0], rollout.Request{TaskID: someTask})
		s.click("nav_cart")
		kill(s)
		_, err := s.Step(t.Context(), []byte(`{"action_type": "status", "goal_status": "complete"}`))
		assert.True(t, fault.Is(err, fault.DeviceLost), "%v", err)
		assert.Equal(t, new(1.0), envtest.Play(t, r, "t1-eval-0000", agents.Oracle).TerminalReward)
	})

	t.Run("a slow reply is waited for", func(t *testing.T) {
		s := begin(t, r.Workers()[0], rollout.Request{TaskID: someTask})
		next.Store(new(func(http.ResponseWriter) bool {
			// The reply is held for as long as one of the probe's looks lasts.
			ctx, cancel := context.WithTimeout(t.Context(), servertest.Patience)
			defer cancel()
			return assert.NoError(t, s.browser.Evaluate(ctx, "probe.look(Infinity)", nil))
		}))
		s.click("nav_cart")
		assert.Equal(t, "Your cart", s.find("heading").Text)
	})
}
