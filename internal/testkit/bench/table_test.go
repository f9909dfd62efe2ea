//go:build interop

package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"text/tabwriter"

	"github.com/stretchr/testify/assert"
)

// size says how much is measured.
type size struct {
	// Each round plays so many tasks by every method.
	tasks, rounds int
	// distantTasks are played with latency added.
	distantTasks int
	commits      int
	// fleet is the large number of phones, and fleetEpisodes what they play while timed.
	fleet, fleetEpisodes int
}

func fullSize() size {
	return size{tasks: 26, rounds: 2, distantTasks: 3, commits: 300, fleet: 1000, fleetEpisodes: 2000}
}

// BenchmarkTable prints every figure beside its target. It takes a few minutes.
func BenchmarkTable(b *testing.B) {
	measure(b, fullSize())
	b.ReportMetric(0, "ns/op")
}

// TestInteropTable holds that every method solves its tasks, and that the targets
// which do not depend on the machine are met.
func TestInteropTable(t *testing.T) {
	results := measure(t, size{tasks: 1, rounds: 1, distantTasks: 1, commits: 5, fleet: 12, fleetEpisodes: 12})
	for _, row := range results {
		assert.NotContains(t, row.figure, "NaN", row.measure)
		assert.True(t, row.met || !row.counted, "%s is %s, not %s", row.measure, row.figure, row.target)
	}
}

// measure prints the table, or as much of it as there is when a part fails.
func measure(t testing.TB, s size) (results table) {
	defer func() { fmt.Printf("\n%s\n", results) }()
	for _, part := range []func(testing.TB, size) table{measureSteps, measureSnapshots, measureEmbedded, measureDisk, measureFleet} {
		scope := &scope{TB: t}
		t.Cleanup(scope.end)
		results = append(results, part(scope, s)...)
		scope.end()
	}
	return results
}

// scope stops one part's servers and phones before the next part starts.
type scope struct {
	testing.TB
	cleanups []func()
}

func (s *scope) Cleanup(cleanup func()) { s.cleanups = append(s.cleanups, cleanup) }

func (s *scope) end() {
	for ; len(s.cleanups) > 0; s.cleanups = s.cleanups[:len(s.cleanups)-1] {
		s.cleanups[len(s.cleanups)-1]()
	}
}

type table []row

type row struct {
	measure, figure, target string
	met                     bool
	// counted is a figure that no clock enters.
	counted bool
}

func figure(measure, format string, args ...any) row {
	return row{measure: measure, figure: fmt.Sprintf(format, args...)}
}

func (r row) against(target string, met bool) row {
	r.target, r.met = target, met
	return r
}

func (r row) onAnyMachine() row {
	r.counted = true
	return r
}

// String returns the table in Markdown.
func (t table) String() string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 1, ' ', 0)
	fmt.Fprint(w, "| Measure\t| Figure\t| Target\t|\n| ---\t| ---\t| ---\t|\n")
	for _, r := range t {
		switch {
		case r.met:
			r.target += ": met"
		case r.target != "":
			r.target += ": **missed**"
		}
		fmt.Fprintf(w, "| %s\t| %s\t| %s\t|\n", r.measure, r.figure, r.target)
	}
	w.Flush()
	return text.String()
}

func progress(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }
