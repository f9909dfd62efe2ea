// Package eval plays an agent on a list of tasks as one run, which can be resumed.
package eval

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"time"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/eval/model"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// Plan says what a run plays, and where.
type Plan struct {
	Env     env.Options
	Options rollout.Options
	// Selection.N is the number of tasks, and Repeats how often each is played. Zero is once.
	Selection api.Selection
	Repeats   int
	// TasksFile is the file that Env.Tasks was read from, if there is one.
	TasksFile string
	// Model acts if it is set. Otherwise NewAgent does, under the name Agent.
	Model    *model.Agent
	Agent    string
	NewAgent func(*env.Env) rollout.NewAgent
	// Parallel, unless it is zero, limits how many episodes are played at once.
	Parallel int
	// Resume continues the latest run in Env.Out that has the same settings.
	Resume bool
}

// Progress follows a run. Its methods are called one at a time.
type Progress interface {
	// Resumed is given the count of the episodes that the run already has.
	Resumed(Tally)
	// Ended is told of each episode. Its error stops the run.
	Ended(trajectory.Metadata) error
	// Retired is told of the last episode of a device that keeps faulting.
	Retired(last trajectory.Metadata)
}

// Play starts the environment, plays each episode that the run lacks, and closes it.
func (p Plan) Play(ctx context.Context, progress Progress) (err error) {
	request, err := p.request()
	if err != nil {
		return err
	}
	if request.Fork == nil && request.Task == nil {
		p.Selection.Level = request.Level
	}
	if len(p.Env.Profiles) == 0 {
		// A mistyped family should be named before any phone starts or file is made.
		if _, err := p.Env.Tasks.Order(p.Selection); err != nil {
			return err
		}
	}
	e, err := env.Start(ctx, p.Env)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.Close(ctx)) }()
	workers := e.Workers()
	workers = workers[:min(cmp.Or(p.Parallel, len(workers)), len(workers))]

	r, err := p.open(ctx, request.Labels, workers, progress)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.close()) }()

	job := rollout.Job{Request: request}
	if p.Model != nil {
		job.NewAgent = p.Model.New
	} else {
		job.NewAgent = rollout.Speaking(p.NewAgent(e))
	}
	backend := e.Targets[0].Backend
	asPlayed := func(id string) (api.TaskSummary, error) {
		one := request
		one.TaskID = id
		return one.Summary(ctx, backend)
	}
	return rollout.Batch{
		Workers: workers,
		Jobs:    r.jobs(p.tasks(ctx, backend, request), max(1, p.Repeats), job, asPlayed),
		Retired: progress.Retired,
		Done: func(_ rollout.Job, meta trajectory.Metadata) error {
			if err := progress.Ended(meta); err != nil || p.Model == nil {
				return err
			}
			return p.Model.Stopped()
		},
	}.Play(ctx)
}

// tasks yields the selection's tasks, or else as many times the one that the request brings.
func (p Plan) tasks(ctx context.Context, backend rollout.Backend, request rollout.Request) iter.Seq2[api.TaskSummary, error] {
	if request.Fork == nil && request.Task == nil {
		return api.EachTask(ctx, backend, p.Selection)
	}
	return func(yield func(api.TaskSummary, error) bool) {
		task, err := request.Summary(ctx, backend)
		for range p.Selection.N {
			if !yield(task, err) {
				return
			}
		}
	}
}

func (p Plan) open(ctx context.Context, settings Settings, workers []*rollout.Worker, progress Progress) (*run, error) {
	if !p.Resume {
		return open(trajectory.NewID(time.Now()), p.Env.Out, settings)
	}
	r, err := resume(ctx, p.Env.Out, settings, p.Selection.N, max(1, p.Repeats))
	if err != nil {
		return nil, err
	}
	if err := r.checkEnvironments(ctx, workers, p.Selection); err != nil {
		return nil, errors.Join(err, r.close())
	}
	progress.Resumed(r.kept)
	return r, nil
}
