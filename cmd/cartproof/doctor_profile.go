package main

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/android"
	"github.com/cartproof/cartproof/internal/device/doctor"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout/profile"
)

type doctorProfileFlags struct {
	path, task string
	reset      bool
}

func (f *doctorProfileFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "profile", "", "also try every call and query of the profile in `FILE`")
	cmd.Flags().StringVar(&f.task, "task", "", "with --profile, the `ID` of the task to try (default: the backend's first)")
	cmd.Flags().BoolVar(&f.reset, "reset", false, "with --profile and -s, clear the app's data and start it in a session, as an episode does")
}

// run makes doctor's checks, and the profile's if there is one.
func (f *doctorProfileFlags) run(ctx context.Context, options doctor.Options, report func(doctor.Result)) error {
	switch {
	case f.path == "" && (f.reset || f.task != ""):
		return errors.New("--reset and --task need --profile")
	case f.path == "":
		if options.Package == "" {
			options.UseApp(profile.Default())
		}
		return doctor.Run(ctx, options, report)
	case options.Package != "" || options.Database != "":
		return errors.New("the profile names the app and its database; leave out --package and --db")
	case f.reset && cmp.Or(options.Serial, os.Getenv("ANDROID_SERIAL")) == "":
		return errors.New("--reset clears the app's data, so name the device with -s SERIAL")
	}
	p, err := profile.Load(f.path)
	if err != nil {
		return err
	}
	r, err := env.Start(ctx, env.Options{Profiles: []*profile.Profile{p}})
	if err != nil {
		return err
	}
	options.UseProfile(doctor.ProfileChecks{Profile: r.Targets[0].Profile, Backend: r.Clients[0], TaskID: f.task, Reset: f.reset, BuiltinAPK: android.APK()})
	return errors.Join(doctor.Run(ctx, options, report), r.Close(ctx))
}
