package eval

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/eval/model"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/prompt"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

func store(t *testing.T, dir string, meta trajectory.Metadata) {
	meta.FormatVersion = trajectory.FormatVersion
	if meta.Fault == nil {
		meta.Verdict = trajectory.VerdictOf(hybrid.Verdict{Reward: -1, Outcome: hybrid.Failure})
	}
	data, err := json.Marshal(meta)
	require.NoError(t, err)
	require.NoError(t, os.Mkdir(dir, 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(dir, trajectory.MetadataFile), data, 0o644))
}

func jobsFor(r *run, ids ...string) (jobs []rollout.Job, err error) {
	tasks := func(yield func(api.TaskSummary, error) bool) {
		for _, id := range ids {
			if !yield(api.TaskSummary{ID: id}, nil) {
				return
			}
		}
	}
	asPlayed := func(id string) (api.TaskSummary, error) { return api.TaskSummary{ID: id}, nil }
	for job, err := range r.jobs(tasks, 1, rollout.Job{}, asPlayed) {
		if err != nil {
			return jobs, err
		}
		jobs = append(jobs, job)
	}
	return jobs, nil
}

func TestResumingGoesBySlotsOfTheLatestRunWithTheSameSettings(t *testing.T) {
	out, settings := t.TempDir(), Settings{"agent": "a"}
	// One task comes three times, as it does when -n is more than a split holds.
	list := []string{"x", "x", "y", "x"}
	play := func(id string, settings Settings, faults ...*fault.Fault) *run {
		r, err := open(id, out, settings)
		require.NoError(t, err)
		jobs, err := jobsFor(r, list...)
		require.NoError(t, err)
		for i, cause := range faults {
			store(t, filepath.Join(out, trajectory.NewID(time.Now())), trajectory.Metadata{
				TaskSummary: api.TaskSummary{ID: list[i]}, Labels: jobs[i].Request.Labels, Fault: cause,
			})
		}
		return r
	}
	require.NoError(t, play(trajectory.NewID(time.Unix(1, 0)), settings, nil, nil, nil, nil).close())
	require.NoError(t, play(trajectory.NewID(time.Unix(3, 0)), Settings{"agent": "b", "seed": "1"}, nil, nil, nil, nil).close())
	going := play(trajectory.NewID(time.Unix(2, 0)), settings, nil, fault.New(fault.Interrupted, "killed"), nil)

	again := func(settings Settings) (*run, error) {
		return resume(t.Context(), out, settings, len(list), 1)
	}
	_, err := again(settings)
	require.ErrorContains(t, err, "still going on")
	require.NoError(t, going.close())
	_, err = again(Settings{"agent": "c"})
	require.ErrorContains(t, err, "differs in agent (a, then c);")

	r, err := again(settings)
	require.NoError(t, err)
	defer r.close()
	assert.Equal(t, 2, r.kept.Episodes)
	jobs, err := jobsFor(r, list...)
	require.NoError(t, err)
	require.Len(t, jobs, 2)
	assert.Equal(t, map[string]string{"agent": "a", "run": going.id, "slot": "1"}, jobs[0].Request.Labels)
	assert.Equal(t, "3", jobs[1].Request.Labels["slot"])

	_, err = jobsFor(r, "z")
	assert.ErrorContains(t, err, "not what was played")

	require.NoError(t, os.Mkdir(filepath.Join(out, trajectory.NewID(time.Now())), 0o755))
	_, err = again(settings)
	assert.ErrorContains(t, err, "cannot tell whether an episode has a reward")
}

func TestResumingKeepsNoRunningEpisode(t *testing.T) {
	out, id := t.TempDir(), trajectory.NewID(time.Now())
	meta := trajectory.Metadata{FormatVersion: trajectory.FormatVersion, EpisodeID: id, Labels: Settings{"agent": "a", runLabel: id, slotLabel: "0"}}
	writer, err := trajectory.Create(out, meta, trajectory.Start{})
	require.NoError(t, err)
	defer func() { assert.NoError(t, writer.Finish(meta, nil)) }()

	r, err := resume(t.Context(), out, Settings{"agent": "a"}, 1, 1)
	require.NoError(t, err)
	defer r.close()
	assert.Equal(t, id, r.id)
	assert.Zero(t, r.kept.Episodes)
}

// A stored run can be resumed only while the same flags give the same labels.
func TestTheSettingsOfARunKeepTheirLabels(t *testing.T) {
	agent, err := model.NewAgent(model.Options{
		Config: model.Config{Model: "m", Timeout: time.Second}, BaseURL: "http://127.0.0.1:8000/v1",
		Temperature: new(0.5), MaxTokens: new(9), Tools: new(false),
	})
	require.NoError(t, err)
	request, err := Plan{
		Model:     agent,
		Options:   rollout.Options{Mode: "cua", History: new(2), MaxTurns: 7, ScreenshotFormat: "jpeg", ScreenshotMaxSide: 200},
		Selection: api.Selection{Tiers: []string{"t1", "t2"}, Seed: 3, N: 5},
	}.request()
	require.NoError(t, err)
	assert.Equal(t, map[string]string{
		"agent": "model:m", "mode": "cua", "coord-space": "pixels",
		"agent.max-turns": "7", "agent.screenshot-quality": "80", "agent.screenshot-max-side": "200",
		"agent.history": "2", "agent.base-url": "http://127.0.0.1:8000/v1", "agent.prompt": prompt.Version(""),
		"agent.temperature": "0.5", "agent.max-tokens": "9", "agent.tools": "false",
		"tasks.seed": "3", "tasks.kinds": "t1,t2", "tasks.split": "eval",
	}, request.Labels)
}
