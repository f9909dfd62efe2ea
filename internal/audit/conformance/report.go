package conformance

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// The checks, as the report names them.
const (
	checkInput       = "input"
	checkOracle      = "oracle"
	checkCoordinates = "coordinates"
	checkOthers      = "other agents"
	checkParity      = "parity"
	checkDeath       = "process death"
)

// Report is what the suite found on one device.
type Report struct {
	Device string `json:"device"`
	API    int    `json:"api_level"`
	// Driver played the suite. Fallback says why, if the builtin one failed its self-test.
	Driver   string `json:"driver"`
	Fallback string `json:"driver_fallback,omitempty"`
	// Drivers has each that played the scripted input.
	Drivers []DriverTimes `json:"drivers"`
	Checks  []Check       `json:"checks"`
	// StepsCompared counts the steps, resets too, of the episodes that parity covers.
	StepsCompared int `json:"steps_compared"`
	// Episodes and Void leave out those that the suite voids on purpose.
	Episodes int   `json:"episodes"`
	Void     int   `json:"void"`
	Reset    Times `json:"reset"`
	Step     Times `json:"step"`
}

// DriverTimes is how long one driver took for the steps of the scripted input.
type DriverTimes struct {
	Name string `json:"name"`
	Step Times  `json:"step"`
}

// Check is one kind of trial, with a line for each that failed.
type Check struct {
	Name     string   `json:"name"`
	Tried    int      `json:"tried"`
	Failures []string `json:"failures"`
}

// Times are percentiles, by nearest rank, in seconds.
type Times struct {
	Count int     `json:"count"`
	P50   float64 `json:"p50_seconds"`
	P99   float64 `json:"p99_seconds"`
}

// Failures returns a line for each failed trial of every check.
func (r *Report) Failures() []string {
	var lines []string
	for _, check := range r.Checks {
		for _, failure := range check.Failures {
			lines = append(lines, check.Name+": "+failure)
		}
	}
	return lines
}

// String returns the report as a table.
func (r *Report) String() string {
	lines := []string{fmt.Sprintf("%s, API %d, %s driver", r.Device, r.API, r.Driver)}
	if r.Fallback != "" {
		lines = append(lines, "not the builtin driver: "+r.Fallback)
	}
	for _, check := range r.Checks {
		line := fmt.Sprintf("%s  %-13s  %d of %d", mark(len(check.Failures) == 0), check.Name, check.Tried-len(check.Failures), check.Tried)
		if check.Name == checkParity {
			line += fmt.Sprintf(" episodes, with %d steps", r.StepsCompared)
		}
		lines = append(lines, line)
	}
	lines = append(lines, "reset "+r.Reset.String(), "step  "+r.Step.String(),
		fmt.Sprintf("void  %.1f%% (%d of %d episodes)", 100*float64(r.Void)/float64(r.Episodes), r.Void, r.Episodes))
	for _, d := range r.Drivers {
		lines = append(lines, fmt.Sprintf("a scripted step by %s: %s", d.Name, d.Step))
	}
	return strings.Join(lines, "\n") + "\n"
}

func (t Times) String() string {
	return fmt.Sprintf("p50 %.1f ms, p99 %.1f ms (of %d)", 1000*t.P50, 1000*t.P99, t.Count)
}

func (r *Report) add(name, subject string, problem error) {
	i := slices.IndexFunc(r.Checks, func(check Check) bool { return check.Name == name })
	if i < 0 {
		i, r.Checks = len(r.Checks), append(r.Checks, Check{Name: name, Failures: []string{}})
	}
	r.Checks[i].Tried++
	if problem != nil {
		r.Checks[i].Failures = append(r.Checks[i].Failures, describe(subject, problem))
	}
}

func summarise(seconds []float64) Times {
	if len(seconds) == 0 {
		return Times{}
	}
	sorted := slices.Sorted(slices.Values(seconds))
	rank := func(share float64) float64 { return sorted[int(math.Ceil(share*float64(len(sorted))))-1] }
	return Times{Count: len(sorted), P50: rank(0.5), P99: rank(0.99)}
}

func mark(passed bool) string {
	if passed {
		return "ok  "
	}
	return "FAIL"
}

func describe(subject string, problem error) string {
	if problem == nil {
		return subject
	}
	return fmt.Sprintf("%s: %v", subject, problem)
}
