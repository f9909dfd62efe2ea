package rollout_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/sim/adbd"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

func answerWith(status int, pathPrefix string) func(s *stage) error {
	return func(s *stage) error {
		s.interceptWith(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
			if strings.HasPrefix(r.URL.Path, pathPrefix) {
				w.WriteHeader(status)
				return
			}
			store.ServeHTTP(w, r)
		})
		return nil
	}
}

func inject(kind failures.Kind) func(s *stage) error {
	return func(s *stage) error { s.phone.Inject(kind, failures.Always); return nil }
}

func TestAFaultIsNeverANumber(t *testing.T) {
	for name, c := range map[string]struct {
		strike func(s *stage) error
		codes  []fault.Code
		fails  string
	}{
		"a crash":        {func(s *stage) error { return s.phone.CrashApp(wire.Package) }, []fault.Code{fault.AppCrashed}, hybrid.NoCrash},
		"a native crash": {func(s *stage) error { return s.phone.CrashAppNatively(wire.Package) }, []fault.Code{fault.AppCrashed}, hybrid.NoCrash},
		"an ANR":         {func(s *stage) error { return s.phone.HangApp(wire.Package) }, []fault.Code{fault.AppCrashed}, hybrid.NoCrash},
		"a killed app":   {func(s *stage) error { return s.phone.KillApp(wire.Package) }, []fault.Code{fault.AppStopped}, ""},
		"a restart":      {func(s *stage) error { return s.phone.RestartApp(wire.Package) }, []fault.Code{fault.AppStopped}, ""},
		"a phone gone": {
			func(s *stage) error { s.phone.Transport().SetOffline(true); return nil }, []fault.Code{fault.DeviceLost, fault.InputUncertain}, "",
		},
		"a connection dropped under a tap": {
			func(s *stage) error { s.cutInput(true); return nil }, []fault.Code{fault.InputUncertain}, "",
		},
		"lost input":             {inject(failures.LostInput), []fault.Code{fault.NotSettled, fault.InputUncertain}, ""},
		"no tree":                {inject(failures.DumpNullRoot), []fault.Code{fault.ScreenUnreadable}, hybrid.ValidUI},
		"an unreadable database": {inject(failures.UnreadableDatabase), []fault.Code{fault.DatabaseUnreadable}, ""},
		"no run-as, once its shell has ended": {
			func(s *stage) error {
				s.phone.Transport().CutNext(adbd.Cut{Match: wire.Database, After: 20}) // It spares the outcome of an input.
				return inject(failures.RunAsUnknown)(s)
			},
			[]fault.Code{fault.DatabaseUnreadable}, "",
		},
		"a backend 5xx":      {answerWith(http.StatusInternalServerError, "/api/verify/"), []fault.Code{fault.BackendFailed}, ""},
		"an unknown session": {answerWith(http.StatusNotFound, "/api/sessions/"), []fault.Code{fault.BackendFailed}, ""},
		"a storefront 5xx":   {answerWith(http.StatusBadGateway, wire.OperationsPath), []fault.Code{fault.NotSettled}, ""},
	} {
		withEachDriver(t, name, func(t *testing.T, driverName string) {
			s := newStage(t, env.Options{Driver: driverName, Profiles: envtest.Impatient(time.Minute)})
			// Only the faulted step is hurried, so that a busy machine cannot fail the others.
			settle := &s.env.Targets[0].Profile.Settle
			require.NoError(t, c.strike(s))
			settle.Deadline = 400 * time.Millisecond
			meta := s.wantVoid(c.codes...)
			if name == "lost input" { // The stock driver learns of it only from the marker.
				assert.Equal(t, driverName == "stock", meta.Fault.Code == fault.NotSettled)
			}
			settle.Deadline = time.Minute

			last := s.stored().Steps[meta.Steps]
			assert.Equal(t, meta.Fault.Code, last.Fault.Code, "the faulted step is recorded")
			assert.NotContains(t, meta.FinalVerdicts, "VU-CHECKOUT")
			if c.fails != "" {
				assert.Equal(t, hybrid.Fail, meta.FinalVerdicts[c.fails])
			}

			s.phone.ClearFailures()
			s.intercept.Store(nil)
			s.reset(rollout.Request{})
			s.wantReward(1, hybrid.Success)
		})
	}
}

func TestAResetProvesItself(t *testing.T) {
	for name, c := range map[string]struct {
		change func(p *profile.Profile)
		code   fault.Code
		words  string
	}{
		"another schema": {func(p *profile.Profile) { p.Database.IdentityHash = "other" }, fault.ProfileMismatch, "identity hash"},
		"a wrong start": {func(p *profile.Profile) {
			p.Database.Mirrors[wire.TableCheckout] = profile.Mirror{Query: "SELECT * FROM checkout WHERE 0"}
		}, fault.ResetFailed, "checkout"},
		"no such activity": {func(p *profile.Profile) { p.App.Activity = ".Missing" }, fault.ResetFailed, "Missing"},
		"no such app":      {func(p *profile.Profile) { p.App.Package, p.App.APK = "com.example.none", "" }, fault.ResetFailed, "not installed"},
	} {
		t.Run(name, func(t *testing.T) {
			p := profile.Default()
			c.change(p)
			r := envtest.Start(t, env.Options{Profiles: []*profile.Profile{p}})
			episode, err := r.Workers()[0].Reset(t.Context(), rollout.Request{TaskID: checkoutWithConfirmation(t)})
			require.ErrorContains(t, err, c.words)
			assert.Equal(t, c.code, episode.Metadata().Fault.Code)
			assert.Nil(t, episode.Reply().Observation)
		})
	}
}

func TestACancelledStepIsVoid(t *testing.T) {
	s := newStage(t, env.Options{})
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(errors.New("the trainer left"))
	_, err := s.episode.Step(ctx, []byte(complete))
	require.ErrorContains(t, err, "the trainer left")
	s.wantVoid(fault.Interrupted)
}

func TestARewardThatCannotBeStoredIsNeverTold(t *testing.T) {
	s := newStage(t, env.Options{})
	require.NoError(t, os.RemoveAll(s.stored().Dir))
	reply, err := s.episode.Step(t.Context(), []byte(complete))
	assert.Equal(t, fault.RecordFailed, fault.Of(err, "").Code)
	assert.Nil(t, reply.TerminalReward)
	assert.Nil(t, s.episode.Metadata().TerminalReward)
}
