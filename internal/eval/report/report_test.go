package report

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

type meta = trajectory.Metadata

// played is an episode that claimed completion. Its tier is the start of its task's id.
func played(task string, reward float64, changes ...func(*meta)) meta {
	m := meta{
		FormatVersion: 1, TaskSummary: api.TaskSummary{ID: task, Tier: task[:2], Split: "eval"}, Agent: "a", Mode: "dom", Claim: api.TurnComplete,
		StartStateHash: "s", EnvFingerprint: "f1", Versions: map[string]string{"gate": "1", "app": "1"},
		Verdict: trajectory.VerdictOf(hybrid.Verdict{Reward: 1, Score: 1, Outcome: hybrid.Success}),
	}
	if reward < 1 {
		m.Verdict, m.FailureCode = trajectory.VerdictOf(hybrid.Verdict{Reward: reward, Outcome: hybrid.Failure}), new("WRONG_ANSWER")
	}
	for _, change := range changes {
		change(&m)
	}
	return m
}

func void(m *meta)     { m.Verdict, m.Fault = trajectory.Verdict{}, fault.New(fault.DeviceLost, "gone") }
func unreset(m *meta)  { m.StartStateHash, m.EnvFingerprint, m.Versions = "", "", nil }
func newerApp(m *meta) { m.EnvFingerprint, m.Versions["app"] = "f2", "2" }

func folder(t testing.TB, episodes ...meta) string {
	out := t.TempDir()
	for i, episode := range episodes {
		dir := filepath.Join(out, fmt.Sprintf("%06d", i))
		data, err := json.Marshal(episode)
		require.NoError(t, err)
		require.NoError(t, os.Mkdir(dir, 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, trajectory.MetadataFile), data, 0o644))
	}
	return out
}

func read(t *testing.T, episodes ...meta) *Report {
	r, err := Read(t.Context(), folder(t, episodes...), Options{})
	require.NoError(t, err)
	return r
}

func written(t *testing.T, write func(io.Writer) error) string {
	var text strings.Builder
	require.NoError(t, write(&text))
	return text.String()
}

func TestRepeatsWeighOnceAndVoidsStandApart(t *testing.T) {
	gaveUp := func(m *meta) { m.Claim = api.TurnInfeasible }
	r := read(t, append(slices.Repeat([]meta{played("t1-a", 1)}, 20),
		played("t1-b", -1), played("t1-b", -1, gaveUp), played("t1-b", 1, void), played("t2-a", 1, void, unreset))...)
	require.Len(t, r.Groups, 1, "a failed reset has no fingerprint, but is this agent's")
	all := r.Groups[0].Overall
	assert.Equal(t, wilson(1, 2), all.Success)
	assert.Equal(t, []int{24, 22, 20, 2, 2, 21, 1}, []int{all.Episodes, all.Judged, all.Successes, all.Void, all.Tasks, all.Claims, all.FalseClaims})
	assert.Equal(t, map[string]int{"WRONG_ANSWER": 2}, all.FailureCodes)
	assert.Equal(t, map[string]int{"DEVICE_LOST": 2}, all.Faults)
	assert.Nil(t, r.Groups[0].Kinds[1].Success, "nothing judged is not 0%")
	assert.Regexp(t, `all +2 +24 +50.0% +9.5 to 90.5 +0.50 +8.3% \(2\) +1 of 21`, written(t, r.WriteText))
	assert.Contains(t, written(t, r.WriteHTML), `x1="9.5%" x2="90.5%"`)
}

func TestNothingThatDiffersIsAveraged(t *testing.T) {
	for want, change := range map[string]func(*meta){
		"agent (a, then b)":             func(m *meta) { m.Agent = "b" },
		"mode (dom, then cua)":          func(m *meta) { m.Mode = "cua" },
		"split (eval, then test)":       func(m *meta) { m.Split = "test" },
		"temperature (not set, then 1)": func(m *meta) { m.Labels = map[string]string{"agent.temperature": "1"} },
		"ui (not set, then varied)":     func(m *meta) { m.UI = "varied" },
		"level (not set, then 3)":       func(m *meta) { m.AskedLevel = 3 },
		"hazards (not set, then all)":   func(m *meta) { m.Hazards = "all" },
		"version of app (1, then 2)":    newerApp,
	} {
		r := read(t, played("t1-a", 1), played("t1-a", -1, change))
		require.Len(t, r.Groups, 2, want)
		assert.Contains(t, written(t, r.WriteText), "Differs from the first group in "+want)
		_, err := Compare(r, r)
		require.ErrorContains(t, err, "--group")
		require.ErrorContains(t, r.Keep("nobody"), r.Groups[1].ID)
		require.NoError(t, r.Keep(r.Groups[1].ID))
		assert.Zero(t, r.Groups[0].Overall.Successes)
	}
}

func TestTheServicesEpisodesAreNamedByLabelsOrElseCautioned(t *testing.T) {
	by := func(owner string, turns int, labels map[string]string) meta {
		return played("t1-a", 1, func(m *meta) { m.Agent, m.Owner, m.MaxTurns, m.Labels = "", owner, turns, labels })
	}
	r := read(t, by("x", 5, nil), by("y", 9, nil), by("y", 9, nil), by("y", 9, map[string]string{"agent": "mine"}))
	require.Len(t, r.Groups, 2)
	assert.Equal(t, "mine", r.Groups[1].Agent)
	assert.Empty(t, r.Groups[1].Cautions)
	assert.Len(t, r.Groups[0].Cautions, 2)
	assert.Regexp(t, `(?s)several owners.*max_turns`, written(t, r.WriteText))
	assert.Contains(t, written(t, r.WriteHTML), "several owners")
}

func labelled(reward float64, labels map[string]string) meta {
	return played("t1-a", reward, func(m *meta) { m.Labels = labels })
}

func TestEpisodesThatDifferInALabelAreCautionedOrKeptApart(t *testing.T) {
	episodes := []meta{labelled(1, map[string]string{"checkpoint": "100", "slot": "0"}), labelled(-1, map[string]string{"checkpoint": "200", "slot": "1", "lr": "3"})}
	r := read(t, episodes...)
	require.Len(t, r.Groups[0].Cautions, 2)
	assert.Regexp(t, `(?s)"checkpoint" \(such as "100" and "200"\).*"lr" \(such as "none" and "3"\)`, written(t, r.WriteText))

	r, err := Read(t.Context(), folder(t, episodes...), Options{By: []string{"checkpoint"}})
	require.NoError(t, err)
	require.Len(t, r.Groups, 2)
	assert.Empty(t, r.Groups[0].Cautions)
	assert.Equal(t, "checkpoint (100, then 200)", r.Differs(r.Groups[1]))
}

func TestEpisodesPlayedByHandAreLeftOutUnlessAskedFor(t *testing.T) {
	byHand := labelled(1, map[string]string{"played": "by-hand"})
	r := read(t, played("t1-a", -1), byHand)
	require.Len(t, r.Groups, 1)
	assert.Equal(t, 1, r.Groups[0].Overall.Episodes)
	assert.Contains(t, written(t, r.WriteText), "without --by-hand: 1.")
	assert.Contains(t, written(t, r.WriteHTML), "played by hand")

	r, err := Read(t.Context(), folder(t, played("t1-a", -1), byHand), Options{ByHand: true})
	require.NoError(t, err)
	assert.Equal(t, "by-hand", r.Groups[1].Agent)
	_, err = Read(t.Context(), folder(t, byHand), Options{})
	assert.ErrorContains(t, err, "--by-hand")
}

func TestCompare(t *testing.T) {
	before := []meta{played("t2-same", 1), played("t2-only", 1), played("t2-void", 1), played("t2-reworded", 1)}
	after := []meta{played("t2-same", 1), played("t2-void", 1, void), played("t2-reworded", -1, func(m *meta) { m.Instruction = "other" })}
	for i := range 7 {
		before, after = append(before, played(fmt.Sprint("t1-", i), -1)), append(after, played(fmt.Sprint("t1-", i), 1))
	}
	a := read(t, before...)
	c, err := Compare(a, read(t, after...))
	require.NoError(t, err)
	assert.Equal(t, []int{8, 0, 7, 3, 1, 7}, []int{c.Overall.Tasks, c.Overall.BetterA, c.Overall.BetterB, c.A.Unpaired, c.B.Unpaired, len(c.Changed)})
	assert.InDelta(t, 2.0/128, c.Overall.P, 1e-12)
	assert.InDelta(t, 4.0/128, c.Kinds[0].P, 1e-12)
	assert.Contains(t, written(t, c.WriteText), "B does better: B - A is +87.5 points over 8 paired tasks")
	assert.Contains(t, written(t, c.WriteHTML), "t1-6")

	for want, other := range map[string]meta{
		"in app (1, then 2);": played("t1-0", 1, newerApp), "no judged task in common": played("t3-a", 1), "is void": played("t1-0", 1, void),
	} {
		_, err = Compare(a, read(t, other))
		assert.ErrorContains(t, err, want)
	}
}

func TestNamesStayText(t *testing.T) {
	const odd = "<script>\x1b[2J\"\t"
	r := read(t, played("t1-a", -1, func(m *meta) { m.Agent, m.Tier, m.Split, m.FailureCode = odd, odd, odd, new(odd) }))
	assert.NotContains(t, written(t, r.WriteText), "\x1b")
	assert.NotRegexp(t, `<script|<link|src=|https?:|ZgotmplZ`, written(t, r.WriteHTML))
}

func TestAnUnreadableEpisodeIsCountedAndNamed(t *testing.T) {
	r := read(t, played("t1-a", 1), played("t1-a", 1, func(m *meta) { m.Verdict = trajectory.Verdict{} }), played("t1-a", 1, func(m *meta) { m.FormatVersion = 99 }))
	assert.Equal(t, 2, r.Unreadable)
	assert.Equal(t, 1, r.Groups[0].Overall.Episodes)
	assert.ErrorContains(t, r.Incomplete(), "000001")
	_, err := Read(t.Context(), t.TempDir(), Options{})
	assert.ErrorContains(t, err, "holds no episodes")
}

func BenchmarkReadThousandEpisodes(b *testing.B) {
	dir := folder(b, slices.Repeat([]meta{played("t1-a", 1)}, 1000)...)
	for b.Loop() {
		_, err := Read(b.Context(), dir, Options{})
		require.NoError(b, err)
	}
}
