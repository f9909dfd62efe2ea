package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/eval/model"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

type runFlags struct {
	tasks taskFlags
	env   envFlags
	model modelFlags
	shots screenshotFlags

	episodes, parallel, maxTurns int
	agent, mode, space           string
	json, resume                 bool
}

func newRunCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Run an agent on tasks, and keep the trajectories",
		Long: `Run plays episodes on simulated phones, or on the devices that you name, and
writes a folder for each under --out. It never overwrites one, and Ctrl-C keeps
every episode that has ended. The same command with --resume plays the rest.

With --agent model, a model behind any OpenAI-compatible endpoint acts. Its key is
read from CARTPROOF_MODEL_API_KEY.`,
		Example: `  cartproof run --family VU-CHECKOUT -n 20
  cartproof run --tier all --agent random -n 100 --parallel 4 --json
  cartproof run --device emulator-5554
  cartproof run --agent model --model NAME --base-url http://127.0.0.1:8000/v1 -n 130 --resume`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	f.tasks.register(cmd)
	f.env.register(cmd)
	f.model.register(cmd)
	f.shots.register(cmd)
	flags := cmd.Flags()
	flags.IntVarP(&f.episodes, "episodes", "n", 10, "how many episodes, in all")
	flags.IntVar(&f.parallel, "parallel", 0, "how many episodes at once (default: one for each phone)")
	flags.StringVar(&f.agent, "agent", "oracle", "who acts: oracle, model, random, or any agent that 'cartproof audit' lists")
	flags.StringVar(&f.mode, "mode", "dom", "what the agent sees: dom, cua or both")
	flags.StringVar(&f.space, "coord-space", "pixels", "the agent's coordinates: pixels, norm1000, norm999 or WxH")
	flags.IntVar(&f.maxTurns, "max-turns", 0, "turns for each episode (default: the task's own)")
	flags.BoolVar(&f.resume, "resume", false, "go on with the latest run in --out that has these settings: play only what is not yet paid")
	flags.BoolVar(&f.json, "json", false, "print a JSON line for each episode")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command) (err error) {
	ctx := cmd.Context()
	request, err := f.request()
	if err != nil {
		return err
	}
	client, err := f.model.client(&request, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	agent, err := agents.Named(f.agent)
	if err != nil && client == nil {
		return fmt.Errorf("%w, or model", err)
	}
	options, err := f.env.options(min(max(f.parallel, 1), f.episodes))
	if err != nil {
		return err
	}
	if len(options.Profiles) > 1 {
		return errors.New("run takes one --profile; 'cartproof serve' takes several")
	}
	if len(options.Profiles) == 1 && client == nil && options.Profiles[0].App.Package != profile.Default().App.Package {
		return fmt.Errorf("the agent %s plays only our store's app; give --agent model, or bring a policy to 'cartproof serve'", f.agent)
	}
	if options.Tasks, err = f.tasks.library(); err != nil {
		return err
	}
	selection := f.tasks.selection()
	if len(options.Profiles) == 0 {
		// A mistyped family should be named before any phone starts or file is made.
		if _, err := options.Tasks.Select(selection); err != nil {
			return err
		}
	}
	r, err := env.Start(ctx, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close(ctx)) }()

	workers := r.Workers()
	if f.parallel > 0 {
		workers = workers[:min(f.parallel, len(workers))]
	}
	selection.N = f.episodes
	progress := newRunProgress(cmd, f.episodes, f.json)
	run, err := f.open(ctx, request, workers, progress)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, run.Close()) }()

	job, done := rollout.Job{Request: request, NewAgent: agent.New(r)}, progress.add
	if client != nil {
		job.NewAgent = model.New(client, request.Mode, f.model.history)
		done = func(job rollout.Job, meta trajectory.Metadata) error {
			return cmp.Or(progress.add(job, meta), client.Stopped())
		}
		defer func() { printModelUsage(cmd.ErrOrStderr(), client.Usage()) }()
	}
	err = rollout.Batch{
		Workers: workers, Jobs: run.Jobs(api.EachTask(ctx, r.Targets[0].Backend, selection), job), Done: done, Retired: progress.retired,
	}.Play(ctx)
	return progress.finish(f.env.out, err)
}

// request returns all of a request but its task.
func (f *runFlags) request() (request rollout.Request, err error) {
	switch {
	case f.episodes < 1:
		return request, errors.New("-n must be 1 or more")
	case f.parallel < 0:
		return request, errors.New("--parallel must be 1 or more")
	case f.maxTurns < 0 || f.maxTurns > rollout.MaxTurns:
		return request, fmt.Errorf("--max-turns must be from 1 to %d", rollout.MaxTurns)
	}
	request = rollout.Request{Agent: f.agent, MaxTurns: f.maxTurns, Labels: map[string]string{}}
	if request.Mode, err = action.ParseMode(f.mode); err != nil {
		return request, fmt.Errorf("--mode: %w", err)
	}
	if request.Space, err = action.ParseSpace(f.space); err != nil {
		return request, fmt.Errorf("--coord-space: %w", err)
	}
	request.Picture, err = f.shots.picture(request.Mode)
	return request, err
}
