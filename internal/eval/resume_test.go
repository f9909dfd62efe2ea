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
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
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

func jobsFor(run *Run, ids ...string) (jobs []rollout.Job, err error) {
	tasks := func(yield func(api.TaskSummary, error) bool) {
		for _, id := range ids {
			if !yield(api.TaskSummary{ID: id}, nil) {
				return
			}
		}
	}
	for job, err := range run.Jobs(tasks, rollout.Job{}) {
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
	play := func(id string, settings Settings, faults ...*fault.Fault) *Run {
		run, err := open(id, out, settings)
		require.NoError(t, err)
		jobs, err := jobsFor(run, list...)
		require.NoError(t, err)
		for i, cause := range faults {
			store(t, filepath.Join(out, trajectory.NewID(time.Now())), trajectory.Metadata{
				TaskSummary: api.TaskSummary{ID: list[i]}, Labels: jobs[i].Request.Labels, Fault: cause,
			})
		}
		return run
	}
	require.NoError(t, play(trajectory.NewID(time.Unix(1, 0)), settings, nil, nil, nil, nil).Close())
	require.NoError(t, play(trajectory.NewID(time.Unix(3, 0)), Settings{"agent": "b", "seed": "1"}, nil, nil, nil, nil).Close())
	going := play(trajectory.NewID(time.Unix(2, 0)), settings, nil, fault.New(fault.Interrupted, "killed"), nil)

	kept := 0
	resume := func(settings Settings) (*Run, error) {
		return Resume(t.Context(), out, settings, len(list), func(trajectory.Metadata) { kept++ })
	}
	_, err := resume(settings)
	require.ErrorContains(t, err, "still going on")
	require.NoError(t, going.Close())
	_, err = resume(Settings{"agent": "c"})
	require.ErrorContains(t, err, "differs in agent (a, then c);")

	run, err := resume(settings)
	require.NoError(t, err)
	defer run.Close()
	assert.Equal(t, 2, kept)
	jobs, err := jobsFor(run, list...)
	require.NoError(t, err)
	require.Len(t, jobs, 2)
	assert.Equal(t, map[string]string{"agent": "a", "run": going.id, "slot": "1"}, jobs[0].Request.Labels)
	assert.Equal(t, "3", jobs[1].Request.Labels["slot"])

	_, err = jobsFor(run, "z")
	assert.ErrorContains(t, err, "not what was played")

	require.NoError(t, os.Mkdir(filepath.Join(out, trajectory.NewID(time.Now())), 0o755))
	_, err = resume(settings)
	assert.ErrorContains(t, err, "cannot tell whether an episode was paid")
}
