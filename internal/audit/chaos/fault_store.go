package chaos

import (
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim"
)

// shortLease runs out while the trainer is silent, at little cost in time.
const shortLease = 50 * time.Millisecond

// detour answers a call in the store's place.
type detour func(w http.ResponseWriter, c call)

// divert sets a detour for up to so many of the next calls to one side of the store.
func divert(to side, most int, draw func(*storm, *rand.Rand) detour) func(*storm, *rand.Rand) func() bool {
	return func(s *storm, dice *rand.Rand) func() bool {
		d := &diversion{detour: draw(s, dice), left: 1 + dice.IntN(most)}
		s.diversions[to] = append(s.diversions[to], d)
		return func() bool { return d.taken }
	}
}

// slowly holds back the request or its reply.
func slowly(s *storm, dice *rand.Rand) detour {
	delay, first := upTo(longestLag, dice), dice.IntN(2) == 0
	return func(w http.ResponseWriter, c call) {
		if first {
			s.pause(delay)
			c.serve(w)
			return
		}
		c.serveThen(w, func() { s.pause(delay) })
	}
}

func twice(*storm, *rand.Rand) detour {
	return func(w http.ResponseWriter, c call) {
		c.serve(httptest.NewRecorder())
		c.serve(w)
	}
}

// failing answers 5xx, perhaps after the store has acted.
func failing(_ *storm, dice *rand.Rand) detour {
	status, acts := pick(dice, 500, 502, 503, 504), dice.IntN(2) == 0
	return func(w http.ResponseWriter, c call) {
		if acts {
			c.serve(httptest.NewRecorder())
		}
		w.WriteHeader(status)
	}
}

// hangingUp lets the store act, and ends the connection before or within its reply.
func hangingUp(_ *storm, dice *rand.Rand) detour {
	within := dice.IntN(2) == 0
	return func(w http.ResponseWriter, c call) {
		reply := httptest.NewRecorder()
		if c.serve(reply); within {
			_, _ = w.Write(reply.Body.Bytes()[:reply.Body.Len()/2]) // The connection is about to end anyway.
			_ = http.NewResponseController(w).Flush()
		}
		panic(http.ErrAbortHandler)
	}
}

func killing(s *storm, dice *rand.Rand) detour {
	kill := pick(dice, (*sim.Phone).KillApp, (*sim.Phone).RestartApp)
	return func(w http.ResponseWriter, c call) {
		c.serveThen(w, func() {
			s.unlessOver(func() { _ = kill(s.phone, wire.Package) }) // Another fault may have been quicker.
		})
	}
}

func storeFaults() []Fault {
	return []Fault{
		{Name: "slow-storefront", Class: Passing, Summary: "up to 3 of the app's requests or replies are slow", aim: aRequest, strike: divert(storefront, 3, slowly)},
		{Name: "storefront-5xx", Class: Passing, Summary: "up to 3 get a 5xx, before or after the store has acted", aim: aRequest, strike: divert(storefront, 3, failing)},
		{Name: "lost-reply", Class: Passing, Summary: "the store acts on up to 2, and the reply is lost or cut", aim: aRequest, strike: divert(storefront, 2, hangingUp)},
		{Name: "repeated-request", Class: Passing, Summary: "up to 3 arrive twice", aim: aRequest, strike: divert(storefront, 3, twice)},
		{Name: "slow-backend", Class: Passing, Summary: "up to 6 calls of the private API are slow", strike: divert(private, 6, slowly)},
		{Name: "repeated-call", Class: Passing, Summary: "up to 6 such calls arrive twice", strike: divert(private, 6, twice)},
		{Name: "replayed-request", Class: Passing, Summary: "an old request, of the app or of the bridge, arrives again",
			strike: func(s *storm, dice *rand.Rand) func() bool {
				if len(s.served) > 0 {
					pick(dice, s.served...).serve(httptest.NewRecorder())
				}
				return already(len(s.served) > 0)
			}},
		{Name: "killed-mid-request", Class: Grave, Summary: "the app is killed after the store has acted, before the reply", aim: aRequest, endsProcess: true,
			strike: divert(storefront, 1, killing)},
		{Name: "storefront-down", Class: Grave, Summary: "every request of the app gets a 5xx", aim: aRequest, lasting: true,
			strike: divert(storefront, 1<<30, failing)},
		{Name: "backend-5xx", Class: Grave, Summary: "a call of the private API gets a 5xx, before or after the store has acted", strike: divert(private, 1, failing)},
		{Name: "backend-hangs-up", Class: Grave, Summary: "the store acts on such a call, and the reply is lost or cut", strike: divert(private, 1, hangingUp)},
	}
}

func trainerFaults() []Fault {
	return []Fault{
		{Name: shortDeadline, Class: Grave, Summary: "the deadline for settling may pass in the middle of a healthy step", aim: anyStep,
			strike: func(s *storm, dice *rand.Rand) func() bool {
				s.lane.profile.Settle.Deadline = upTo(100*time.Millisecond, dice)
				return already(true)
			}},
		{Name: "released", Class: Grave, Summary: "the trainer releases the episode, even in mid-step",
			strike: func(s *storm, _ *rand.Rand) func() bool {
				leased := len(s.lane.fleet.Live(nil)) > 0
				if leased {
					s.running.Go(func() { s.lane.fleet.ReleaseAll("") })
				}
				return already(leased)
			}},
		{Name: silentTrainer, Class: Grave, Summary: "the trainer goes silent, and its lease runs out", aim: afterTheReset,
			strike: func(s *storm, _ *rand.Rand) func() bool {
				s.silent = true
				return already(true)
			}},
	}
}

// Two faults can strike where they were not set.
const (
	// shortDeadline comes with each lasting fault, and may pass before that strikes.
	shortDeadline = "short-deadline"
	// silentTrainer shortens the lease from the reset on.
	silentTrainer = "lease-expired"
)
