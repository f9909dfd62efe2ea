// Package conformance proves that a device runs the store as the simulated phone
// does. Every episode is played on both, and must show the same elements, leave
// the same rows and earn the same verdict.
package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout/fault"
)

// Options say what to try.
type Options struct {
	// Env must give exactly one phone. Its hooks and tasks are the suite's to set.
	Env env.Options
	// Tasks is how many to play; the families and tiers take turns. The default is one of each.
	Tasks int
	Seed  int64
	// Interfaces are values of the ui option, in each of which the oracle plays one more task.
	Interfaces []string
	// Progress, if set, is told of each episode as it ends.
	Progress func(line string)
}

type suite struct {
	Options
	library  *tasks.Library
	selected []tasks.Task
	// device is under test, and reference is a simulated phone.
	device, reference *side
	report            *Report
	strikes           fault.Strikes
}

// Run plays the suite. A failed check is in the report, and is no error.
func Run(ctx context.Context, options Options) (report *Report, err error) {
	options.Tasks = cmp.Or(options.Tasks, len(tasks.Kinds()))
	s := &suite{Options: options, report: &Report{}}
	if s.library, err = tasks.NewLibrary(tasks.Options{}); err != nil {
		return nil, err
	}
	if err := s.selectTasks(); err != nil {
		return nil, err
	}
	if s.device, err = startSide(ctx, options.Env, s.library); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.device.env.Close(ctx)) }()
	if s.reference, err = startSide(ctx, env.Options{Sim: 1}, s.library); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.reference.env.Close(ctx)) }()

	s.report.Device = s.device.phone.Worker.Frontend.Name()
	if s.report.API, err = driver.APILevel(ctx, s.device.phone.Device); err != nil {
		return nil, err
	}
	for _, part := range []func(context.Context) error{s.timeScripts, s.playUnicode, s.matchDriver, s.playAgents, s.playInterfaces, s.interrupt} {
		if err := part(ctx); err != nil {
			return nil, err
		}
	}
	s.report.Reset, s.report.Step = summarise(s.device.resets), summarise(s.device.steps)
	name, fallback := s.device.phone.Driver()
	if s.report.Driver = name; fallback != nil {
		s.report.Fallback = fallback.Error()
	}
	if name == driver.BuiltinName && options.Env.Driver != name {
		if err := s.timeStockDriver(ctx); err != nil {
			return nil, err
		}
	}
	return s.report, nil
}

// timeScripts plays the scripted input, whose steps are the same for every driver.
func (s *suite) timeScripts(ctx context.Context) error {
	err := s.playScripts(ctx, scripts()...)
	name, _ := s.device.phone.Driver()
	s.report.Drivers = append(s.report.Drivers, DriverTimes{name, summarise(s.device.steps)})
	return err
}

// matchDriver puts the simulated phone on the stock driver if the device is, as that one
// refuses text beyond ASCII. The device's driver is known only after its first reset.
func (s *suite) matchDriver(ctx context.Context) error {
	if name, _ := s.device.phone.Driver(); name != driver.StockName {
		return nil
	}
	stock, err := startSide(ctx, env.Options{Sim: 1, Driver: driver.StockName}, s.library)
	if err != nil {
		return err
	}
	err = s.reference.env.Close(ctx)
	s.reference = stock
	return err
}

// timeStockDriver tries the driver that a run would fall back to. The first must end for
// that, as a device has one UiAutomation connection.
func (s *suite) timeStockDriver(ctx context.Context) error {
	options := s.Env
	options.Driver = driver.StockName
	if err := s.device.env.Close(ctx); err != nil {
		return err
	}
	stock, err := startSide(ctx, options, s.library)
	if err != nil {
		return err
	}
	s.device = stock
	return s.timeScripts(ctx)
}

// note records one try of a check. Its error ends the suite.
func (s *suite) note(ctx context.Context, check, subject string, problem error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	s.report.add(check, subject, problem)
	if s.Progress != nil && (check != checkParity || problem != nil) {
		s.Progress(fmt.Sprintf("%s  %s: %s", mark(problem == nil), check, describe(subject, problem)))
	}
	return nil
}

// compare counts an episode that both sides have just played, and compares the two.
func (s *suite) compare(ctx context.Context, subject string) error {
	s.report.Episodes++
	cause := s.device.episode.Fault
	giveUp := s.strikes.Add(cause)
	if cause == nil {
		s.report.StepsCompared += len(s.device.played)
		return s.note(ctx, checkParity, subject, difference(ctx, s.device, s.reference))
	}
	s.report.Void++
	if giveUp {
		return cmp.Or(context.Cause(ctx), fmt.Errorf("stopped after %d void episodes in a row (the last: %w); 'cartproof doctor -s %s' looks for the cause",
			fault.MaxStrikes, cause, s.report.Device))
	}
	return nil
}
