package chaos

import (
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/cartproof/cartproof/internal/sim"
)

// shortLease runs out while the trainer is silent, at little cost in time.
const shortLease = 50 * time.Millisecond

// interceptor answers a call in the store's place.
type interceptor func(w http.ResponseWriter, c call)

// intercept sets an interceptor for up to so many of the next calls to one side of the store.
func intercept(to side, most int, draw func(*injector, *rand.Rand) interceptor) func(*injector, *rand.Rand) func() bool {
	return func(in *injector, rng *rand.Rand) func() bool {
		d := &interception{interceptor: draw(in, rng), left: 1 + rng.IntN(most)}
		in.interceptions[to] = append(in.interceptions[to], d)
		return func() bool { return d.taken }
	}
}

// slowly holds back the request or its reply.
func slowly(in *injector, rng *rand.Rand) interceptor {
	delay, first := upTo(longestLag, rng), rng.IntN(2) == 0
	return func(w http.ResponseWriter, c call) {
		if first {
			in.pause(delay)
			c.serve(w)
			return
		}
		c.serveThen(w, func() { in.pause(delay) })
	}
}

func twice(*injector, *rand.Rand) interceptor {
	return func(w http.ResponseWriter, c call) {
		c.serve(httptest.NewRecorder())
		c.serve(w)
	}
}

// failing answers 5xx, perhaps after the store has acted.
func failing(_ *injector, rng *rand.Rand) interceptor {
	status, acts := pick(rng, 500, 502, 503, 504), rng.IntN(2) == 0
	return func(w http.ResponseWriter, c call) {
		if acts {
			c.serve(httptest.NewRecorder())
		}
		w.WriteHeader(status)
	}
}

// hangingUp lets the store act, and ends the connection before or within its reply.
func hangingUp(_ *injector, rng *rand.Rand) interceptor {
	within := rng.IntN(2) == 0
	return func(w http.ResponseWriter, c call) {
		reply := httptest.NewRecorder()
		c.serve(reply)
		if within {
			_, _ = w.Write(reply.Body.Bytes()[:reply.Body.Len()/2]) // The connection is about to end anyway.
			_ = http.NewResponseController(w).Flush()
		}
		panic(http.ErrAbortHandler)
	}
}

func killing(in *injector, rng *rand.Rand) interceptor {
	kill := pick(rng, (*sim.Phone).KillApp, (*sim.Phone).RestartApp)
	return func(w http.ResponseWriter, c call) {
		c.serveThen(w, func() {
			in.unlessOver(func() { _ = kill(in.phone, in.testPhone.profile.App.Package) }) // Another failure may have been quicker.
		})
	}
}

func storeFailures() []Failure {
	return []Failure{
		{Name: "slow-storefront", Class: Passing, Summary: "up to 3 of the app's requests or replies are slow", suits: aRequest, inject: intercept(storefront, 3, slowly)},
		{Name: "storefront-5xx", Class: Passing, Summary: "up to 3 get a 5xx, before or after the store has acted", suits: aRequest, inject: intercept(storefront, 3, failing)},
		{Name: "lost-reply", Class: Passing, Summary: "the store acts on up to 2, and the reply is lost or cut", suits: aRequest, inject: intercept(storefront, 2, hangingUp)},
		{Name: "repeated-request", Class: Passing, Summary: "up to 3 arrive twice", suits: aRequest, inject: intercept(storefront, 3, twice)},
		{Name: "slow-backend", Class: Passing, Summary: "up to 6 calls of the private API are slow", inject: intercept(private, 6, slowly)},
		{Name: "repeated-call", Class: Passing, Summary: "up to 6 such calls arrive twice", inject: intercept(private, 6, twice)},
		{Name: "replayed-request", Class: Passing, Summary: "an old request, of the app or of the bridge, arrives again",
			inject: func(in *injector, rng *rand.Rand) func() bool {
				if len(in.served) > 0 {
					pick(rng, in.served...).serve(httptest.NewRecorder())
				}
				return already(len(in.served) > 0)
			}},
		{Name: "killed-mid-request", Class: Grave, Summary: "the app is killed after the store has acted, before the reply", suits: aRequest, endsProcess: true,
			inject: intercept(storefront, 1, killing)},
		{Name: "storefront-down", Class: Grave, Summary: "every request of the app gets a 5xx", suits: aRequest, lasting: true,
			inject: intercept(storefront, 1<<30, failing)},
		{Name: "backend-5xx", Class: Grave, Summary: "a call of the private API gets a 5xx, before or after the store has acted", inject: intercept(private, 1, failing)},
		{Name: "backend-hangs-up", Class: Grave, Summary: "the store acts on such a call, and the reply is lost or cut", inject: intercept(private, 1, hangingUp)},
	}
}

func trainerFailures() []Failure {
	return []Failure{
		{Name: shortDeadline, Class: Grave, Summary: "the deadline for settling may pass in the middle of a healthy step", suits: anyStep,
			inject: func(in *injector, rng *rand.Rand) func() bool {
				in.testPhone.profile.Settle.Deadline = upTo(100*time.Millisecond, rng)
				return already(true)
			}},
		{Name: "released", Class: Grave, Summary: "the trainer releases the episode, even in mid-step",
			inject: func(in *injector, _ *rand.Rand) func() bool {
				leased := len(in.testPhone.fleet.Live(nil)) > 0
				if leased {
					in.running.Go(func() { in.testPhone.fleet.ReleaseAll("") })
				}
				return already(leased)
			}},
		{Name: silentTrainer, Class: Grave, Summary: "the trainer goes silent, and its lease runs out", suits: afterTheReset,
			inject: atOnce(func(in *injector) { in.silent = true })},
	}
}

// Two failures can strike where they were not set.
const (
	// shortDeadline comes with each lasting failure, and may pass before that strikes.
	shortDeadline = "short-deadline"
	// silentTrainer shortens the lease from the reset on.
	silentTrainer = "lease-expired"
)
