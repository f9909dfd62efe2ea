package chaos_test

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/audit/chaos"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/device/driver/protocol"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

// No test here is parallel: a run counts the whole process's goroutines and files.
func play(t *testing.T, options chaos.Options) *chaos.Report {
	t.Helper()
	options.Library, options.KeepIn = library(t), t.TempDir()
	report, err := chaos.Run(t.Context(), short(options))
	require.NoError(t, err)
	require.Equal(t, options.Episodes, report.Total.Episodes)
	return report
}

// short keeps to the classic shop and the kinds without levels, unless the options name others.
func short(options chaos.Options) chaos.Options {
	if options.Variation == (api.Variation{}) {
		options.Variation.UI = api.Classic
	}
	if len(options.Selection.Families)+len(options.Selection.Tiers)+options.Selection.Level == 0 {
		options.Selection = envtest.WithoutLevels(options.Selection)
	}
	return options
}

func library(t *testing.T) *tasks.Library {
	shipped, err := tasks.NewLibrary(tasks.Options{})
	require.NoError(t, err)
	return shipped
}

func named(t *testing.T, names ...string) []chaos.Failure {
	found, err := chaos.Select(names)
	require.NoError(t, err)
	return found
}

func oracle(t *testing.T) []agents.Agent {
	agent, err := agents.Named(agents.OracleName)
	require.NoError(t, err)
	return []agents.Agent{agent}
}

// requireSound leaves needless voids to Err, which allows for under 1%.
func requireSound(t *testing.T, report *chaos.Report) {
	t.Helper()
	var text strings.Builder
	require.NoError(t, report.Print(&text, strconv.Itoa))
	require.NoError(t, report.Err(), text.String())
}

func TestEachEpisodeGetsWhatItEarnedOrIsVoid(t *testing.T) {
	for _, name := range []string{driver.StockName, driver.BuiltinName} {
		t.Run(name, func(t *testing.T) {
			checkMixedRun(t, play(t, chaos.Options{Episodes: 70, Selection: api.Selection{Seed: 1}, Driver: name}))
		})
	}
}

func TestEachEpisodeWithLevelsAndHazardsInVariedShopsGetsWhatItEarnedOrIsVoid(t *testing.T) {
	checkMixedRun(t, play(t, chaos.Options{
		Episodes: 70, Selection: api.Selection{Seed: 1, Level: 2}, Variation: api.Variation{UI: api.Varied, Hazards: api.AllHazards},
	}))
}

func TestEachEpisodeOfTheGrocerGetsWhatItEarnedOrIsVoid(t *testing.T) {
	checkMixedRun(t, play(t, chaos.Options{Episodes: 120, Selection: api.Selection{Seed: 1}, Grocer: true}))
}

func TestTheGrocersLastScreenIsNeverTakenForItsFirst(t *testing.T) {
	for seed, episode := range map[int64]int{2: 157, 3: 677} { // The second's launch is lost, too.
		report := play(t, chaos.Options{Episodes: 6, Only: episode, Phones: 2, Selection: api.Selection{Seed: seed}, Grocer: true})
		requireSound(t, report)
		assert.Zero(t, report.Total.Void)
	}
}

func TestTheGrocerShowsADriverWithoutProofOfDelivery(t *testing.T) {
	report := play(t, chaos.Options{Episodes: 30, Grocer: true, Failures: named(t, "lost-input"), WrapServer: func(exchange driver.Exchange) driver.Exchange {
		return func(ctx context.Context, request protocol.Request) (driver.Reply, error) {
			reply, err := exchange(ctx, request)
			if reply.Done != nil {
				reply.Done.Undelivered = ""
			}
			return reply, err
		}
	}})
	assert.Positive(t, report.Total.Wrong)
}

func checkMixedRun(t *testing.T, report *chaos.Report) {
	t.Helper()
	requireSound(t, report)
	assert.Positive(t, report.Rewards["1"])
	assert.Positive(t, report.Rewards["-1"])
	assert.Positive(t, report.Total.Void)
	assert.Greater(t, report.Total.Mild, report.Total.Episodes/3)
	// Whether a failure meets its occasion is partly a race.
	struck := slices.DeleteFunc(slices.Clone(report.Rows), func(row chaos.Row) bool { return row.Episodes == 0 })
	assert.Greater(t, len(struck), len(report.Rows)*2/3)
}

func TestAnEpisodeIsDrawnTheSameAlone(t *testing.T) {
	const number = 13
	// These strike wherever they are set, so no race decides it.
	options := chaos.Options{Episodes: number, Selection: api.Selection{Seed: 5, Tiers: []string{"t1"}}, Failures: named(t, "slow-storefront", "repeated-request", "late-input")}
	var seen []chaos.Result
	options.Progress = func(result chaos.Result) {
		if result.Episode == number {
			seen = append(seen, result)
		}
	}
	play(t, options)
	options.Only, options.Episodes = number, 1
	play(t, options)
	require.Len(t, seen, 2)
	assert.NotEmpty(t, seen[0].Struck)
	assert.Equal(t, seen[0], seen[1])
}

func TestAPassingFailureMustVoidUnderOnePercent(t *testing.T) {
	report := func(needless, mild int) *chaos.Report {
		return &chaos.Report{Rows: []chaos.Row{{Failure: "late-input", Count: chaos.Count{Mild: mild, Needless: needless}}}}
	}
	assert.NoError(t, report(0, 0).Err())
	assert.NoError(t, report(1, 101).Err())
	assert.ErrorContains(t, report(1, 100).Err(), "late-input")
}
