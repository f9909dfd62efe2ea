package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// maxSimulatedPhones turns a slip of the finger into a message.
const maxSimulatedPhones = 10_000

// envFlags say where episodes run and are kept.
type envFlags struct {
	given    env.Options
	profiles []string
	store    string
	record   string
	browsers browserFlags
	// outIsOptional keeps nothing unless --out is given.
	outIsOptional bool
}

func (f *envFlags) register(cmd *cobra.Command) {
	f.browsers.register(cmd)
	f.given.Notify = func(notice string) { cmd.PrintErrln(oneLine(notice)) }
	flags := cmd.Flags()
	flags.IntVar(&f.given.Sim, "sim", 0, "start `N` simulated phones (the default when no device or browser is named)")
	flags.StringSliceVar(&f.given.Devices, "device", nil, "use the adb device `SERIAL`, or all attached virtual devices with \"all\"; repeat for more")
	flags.StringArrayVar(&f.profiles, "profile", nil, "the `FILE` that describes an app and its backend (default: our store)")
	flags.StringVar(&f.store, "store", "", "use the 'cartproof store' whose private API is at `URL`, and start none")
	out := "trajectories"
	if f.outIsOptional {
		out = ""
	}
	flags.StringVar(&f.given.Out, "out", out, "the `DIR` for trajectories and the ledger")
	flags.StringVar(&f.record, "record", "full", "`what` to keep of an episode: full, or compact (about 16 KB, with no screens)")
	registerDriverFlags(cmd, &f.given.Driver, &f.given.UIAutomator2Jar)
}

// options returns defaultSim simulated phones if the flags name nothing to run on.
func (f *envFlags) options(defaultSim int) (env.Options, error) {
	options := f.given
	if err := f.browsers.apply(&options); err != nil {
		return options, err
	}
	if options.Sim == 0 && len(options.Devices) == 0 && options.Browsers == 0 {
		options.Sim = defaultSim
	}
	if options.Sim < 0 || options.Sim > maxSimulatedPhones {
		return options, fmt.Errorf("--sim must be from 1 to %d", maxSimulatedPhones)
	}
	if options.Out == "" && !f.outIsOptional {
		return options, errors.New("--out is empty; name a folder for the trajectories")
	}
	var err error
	if options.Record, err = trajectory.ParseRecord(f.record); err != nil {
		return options, fmt.Errorf("--record: %w", err)
	}
	for _, path := range f.profiles {
		loaded, err := profile.Load(path)
		if err != nil {
			return options, err
		}
		options.Profiles = append(options.Profiles, loaded)
	}
	return options, options.UseStore(f.store)
}
