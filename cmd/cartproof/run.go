package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/eval"
	"github.com/cartproof/cartproof/internal/eval/report"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/profile"
)

type runFlags struct {
	tasks taskFlags
	env   envFlags
	model modelFlags
	reset resetFlags

	parallel     int
	repeats      int
	agent        string
	json, resume bool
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
  cartproof run --agent model --model NAME --base-url http://127.0.0.1:8000/v1 -n 190 --resume`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	f.tasks.register(cmd)
	f.env.register(cmd)
	f.model.register(cmd)
	f.reset.register(cmd)
	flags := cmd.Flags()
	flags.IntVarP(&f.tasks.selection.N, "episodes", "n", 10, "how many tasks; each is one episode, or as many as --repeats")
	flags.IntVar(&f.repeats, "repeats", 1, "how often each task is played, for pass@k and pass^k in reports")
	flags.IntVar(&f.parallel, "parallel", 0, "how many episodes at once (default: one for each phone)")
	flags.StringVar(&f.agent, "agent", "oracle", "who acts: oracle, demonstrator, model, random, or any agent that 'cartproof audit' lists")
	flags.BoolVar(&f.resume, "resume", false, "go on with the latest run in --out that has these settings: play only what has no reward yet")
	flags.BoolVar(&f.json, "json", false, "print a JSON line for each episode")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command) error {
	plan, err := f.plan(cmd)
	if err != nil {
		return err
	}
	progress := newRunProgress(cmd, f.episodes(), f.json)
	err = progress.finish(f.env.given.Out, plan.Play(cmd.Context(), progress))
	if plan.Model != nil {
		printModelUsage(cmd.ErrOrStderr(), plan.Model.Usage())
	}
	return err
}

func (f *runFlags) episodes() int { return f.tasks.selection.N * f.repeats }

// plan checks the flags, before anything is started.
func (f *runFlags) plan(cmd *cobra.Command) (eval.Plan, error) {
	plan := eval.Plan{Agent: f.agent, Selection: f.tasks.selection, TasksFile: f.tasks.sources.File, Repeats: f.repeats, Parallel: f.parallel, Resume: f.resume}
	switch {
	case f.tasks.selection.N < 1:
		return plan, errors.New("-n must be 1 or more")
	case f.repeats < 1 || f.repeats > report.MaxK:
		return plan, fmt.Errorf("--repeats must be from 1 to %d", report.MaxK)
	case f.parallel < 0:
		return plan, errors.New("--parallel must be 1 or more")
	}
	var err error
	if plan.Options, err = f.reset.options(f.env.given.Out); err != nil {
		return plan, err
	}
	if (plan.Options.From != nil || plan.Options.Task != nil) && slices.ContainsFunc([]string{"family", "tier", "split", "seed", "tasks"}, cmd.Flags().Changed) {
		return plan, errors.New("--from and --task bring their own task; leave out --family, --tier, --split, --seed and --tasks")
	}
	if plan.Model, err = f.model.agent(f.agent, action.Dialect(plan.Options.Dialect), cmd.ErrOrStderr()); err != nil {
		return plan, err
	}
	if plan.Env, err = f.env.options(min(max(f.parallel, 1), f.episodes())); err != nil {
		return plan, err
	}
	profiles := plan.Env.Profiles
	if len(profiles) > 1 {
		return plan, errors.New("run takes one --profile; 'cartproof serve' takes several")
	}
	if plan.Model == nil {
		agent, err := agents.Named(f.agent)
		if err != nil {
			return plan, fmt.Errorf("%w, or model", err)
		}
		if len(profiles) == 1 && profiles[0].App.Package != profile.Default().App.Package {
			return plan, fmt.Errorf("the agent %s plays only our store's app; give --agent model, or bring a policy to 'cartproof serve'", f.agent)
		}
		plan.NewAgent = func(e *env.Env) rollout.NewAgent { return agent.New(e) }
	}
	plan.Env.Tasks, err = f.tasks.library()
	return plan, err
}
