package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

const otherRun = "leave out --resume, or choose another --out, to start a new run"

// run is one pass over a list of tasks, which may take several processes in turn.
type run struct {
	id, out  string
	settings Settings
	lock     *flock.Flock
	// judged has a digest of the task in each place whose episode has a reward.
	judged map[place]uint64
	// versions are those of each fingerprint that those episodes have, and kept counts them.
	versions map[string]Settings
	kept     Tally
}

// place is one episode of a run.
type place struct{ slot, repeat int }

func placeOf(labels map[string]string) (place, error) {
	slot, slotErr := strconv.Atoi(labels[slotLabel])
	repeat, repeatErr := strconv.Atoi(cmp.Or(labels[repeatLabel], "0"))
	return place{slot, repeat}, errors.Join(slotErr, repeatErr)
}

// resume continues the latest run in out that has these settings, and keeps each
// episode with a reward in its first n slots and repeats. In an empty folder it starts a run.
func resume(ctx context.Context, out string, settings Settings, n, repeats int) (*run, error) {
	id, err := latest(ctx, out, settings)
	if err != nil {
		return nil, err
	}
	id = cmp.Or(id, trajectory.NewID(time.Now()))
	r, err := open(id, out, settings)
	if err != nil {
		return nil, err
	}
	// Read under the lock, as the run may have been going on until now.
	err = trajectory.Walk(ctx, out, func(_ string, meta trajectory.Metadata, unreadable error) error {
		at, err := placeOf(meta.Labels)
		_, counted := r.judged[at]
		if err == nil && unreadable == nil && meta.Labels[runLabel] == id && meta.TerminalReward != nil && at.slot < n && at.repeat < repeats && !counted {
			r.judged[at], r.versions[meta.EnvFingerprint] = TaskDigest(meta.TaskSummary), meta.Versions
			r.kept.Add(meta)
		}
		return nil
	})
	if err != nil {
		return nil, errors.Join(err, r.close())
	}
	return r, nil
}

// latest returns the id of the run to resume, or "" if out has no episodes.
func latest(ctx context.Context, out string, settings Settings) (id string, err error) {
	var nearest []string
	episodes := 0
	err = trajectory.Walk(ctx, out, func(dir string, meta trajectory.Metadata, unreadable error) error {
		if unreadable != nil {
			return fmt.Errorf("cannot tell whether an episode has a reward: %w; move %s away to play it again", unreadable, dir)
		}
		episodes++
		runID := meta.Labels[runLabel]
		if !trajectory.IsID(runID) {
			return nil
		}
		delete(meta.Labels, runLabel)
		delete(meta.Labels, slotLabel)
		delete(meta.Labels, repeatLabel)
		if differences := Settings(meta.Labels).Differences(settings); len(differences) == 0 {
			id = max(id, runID)
		} else if nearest == nil || len(differences) <= len(nearest) {
			nearest = differences
		}
		return nil
	})
	switch {
	case err != nil || id != "" || episodes == 0:
		return id, err
	case nearest == nil:
		return "", fmt.Errorf("no episode in %s came from 'cartproof run'; %s", out, otherRun)
	default:
		return "", fmt.Errorf("no run in %s has these settings; the nearest differs in %s; give it the same flags, or %s", out, strings.Join(nearest, ", "), otherRun)
	}
}

// open takes the run's lock, which the system frees however the process ends.
func open(id, out string, settings Settings) (*run, error) {
	lock := flock.New(filepath.Join(out, ".run-"+id+".lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock the run in --out: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("the run in %s is still going on in another process; stop that one first", out)
	}
	return &run{id: id, out: out, settings: settings, lock: lock, judged: map[place]uint64{}, versions: map[string]Settings{}}, nil
}

// close lets another process resume the run.
func (r *run) close() error {
	_ = os.Remove(r.lock.Path()) // One that is left behind does no harm.
	return r.lock.Close()
}

// checkEnvironments refuses to go on under another fingerprint. Only a reset tells the
// fingerprint, so it makes one that is not recorded, on a phone and in a browser.
func (r *run) checkEnvironments(ctx context.Context, workers []*rollout.Worker, selection api.Selection) error {
	checked := map[bool]bool{}
	for _, worker := range workers {
		if len(r.versions) == 0 || checked[worker.Frontend.HasDatabase()] {
			continue
		}
		checked[worker.Frontend.HasDatabase()] = true
		now, err := worker.Probe(ctx, selection)
		if err != nil {
			return fmt.Errorf("checking the environment before resuming: %w", err)
		}
		if _, known := r.versions[now.EnvFingerprint]; !known {
			differences := r.versions[slices.Min(slices.Collect(maps.Keys(r.versions)))].Differences(now.Versions)
			return fmt.Errorf("the environment has changed since the run in %s began, in %s; %s", r.out, strings.Join(differences, ", "), otherRun)
		}
	}
	return nil
}

// jobs returns a job like the template for each repeat of each task that has no reward yet.
// Options such as hazards add to a listed instruction, so asPlayed gives a task as a session has it.
func (r *run) jobs(
	tasks iter.Seq2[api.TaskSummary, error], repeats int, template rollout.Job, asPlayed func(id string) (api.TaskSummary, error),
) iter.Seq2[rollout.Job, error] {
	return func(yield func(rollout.Job, error) bool) {
		slot := -1
		for task, err := range tasks {
			slot++
			for repeat := range repeats {
				if was, judged := r.judged[place{slot, repeat}]; err == nil && judged {
					if was != TaskDigest(task) {
						task, err = asPlayed(task.ID)
					}
					if err == nil && was == TaskDigest(task) {
						continue
					}
					err = cmp.Or(err, fmt.Errorf("task %d of the run in %s is now %s, which is not what was played; %s", slot+1, r.out, task.ID, otherRun))
				}
				job := template
				job.Request.TaskID = task.ID
				job.Request.Labels = map[string]string{runLabel: r.id, slotLabel: strconv.Itoa(slot)}
				if repeat > 0 {
					job.Request.Labels[repeatLabel] = strconv.Itoa(repeat)
				}
				maps.Copy(job.Request.Labels, r.settings)
				if !yield(job, err) || err != nil {
					return
				}
			}
		}
	}
}

// TaskDigest tells apart tasks that two files gave one id.
func TaskDigest(task api.TaskSummary) uint64 {
	hash := fnv.New64a()
	fmt.Fprint(hash, task.ID, "\x00", task.Instruction)
	return hash.Sum64()
}
