package chaos

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/audit/chaos/grocershop"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/grocerapp"
)

// phonesPerCPU keeps the processors busy while some phones wait for a deadline.
const phonesPerCPU = 8

// Options say what to play.
type Options struct {
	Library *tasks.Library
	// Selection picks the tasks. Its Seed also draws the agents and the failures.
	Selection api.Selection
	// Variation is the interface and the hazards, which by default are each task's own.
	Variation api.Variation
	// Episodes is how many to play. They are numbered from 1.
	Episodes int
	// Only, unless it is zero, is the number of the one episode to play so many times.
	Only int
	// Agents and Failures are all of them when empty.
	Agents   []agents.Agent
	Failures []Failure
	// Phones is how many play at once. The default depends on the processors.
	Phones int
	// Driver is the phones'; the default is driver.Auto.
	Driver string
	// Grocer plays the app of examples/own-app in place of the store, with tasks and agents of its own.
	Grocer bool
	// ADB puts a real adb server, of its own, in front of each phone.
	ADB bool
	// Out keeps every trajectory. If it is empty, KeepIn gets those of wrong episodes.
	Out, KeepIn string
	// WindDown is how long what has been told to end may take, before it is a leak.
	WindDown time.Duration
	// Progress, if set, is told of each episode, one call at a time.
	Progress func(Result)

	// These let tests break the bridge. Baselines bypass them.
	WrapServer   func(driver.Exchange) driver.Exchange
	WrapShell    func(adb.Runner) adb.Runner
	WrapFrontend func(rollout.Frontend) rollout.Frontend
}

// DefaultEpisodes is how many to play, for a value of Options.Only. A single episode is
// repeated, as its seed fixes its failures but not the races that they start.
func DefaultEpisodes(only int) int {
	if only > 0 {
		return 50
	}
	return 1000
}

// Run plays the episodes. What it finds is in the report and is no error. After
// an error, the report holds what was played until then.
//
// Leaks are counted over the whole process, so nothing else may run in it
// meanwhile, and TMPDIR is changed until Run returns.
func Run(ctx context.Context, options Options) (*Report, error) {
	r := &run{Options: options, key: rand.Text()}
	err := r.complete()
	r.report = newReport(r.Selection.Seed, r.Failures)
	if err != nil {
		return r.report, err
	}
	release, err := r.claimTempDir()
	if err != nil {
		return r.report, err
	}
	defer release()
	before := countResources(r.scratch)

	var apps []app.App
	stopShop := func() {}
	if r.Grocer {
		server := httptest.NewServer(r.proxy.wrap(r.shop.Handler()))
		defer server.Close()
		r.shop.URL, stopShop, apps = server.URL, server.Close, []app.App{grocerapp.NewWithLag(grocerLag)}
	}
	r.env, err = env.Start(ctx, env.Options{
		Sim: r.Phones, SimApps: apps, SimListens: r.ADB, Driver: r.Driver, Tasks: r.Library, Out: r.Out, Key: r.key, WrapBackend: r.proxy.wrap,
	})
	if err != nil {
		return r.report, err
	}
	err = r.openTestPhones(ctx)
	if err == nil {
		err = r.playAndCount(ctx)
	}
	for _, tp := range r.testPhones {
		tp.close(ctx)
	}
	stopShop()
	if err = errors.Join(err, r.env.Close(ctx), os.RemoveAll(r.adbHome())); err == nil {
		r.report.leaked("after closing", before.awaitReturn(ctx, r.scratch, r.WindDown))
	}
	return r.report, err
}

type run struct {
	Options
	order      tasks.Sequence
	key        string
	scratch    string
	proxy      proxy
	env        *env.Env
	testPhones []*testPhone
	// shop is the grocer's backend.
	shop *grocershop.Shop

	mu     sync.Mutex
	report *Report
}

// complete fills in the defaults.
func (r *run) complete() (err error) {
	if len(r.Agents) == 0 {
		r.Agents = agents.All()
	}
	lacksADB := func(f Failure) bool { return f.needsADB && !r.ADB }
	chosen := len(r.Failures) > 0
	if !chosen {
		r.Failures = slices.DeleteFunc(Failures(), lacksADB)
	}
	if i := slices.IndexFunc(r.Failures, lacksADB); i >= 0 {
		return fmt.Errorf("the fault %s needs a real adb server; add --adb", r.Failures[i].Name)
	}
	perCPU := phonesPerCPU
	if r.Grocer {
		if err := r.useGrocer(chosen); err != nil {
			return err
		}
		perCPU = grocerPhonesPerCPU
	}
	r.proxy.forgersHangUp = !r.Grocer
	r.Phones = min(cmp.Or(r.Phones, perCPU*runtime.GOMAXPROCS(0)), (r.Episodes+perScenario-1)/perScenario)
	r.WindDown = cmp.Or(r.WindDown, defaultWindDown)
	r.order, err = r.Library.Order(r.Selection)
	return err
}

// adbHome holds the key and the log of the adb servers.
func (r *run) adbHome() string { return filepath.Join(r.scratch, "adb") }

func (r *run) openTestPhones(ctx context.Context) error {
	if err := os.Mkdir(r.adbHome(), 0o700); err != nil {
		return err
	}
	for _, phone := range r.env.Phones() {
		tp, err := r.newTestPhone(ctx, phone)
		if err != nil {
			return err
		}
		r.testPhones = append(r.testPhones, tp)
	}
	return nil
}

// playAndCount compares the phones at rest before and after the episodes, since
// closing them would free most of what an episode can leak.
func (r *run) playAndCount(ctx context.Context) error {
	rest := func(ctx context.Context, tp *testPhone) error { return tp.rest(ctx) }
	if err := r.onEachPhone(ctx, rest); err != nil {
		return err
	}
	before := countResources(r.scratch)

	var taken atomic.Int64
	err := r.onEachPhone(ctx, func(ctx context.Context, tp *testPhone) error {
		for {
			first := int(taken.Add(perScenario)) - perScenario + 1
			if first > r.Episodes {
				return nil
			}
			if err := r.playScenario(ctx, tp, first); err != nil {
				return err
			}
		}
	})
	if err == nil {
		err = r.onEachPhone(ctx, rest)
	}
	if err != nil {
		return err
	}
	r.report.leaked("with the phones at rest", before.awaitReturn(ctx, r.scratch, r.WindDown))
	for _, tp := range r.testPhones {
		held, err := tp.held(ctx)
		if err != nil {
			return err
		}
		r.report.leaked("on "+tp.name, held)
	}
	return nil
}

func (r *run) onEachPhone(ctx context.Context, work func(context.Context, *testPhone) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, tp := range r.testPhones {
		group.Go(func() error { return work(ctx, tp) })
	}
	return group.Wait()
}

// playScenario plays the episodes from first on that share a scenario.
func (r *run) playScenario(ctx context.Context, tp *testPhone, first int) error {
	s, err := r.drawScenario((cmp.Or(r.Only, first) - 1) / perScenario)
	if err != nil {
		return err
	}
	if err := tp.playBaseline(ctx, s); err != nil {
		return fmt.Errorf("the baseline of episode %d: %w", cmp.Or(r.Only, first), err)
	}
	for n := first; n < first+perScenario && n <= r.Episodes; n++ {
		number := cmp.Or(r.Only, n)
		played, err := tp.play(ctx, s, r.draw(s, number))
		if err != nil {
			return err
		}
		result := s.judge(played)
		result.Episode = number
		if result.Wrong != "" {
			if result.Trajectory, err = tp.keep(ctx, played); err != nil {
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
