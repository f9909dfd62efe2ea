package chaos

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

// Class says what a fault may do to an episode.
type Class string

// The classes.
const (
	// Passing faults must be ridden out.
	Passing Class = "passing"
	// Grave faults may void the episode.
	Grave Class = "grave"
	// Fatal faults must void it, if they strike between its reset and its last step.
	Fatal Class = "fatal"
)

// Fault is one thing that can go wrong.
type Fault struct {
	Name    string
	Class   Class
	Summary string

	// strike is called with the storm's lock, and so is what it returns, which
	// tells whether the fault has had its effect yet.
	strike func(s *storm, dice *rand.Rand) (struck func() bool)
	// aim, if set, picks the steps of a rehearsal that suit the fault, which is then
	// set at the start of one. Otherwise it strikes at any moment.
	aim func(rehearsal *episode, step int) bool
	// lasting faults are given a short deadline, since they would use all of any.
	lasting bool
	// endsProcess faults may lose a scroll position or a typed text.
	endsProcess bool
	needsADB    bool
}

// Faults lists every fault, the passing ones first.
func Faults() []Fault {
	all := slices.Concat(lags(), readFaults(), linkFaults(), appFaults(), storeFaults(), trainerFaults())
	classes := []Class{Passing, Grave, Fatal}
	slices.SortStableFunc(all, func(a, b Fault) int { return slices.Index(classes, a.Class) - slices.Index(classes, b.Class) })
	return all
}

// FaultNamed finds a fault.
func FaultNamed(name string) (Fault, error) {
	for _, f := range Faults() {
		if f.Name == name {
			return f, nil
		}
	}
	return Fault{}, fmt.Errorf("there is no fault %.40q; 'cartproof audit --chaos --list' names them", name)
}

// already is for a fault whose effect is known when it is set.
func already(struck bool) func() bool { return func() bool { return struck } }

// rises is for a fault that has struck once a count has risen.
func rises(count func() int) func() bool {
	before := count()
	return func() bool { return count() > before }
}

// upTo returns a time from a hundredth of limit, with short ones as likely as long.
func upTo(limit time.Duration, dice *rand.Rand) time.Duration {
	return time.Duration(float64(limit) * math.Pow(100, -dice.Float64()))
}

func pick[T any](dice *rand.Rand, choices ...T) T { return choices[dice.IntN(len(choices))] }
