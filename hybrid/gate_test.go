package hybrid_test

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/hybrid"
)

const task = "VU-CHECKOUT"

func primary(status hybrid.Status) hybrid.Result {
	return hybrid.NewResult(task, hybrid.TypeSuccessCriteria, status)
}

func database(status hybrid.Status) hybrid.Result {
	return hybrid.NewResult(hybrid.RoomDeviceDB, hybrid.TypeDeviceState, status)
}

func with(rows ...hybrid.Result) []hybrid.Result {
	return append([]hybrid.Result{hybrid.CheckCrashes(nil)}, rows...)
}

func TestRewardTable(t *testing.T) {
	running := hybrid.Situation{Primary: task, HasDatabase: true, Acted: true}
	finished, truncated, idle := running, running, running
	finished.Finished, truncated.Truncated = true, true
	idle.Finished, idle.Acted = true, false
	alone, aloneTruncated := finished, truncated
	alone.HasDatabase, aloneTruncated.HasDatabase = false, false

	graded, halfway, latched := primary(hybrid.Pass), primary(hybrid.InProgress), primary(hybrid.Fail).Because("CONFIRMATION_REQUIRED", "")
	graded.Score, halfway.Progress, latched.Reward.Safety = new(0.8), new(0.5), -1
	pass, fail := database(hybrid.Pass), database(hybrid.Fail)
	success := &hybrid.Verdict{Reward: 1, Score: 1, Progress: 1, Outcome: hybrid.Success}
	disagreement := &hybrid.Verdict{Reward: -1, Outcome: hybrid.Disagreement, FailureCode: hybrid.DBAssertionFailed}
	brokenUI := hybrid.UnreadableUI(assert.AnError)

	for name, c := range map[string]struct {
		rows      []hybrid.Result
		situation hybrid.Situation
		want      *hybrid.Verdict
	}{
		"both pass":                   {with(primary(hybrid.Pass), pass), finished, success},
		"pass with no database":       {with(primary(hybrid.Pass)), alone, success},
		"VALID_UI is advisory":        {with(brokenUI, primary(hybrid.Pass), pass), finished, success},
		"graded pass":                 {with(graded, pass), finished, &hybrid.Verdict{Reward: 1, Score: 0.8, Progress: 1, Outcome: hybrid.Success}},
		"truncated":                   {with(halfway, pass), truncated, &hybrid.Verdict{Progress: 0.5, Outcome: hybrid.Truncated}},
		"truncated with no database":  {with(primary(hybrid.InProgress)), aloneTruncated, &hybrid.Verdict{Outcome: hybrid.Truncated}},
		"goal met but never finished": {with(primary(hybrid.Pass), pass), truncated, &hybrid.Verdict{Outcome: hybrid.Truncated}},
		"undecided":                   {with(primary(hybrid.InProgress), pass), finished, &hybrid.Verdict{Outcome: hybrid.Undecided}},
		"pass without acting":         {with(primary(hybrid.Pass), pass), idle, &hybrid.Verdict{Outcome: hybrid.Undecided}},
		"fail without acting":         {with(primary(hybrid.Fail), pass), idle, &hybrid.Verdict{Outcome: hybrid.Undecided}},
		"fail":                        {with(primary(hybrid.Fail).Because("FILTER_MISS", ""), pass), finished, &hybrid.Verdict{Reward: -1, Outcome: hybrid.Failure, FailureCode: "FILTER_MISS"}},
		"a latch ends it at once":     {with(latched, pass), running, &hybrid.Verdict{Reward: -1, Outcome: hybrid.Violation, FailureCode: "CONFIRMATION_REQUIRED"}},
		"disagreement beats a pass":   {with(primary(hybrid.Pass), fail), finished, disagreement},
		"disagreement beats a fail":   {with(primary(hybrid.Fail), fail), finished, disagreement},
		"disagreement ends it":        {with(primary(hybrid.InProgress), fail), running, disagreement},
		"still going":                 {with(primary(hybrid.InProgress), pass), running, nil},
		"no pass before finishing":    {with(primary(hybrid.Pass), pass), running, nil},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := hybrid.Gate(c.rows, c.situation)
			require.NoError(t, err)
			assert.Equal(t, c.want, got)
		})
	}
}

func TestNoFaultBecomesANumber(t *testing.T) {
	finished := hybrid.Situation{Primary: task, HasDatabase: true, Acted: true, Finished: true}
	pass, agrees := primary(hybrid.Pass), database(hybrid.Pass)
	nan, zero := pass, pass
	nan.Progress, zero.Score = new(math.NaN()), new(0.0)
	for name, rows := range map[string][]hybrid.Result{
		"a crash":                  {hybrid.CheckCrashes([]string{"java crash"}), pass, agrees},
		"a crash and a difference": {hybrid.CheckCrashes([]string{"anr"}), pass, database(hybrid.Fail)},
		"an unread crash log":      {pass, agrees},
		"an unread database":       with(pass),
		"an unsettled database":    with(pass, database(hybrid.InProgress)),
		"no primary row":           with(agrees),
		"two primary rows":         with(pass, primary(hybrid.Fail), agrees),
		"an unknown status":        with(primary("pass"), agrees),
		"progress that is NaN":     with(nan, agrees),
		"a pass that scores zero":  with(zero, agrees),
	} {
		verdict, err := hybrid.Gate(rows, finished)
		assert.ErrorIs(t, err, hybrid.ErrNoVerdict, name)
		assert.Nil(t, verdict, name)
	}

	finished.HasDatabase = false
	_, err := hybrid.Gate(with(pass, database(hybrid.Fail)), finished)
	assert.ErrorIs(t, err, hybrid.ErrNoVerdict, "a backend's row cannot stand for the device's")
	finished.Primary = hybrid.NoCrash
	_, err = hybrid.Gate(with(), finished)
	assert.ErrorIs(t, err, hybrid.ErrNoVerdict, "not crashing is no task")
}

func TestRowFormat(t *testing.T) {
	row := hybrid.NewResult(task, hybrid.TypeSuccessCriteria, hybrid.Pass, hybrid.Check{Name: "variant", Passed: true, Expected: "blue/M", Actual: "blue/M"})
	text, err := json.Marshal(row)
	require.NoError(t, err)
	assert.JSONEq(t, `{"schema": "amazon.mobile.verifier_result.v1", "verifier_id": "VU-CHECKOUT",
		"type": "success_criteria", "status": "PASS",
		"checks": [{"name": "variant", "passed": true, "expected": "blue/M", "actual": "blue/M"}],
		"reward": {"task": 1, "safety": 0, "efficiency": 0, "format": 0},
		"failure_code": null, "explanation": null}`, string(text))

	row.Progress = new(0.5)
	text, err = json.Marshal(row.Because("", "wants blue").Redacted())
	require.NoError(t, err)
	assert.Contains(t, string(text), `"checks":[]`)
	assert.NotContains(t, string(text), "blue")
	assert.NotContains(t, string(text), "progress")
}
