package chaos

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// Class says what a failure may do to an episode.
type Class string

// The classes.
const (
	// Passing failures must not void it.
	Passing Class = "passing"
	// Grave failures may void the episode.
	Grave Class = "grave"
	// Fatal failures must void it, if they strike between its reset and its last step.
	Fatal Class = "fatal"
)

// Failure is one thing that can be made to go wrong. The command line and the report
// call it a fault; in the code that word is kept for what voids an episode.
type Failure struct {
	Name    string
	Class   Class
	Summary string

	// inject sets the failure up, and returns a function that reports whether it has
	// had its effect yet. Both are called with the injector's lock held.
	inject func(in *injector, rng *rand.Rand) (struck func() bool)
	// suits, if set, picks the steps of a baseline that suit the failure, which is then
	// set at the start of one. Otherwise it strikes at any moment.
	suits func(baseline *episode, step int) bool
	// lasting failures are given a short deadline, since they never pass.
	lasting bool
	// endsProcess failures may lose a scroll position or a typed text.
	endsProcess bool
	needsADB    bool
}

// Failures lists every failure, the passing ones first.
func Failures() []Failure {
	all := slices.Concat(lags(), readFailures(), linkFailures(), appFailures(), storeFailures(), trainerFailures())
	classes := []Class{Passing, Grave, Fatal}
	slices.SortStableFunc(all, func(a, b Failure) int { return slices.Index(classes, a.Class) - slices.Index(classes, b.Class) })
	return all
}

// Select finds each named failure, once.
func Select(names []string) (selected []Failure, err error) {
	all := Failures()
	for _, name := range names {
		named := func(f Failure) bool { return f.Name == strings.TrimSpace(name) }
		i := slices.IndexFunc(all, named)
		if i < 0 {
			return nil, fmt.Errorf("there is no fault %.40q; 'cartproof audit --chaos --list' names them", name)
		}
		if !slices.ContainsFunc(selected, named) {
			selected = append(selected, all[i])
		}
	}
	return selected, nil
}

// already is for a failure whose effect is known when it is set.
func already(struck bool) func() bool { return func() bool { return struck } }

// atOnce is for a failure that draws nothing, and has struck as soon as it is set.
func atOnce(set func(*injector)) func(*injector, *rand.Rand) func() bool {
	return func(in *injector, _ *rand.Rand) func() bool {
		set(in)
		return already(true)
	}
}

// rises is for a failure that has struck once a count has risen.
func rises(count func() int) func() bool {
	before := count()
	return func() bool { return count() > before }
}

// upTo returns a time from a hundredth of limit, with short ones as likely as long.
func upTo(limit time.Duration, rng *rand.Rand) time.Duration {
	return time.Duration(float64(limit) * math.Pow(100, -rng.Float64()))
}

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }
