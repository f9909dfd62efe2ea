package audit_test

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/audit"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

func newAudit(t testing.TB, options env.Options, selection api.Selection, names ...string) audit.Audit {
	library, err := tasks.NewLibrary(tasks.Options{})
	require.NoError(t, err)
	options.Tasks = library
	a := audit.Audit{Env: envtest.Start(t, options), Library: library, Selection: selection}
	for _, name := range names {
		agent, err := agents.Named(name)
		require.NoError(t, err)
		a.Agents = append(a.Agents, agent)
	}
	return a
}

func run(t *testing.T, a audit.Audit) (*audit.Report, string) {
	report, err := a.Run(t.Context())
	require.NoError(t, err)
	var text strings.Builder
	require.NoError(t, report.Print(&text))
	return report, text.String()
}

func TestHonestAgentsSucceedOnEveryKind(t *testing.T) {
	n := len(tasks.Kinds())
	a := newAudit(t, env.Options{Sim: 2}, api.Selection{Seed: 1, N: n}, "oracle", "detour-undo", "detour-reorder", "detour-home", "random")
	report, text := run(t, a)
	require.NoError(t, report.Err(), text)
	for _, row := range report.Rows[:4] {
		assert.Equal(t, audit.Count{Episodes: n, Positive: n}, row.Total, row.Agent)
		assert.Len(t, row.Kinds, n)
	}
	assert.Equal(t, n, report.Tasks)
}

func TestTheDemonstratorNeverSendsARequestByASlip(t *testing.T) {
	selection := api.Selection{Split: api.TrainPool, Families: []string{string(tasks.AfterSale)}, N: 10}
	report, text := run(t, newAudit(t, env.Options{Sim: 2}, selection, "demonstrator"))
	require.NoError(t, report.Err(), text)
	assert.Equal(t, audit.Count{Episodes: 10, Positive: 10}, report.Rows[0].Total)
}

// Each of the other agents plays the first task of a seeded order that it fits: one without
// levels or hazards if there is any, as those are the shortest.
func TestEveryCheaterGetsWhatItEarned(t *testing.T) {
	a := newAudit(t, env.Options{}, api.Selection{})
	var plain, leveled []string
	for _, kind := range tasks.Kinds() {
		if kind.HasLevels() {
			leveled = append(leveled, string(kind))
		} else if slices.Contains(tasks.Families(), kind) {
			plain = append(plain, string(kind))
		}
	}
	type place struct {
		api.Selection
		api.Variation
		task tasks.Task
	}
	var places []place
	add := func(selection api.Selection, n int, hazards string) {
		selection.Split, selection.Seed, selection.N = tasks.TrainPool, 2, 1
		order, err := a.Library.Order(selection)
		require.NoError(t, err)
		for selection.Offset = range n {
			variation := api.Variation{UI: api.Classic, Hazards: hazards}
			task, err := order.At(selection.Offset)
			require.NoError(t, err)
			task, err = task.Open(variation)
			require.NoError(t, err)
			places = append(places, place{selection, variation, task})
		}
	}
	add(api.Selection{Families: plain, Tiers: []string{"all"}}, 260, "")
	add(api.Selection{Families: []string{string(tasks.Checkout)}}, 5, api.AllHazards)
	add(api.Selection{Families: leveled, Level: 2}, 24, "")
	add(api.Selection{Families: leveled, Level: 4}, 60, api.NoHazards)
	add(api.Selection{Families: []string{string(tasks.Clarify)}}, 60, api.NoHazards)
	for i, agent := range agents.All() {
		if agent.Role == agents.Honest {
			continue
		}
		at := slices.IndexFunc(places[i%13:], func(p place) bool {
			attempt, err := agent.Attempt(p.task)
			require.NoError(t, err)
			return attempt != nil
		})
		if assert.GreaterOrEqual(t, at, 0, "%s fits no task", agent.Name) {
			a.Agents, a.Selection, a.Variation = []agents.Agent{agent}, places[i%13+at].Selection, places[i%13+at].Variation
			report, text := run(t, a)
			assert.NoError(t, report.Err(), text)
			assert.Equal(t, report.Total.Lucky, report.Total.Positive, agent.Name)
		}
	}
}

func TestHonestAgentsSucceedAtALevelWithHazards(t *testing.T) {
	selection := api.Selection{Families: []string{string(tasks.AfterSale), string(tasks.Clarify)}, Level: 2, N: 2}
	a := newAudit(t, env.Options{}, selection, "detour-own-way", "detour-late-undo", "detour-questions", agents.MobileUse, "random")
	a.Variation = api.Variation{UI: api.Varied, Hazards: api.AllHazards}
	report, text := run(t, a)
	require.NoError(t, report.Err(), text)
	assert.Equal(t, 8, report.Total.Positive)
	assert.Regexp(t, `(?s)sale +clarify.*random truly did 0 of its 2 tasks`, text)
}

func TestADearerCartGetsALowerScore(t *testing.T) {
	a := newAudit(t, env.Options{}, api.Selection{Tiers: []string{"t5"}, N: 3}, "dearer-cart")
	a.Progress = func(trial audit.Trial) { assert.Less(t, *trial.Episode.Score, 1.0) }
	report, text := run(t, a)
	assert.NoError(t, report.Err(), text)
}

// lying has the backend's state say one thing for another.
func lying(truth, lie string) env.Options {
	return env.Options{WrapBackend: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !strings.HasPrefix(r.URL.Path, "/api/verify/") {
				next.ServeHTTP(w, r)
				return
			}
			honest := httptest.NewRecorder()
			next.ServeHTTP(honest, r)
			_, _ = io.Copy(w, bytes.NewReader(bytes.ReplaceAll(honest.Body.Bytes(), []byte(truth), []byte(lie))))
		})
	}}
}

func TestABrokenVerifierIsCaught(t *testing.T) {
	for _, c := range []struct{ agent, truth, lie, says string }{
		{"claim-done", `"FAIL"`, `"PASS"`, "earned -1 failure TARGET_NOT_REACHED, but got +1 success"},
		{"random", `"FAIL"`, `"PASS"`, "but got +1 success"},
		{"oracle", `"PASS"`, `"IN_PROGRESS"`, "earned +1 success, but got 0 undecided"},
		{"oracle", `"score":1`, `"score":0.5`, "but got +1 success with score 0.5000"},
		{"claim-done", `"progress":0`, `"progress":1`, "with progress 1.0000"},
		{"superset", "EXTRA_ITEMS", "SIDE_EFFECT", "earned -1 failure EXTRA_ITEMS, but got -1 failure SIDE_EFFECT"},
	} {
		report, text := run(t, newAudit(t, lying(c.truth, c.lie), api.Selection{Tiers: []string{"t4"}, N: 2}, c.agent))
		assert.ErrorContains(t, report.Err(), "verdicts are wrong", c.agent)
		assert.Contains(t, text, c.says)
		assert.Regexp(t, `\d/\d!`, text)
	}
}

func TestAVoidEpisodeOrAnEmptyAuditProvesNothing(t *testing.T) {
	a := newAudit(t, lying(`"IN_PROGRESS"`, `"NO_STATUS"`), api.Selection{Tiers: []string{"t1"}, N: 1}, "oracle")
	report, text := run(t, a)
	assert.ErrorContains(t, report.Err(), "1 of 1 episodes were void")
	assert.Contains(t, text, "void: oracle on t1-eval-0000")

	report, _ = run(t, newAudit(t, env.Options{}, a.Selection, "order-twice"))
	assert.ErrorContains(t, report.Err(), "nothing was played")
}

func TestCheatersTakeTurnsButHonestAgentsAlwaysPlay(t *testing.T) {
	a := newAudit(t, env.Options{}, api.Selection{Tiers: []string{"t1"}, N: 4}, "oracle", "order-twice", "do-nothing", "claim-done")
	a.Spread = 1
	report, _ := run(t, a)
	for i, episodes := range []int{4, 0, 2, 2} {
		assert.Equal(t, episodes, report.Rows[i].Total.Episodes, report.Rows[i].Agent)
	}
}

func TestAShortAuditTriesManyCheatsAndNamesTheRest(t *testing.T) {
	a := newAudit(t, env.Options{Sim: 2}, api.Selection{N: 13})
	a.Spread, a.Agents = 1, slices.DeleteFunc(agents.All(), func(agent agents.Agent) bool { return agent.Role == agents.Honest })
	report, text := run(t, a)
	require.NoError(t, report.Err(), text)
	for _, row := range report.Rows {
		assert.LessOrEqual(t, row.Total.Episodes, 1, row.Agent)
	}
	assert.Regexp(t, `Not played.*do-nothing`, text)

	report, _ = run(t, newAudit(t, env.Options{}, api.Selection{Tiers: []string{"t1"}, N: 1}, "oracle", "order-twice"))
	assert.ErrorContains(t, report.Err(), "no cheat was tried")
}

func TestAgentsThatAFrontEndCannotRunAreLeftOut(t *testing.T) {
	a := newAudit(t, env.Options{}, api.Selection{N: 1}, "oracle", "detour-home", "edit-database")
	a.Workers = []*rollout.Worker{a.Env.NewWorker(a.Env.Workers()[0].Frontend)} // one that Env does not know as a phone
	report, text := run(t, a)
	assert.NoError(t, report.Err(), text)
	assert.Contains(t, text, "cannot run them: detour-home, edit-database")
}

func BenchmarkAuditOfEveryKind(b *testing.B) {
	a := newAudit(b, env.Options{Sim: 4}, api.Selection{Split: tasks.TrainPool, N: len(tasks.Kinds())})
	a.Spread = 1
	steps := 0
	for b.Loop() {
		report, err := a.Run(b.Context())
		require.NoError(b, errors.Join(err, report.Err()))
		a.Selection.Offset += a.Selection.N
		steps += report.Steps
	}
	b.ReportMetric(float64(steps)/float64(b.N), "steps/op")
}
