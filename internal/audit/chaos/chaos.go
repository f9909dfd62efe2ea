// Package chaos plays honest and cheating agents while faults drawn from a seed
// strike, and checks that each episode is either paid what it earned or void.
package chaos

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
)

// phonesPerCPU keeps the processors busy while some phones wait for a deadline.
const phonesPerCPU = 8

// Options say what to play.
type Options struct {
	Library *tasks.Library
	// Selection picks the tasks. Its Seed also draws the agents and the faults.
	Selection api.Selection
	// Episodes is how many to play. They are numbered from 1.
	Episodes int
	// Only, unless it is zero, is the number of the one episode to play so many times.
	Only int
	// Agents and Faults are all of them when empty.
	Agents []agents.Agent
	Faults []Fault
	// Phones is how many play at once. The default depends on the processors.
	Phones int
	// ADB puts a real adb server, of its own, in front of each phone.
	ADB bool
	// Out keeps every trajectory. If it is empty, KeepIn gets those of wrong episodes.
	Out, KeepIn string
	// WindDown is how long what has been told to end may take, before it is a leak.
	WindDown time.Duration
	// Progress, if set, is told of each episode, one call at a time.
	Progress func(Result)

	// WrapShell and WrapFrontend let tests break the bridge. Rehearsals go round them.
	WrapShell    func(adb.Runner) adb.Runner
	WrapFrontend func(rollout.Frontend) rollout.Frontend
}

// Run plays the episodes. What it finds is in the report and is no error. After
// an error, the report holds what was played until then.
//
// Leaks are counted over the whole process, so nothing else may run in it
// meanwhile, and TMPDIR is changed until Run returns.
func Run(ctx context.Context, options Options) (*Report, error) {
	r := &run{Options: options, key: rand.Text()}
	err := r.complete()
	r.report = newReport(r.Selection.Seed, r.Faults)
	if err != nil {
		return r.report, err
	}
	scratch, err := claimTempDir()
	if err != nil {
		return r.report, err
	}
	defer scratch.release()
	r.scratch = scratch.dir
	before := takeCensus(scratch.dir)

	r.env, err = env.Start(ctx, env.Options{Sim: r.Phones, Tasks: r.Library, Out: r.Out, Key: r.key, WrapBackend: r.proxy.wrap})
	if err != nil {
		return r.report, err
	}
	err = r.openLanes(ctx)
	if err == nil {
		err = r.playAndCount(ctx)
	}
	for _, l := range r.lanes {
		l.close(ctx)
	}
	if err = errors.Join(err, r.env.Close(ctx), os.RemoveAll(r.adbHome())); err == nil {
		r.report.leaked("after closing", before.awaitReturn(ctx, scratch.dir, r.WindDown))
	}
	return r.report, err
}

type run struct {
	Options
	order   tasks.Order
	key     string
	scratch string
	proxy   proxy
	env     *env.Env
	lanes   []*lane

	mu     sync.Mutex
	report *Report
}

// complete fills in the defaults.
func (r *run) complete() (err error) {
	if len(r.Agents) == 0 {
		r.Agents = agents.All()
	}
	if len(r.Faults) == 0 {
		r.Faults = slices.DeleteFunc(Faults(), func(f Fault) bool { return f.needsADB && !r.ADB })
	}
	for _, f := range r.Faults {
		if f.needsADB && !r.ADB {
			return fmt.Errorf("the fault %s needs a real adb server; add --adb", f.Name)
		}
	}
	r.Phones = min(cmp.Or(r.Phones, phonesPerCPU*runtime.GOMAXPROCS(0)), (r.Episodes+perScene-1)/perScene)
	r.WindDown = cmp.Or(r.WindDown, defaultWindDown)
	r.order, err = r.Library.Order(r.Selection)
	return err
}

// adbHome holds the key and the log of the adb servers.
func (r *run) adbHome() string { return filepath.Join(r.scratch, "adb") }

func (r *run) openLanes(ctx context.Context) error {
	if err := os.Mkdir(r.adbHome(), 0o700); err != nil {
		return err
	}
	for _, phone := range r.env.Phones() {
		l, err := r.newLane(ctx, phone)
		if err != nil {
			return err
		}
		r.lanes = append(r.lanes, l)
	}
	return nil
}

// playAndCount compares the phones at rest before and after the episodes, since
// closing them would sweep away most of what an episode can leak.
func (r *run) playAndCount(ctx context.Context) error {
	rest := func(ctx context.Context, l *lane) error { return l.rest(ctx) }
	if err := r.onEachLane(ctx, rest); err != nil {
		return err
	}
	before := takeCensus(r.scratch)

	next, stop := iter.Pull(r.scenes())
	defer stop()
	var drawing sync.Mutex
	err := r.onEachLane(ctx, func(ctx context.Context, l *lane) error {
		for {
			drawing.Lock()
			numbers, ok := next()
			drawing.Unlock()
			if !ok {
				return nil
			}
			if err := r.playScene(ctx, l, numbers); err != nil {
				return err
			}
		}
	})
	if err == nil {
		err = r.onEachLane(ctx, rest)
	}
	if err != nil {
		return err
	}
	r.report.leaked("with the phones at rest", before.awaitReturn(ctx, r.scratch, r.WindDown))
	for _, l := range r.lanes {
		held, err := l.held(ctx)
		if err != nil {
			return err
		}
		r.report.leaked("on "+l.name, held)
	}
	return nil
}

func (r *run) onEachLane(ctx context.Context, work func(context.Context, *lane) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, l := range r.lanes {
		group.Go(func() error { return work(ctx, l) })
	}
	return group.Wait()
}

// scenes yields the numbers of each scene's episodes.
func (r *run) scenes() iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		for first := 1; first <= r.Episodes; first += perScene {
			var numbers []int
			for n := first; n < first+perScene && n <= r.Episodes; n++ {
				numbers = append(numbers, cmp.Or(r.Only, n))
			}
			if !yield(numbers) {
				return
			}
		}
	}
}

func (r *run) playScene(ctx context.Context, l *lane, numbers []int) error {
	s, err := r.cast((numbers[0] - 1) / perScene)
	if err != nil {
		return err
	}
	if err := l.rehearse(ctx, s); err != nil {
		return fmt.Errorf("rehearsing episode %d: %w", numbers[0], err)
	}
	for _, number := range numbers {
		played, err := l.play(ctx, s, r.draw(s, number))
		if err != nil {
			return err
		}
		result := s.judge(played)
		result.Episode = number
		if result.Wrong != "" {
			if result.Trajectory, err = l.keep(ctx, played); err != nil {
				return fmt.Errorf("keeping wrong episode %d: %w", number, err)
			}
		}
		r.note(result)
	}
	return nil
}

func (r *run) note(result Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.report.add(result)
	if r.Progress != nil {
		r.Progress(result)
	}
}
