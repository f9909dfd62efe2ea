// Package cartproof runs episodes from Go. An agent shops in an Android app, and earns
// +1, 0 or -1 on what the store's ledger and the device's database both confirm.
//
// [Start] an environment, list its [Env.Tasks], and then either [Env.Run] an agent or
// [Env.Reset] and [Episode.Step] by hand. [Trajectories] reads back what was played.
//
// A failure of infrastructure is a [*Fault], and never a reward: drop that episode. An
// action that is malformed or impossible is no error. It uses a turn, and the next
// observation's Message explains it.
package cartproof

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/tempdir"
)

// Config says where episodes run and are kept. The zero value is one simulated phone
// with our store, and keeps nothing.
type Config struct {
	// Sim is how many simulated phones to start.
	Sim int
	// Devices are serials of the adb server's devices, or "all" for every emulator.
	Devices []string
	// Driver reads and touches phones: "builtin" (our device server), "stock" (Android's own
	// tools), or "auto", the default, which is builtin where that passes a self-test.
	Driver string
	// UIAutomator2 is the jar of a uiautomator2 server to drive phones with.
	UIAutomator2 string
	// Browsers is how many pages of a headless Chromium play the web storefront.
	// Chromium is its program or CDP endpoint, by default the one on PATH.
	Browsers int
	Chromium string

	// Profile is the file that describes another app and its backend.
	Profile string
	// TaskFile holds your own tasks, and Heldout is the folder with the seeds of test and eval-ood.
	TaskFile, Heldout string
	// Out is the folder for trajectories and the ledger.
	Out string
	// Record is "full", the default, or "compact", which keeps no screens.
	Record string
}

// Env is a backend with its devices. It is safe for concurrent use, and plays as
// many episodes at once as it has devices.
type Env struct {
	env  *env.Env
	out  string
	free chan *device
	// ctx ends, with the reason as its cause, when no episode can start any more.
	ctx     context.Context
	stop    context.CancelCauseFunc
	working atomic.Int64

	mu      sync.Mutex
	running map[*Episode]bool
}

type device struct {
	worker  *rollout.Worker
	strikes fault.Strikes
}

// ErrClosed is the error of a reset after Close.
var ErrClosed = errors.New("the environment is closed")

// Start starts an environment, which the caller must Close. ctx bounds only the start.
func Start(ctx context.Context, config Config) (*Env, error) {
	if config.Sim < 0 || config.Browsers < 0 {
		return nil, errors.New("the numbers of phones and browsers cannot be negative")
	}
	options := env.Options{
		Sim: config.Sim, Devices: config.Devices, Driver: config.Driver, UIAutomator2Jar: config.UIAutomator2,
		Browsers: config.Browsers, Chromium: config.Chromium, Out: config.Out,
	}
	if len(config.Devices) == 0 && config.Browsers == 0 {
		options.Sim = max(config.Sim, 1)
	}
	app, err := profile.Load(config.Profile)
	if err != nil {
		return nil, err
	}
	if options.Record, err = trajectory.ParseRecord(config.Record); err != nil {
		return nil, fmt.Errorf("the option Record: %w", err)
	}
	options.Profiles = []*profile.Profile{app}
	if options.Tasks, err = tasks.NewLibrary(tasks.Options{File: config.TaskFile, Heldout: config.Heldout}); err != nil {
		return nil, err
	}
	tempdir.Sweep()
	started, err := env.Start(ctx, options)
	if err != nil {
		return nil, err
	}
	workers := started.Workers()
	e := &Env{env: started, out: config.Out, free: make(chan *device, len(workers)), running: map[*Episode]bool{}}
	e.ctx, e.stop = context.WithCancelCause(context.Background())
	e.working.Store(int64(len(workers)))
	for _, worker := range workers {
		e.free <- &device{worker: worker}
	}
	return e, nil
}

// Close voids the episodes that are still running, stops what Start started, and puts
// back the settings that it changed on devices.
func (e *Env) Close() error {
	e.stop(ErrClosed)
	e.mu.Lock()
	running := slices.Collect(maps.Keys(e.running))
	e.mu.Unlock()
	for _, episode := range running {
		episode.Close()
	}
	return e.env.Close(context.Background())
}

// Selection picks tasks. The same selection always returns the same list.
type Selection struct {
	// Families and Tiers are names such as "VU-CHECKOUT" and "t1", or "all". With
	// neither, every kind is chosen. The kinds take turns in the list.
	Families, Tiers []string
	// Split is "train-pool", the default, or "eval", "test" or "eval-ood".
	Split string
	// Level, from 1 to 5, keeps only the tasks of that level. Some families have levels, and no tier does.
	Level int
	// Seed shuffles the tasks; 0 keeps their order.
	Seed int64
	// Offset tasks are skipped, and then N are returned. Past its end, a split starts again.
	Offset, N int
}

// Task is what a trainer may know of a task. Either Family or Tier is set.
type Task struct {
	ID, Instruction     string
	Family, Tier, Split string
	MaxTurns            int
	// Level is 0 in a kind that has no levels.
	Level int
	// Difficulty is zero if the backend gives none.
	Difficulty Difficulty
}

// Difficulty has numbers for ordering a curriculum: Steps, Scrolls, Items and Conditions.
type Difficulty = api.Difficulty

// Tasks lists the tasks of a selection.
func (e *Env) Tasks(ctx context.Context, selection Selection) ([]Task, error) {
	if selection.N < 1 {
		return nil, errors.New("the selection's N must be 1 or more")
	}
	backend := e.env.Targets[0].Backend
	if selection.Split == "" {
		var err error
		if selection.Split, err = api.TrainingSplit(ctx, backend); err != nil {
			return nil, err
		}
	}
	var list []Task
	for task, err := range api.EachTask(ctx, backend, api.Selection(selection)) {
		if err != nil {
			return nil, err
		}
		list = append(list, Task(task))
	}
	return list, nil
}

// acquire waits for a free device.
func (e *Env) acquire(ctx context.Context) (*device, error) {
	if e.ctx.Err() != nil {
		return nil, context.Cause(e.ctx)
	}
	select {
	case d := <-e.free:
		return d, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case <-e.ctx.Done():
		return nil, context.Cause(e.ctx)
	}
}

// release takes a device back, unless it keeps faulting: it would fail fast, and so
// take most of the episodes and void them.
func (e *Env) release(d *device, cause *fault.Fault) {
	if !d.strikes.Add(cause) {
		e.free <- d
	} else if e.working.Add(-1) == 0 {
		e.stop(fmt.Errorf("every device has had %d faults in a row; the last: %s", fault.MaxStrikes, cause.Error()))
	}
}
