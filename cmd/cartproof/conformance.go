package main

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/audit/conformance"
)

func newConformanceCommand() *cobra.Command {
	var options conformance.Options
	var device string
	var interfaces int
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "conformance --device SERIAL",
		Short: "Prove that an emulator runs the store as the simulated phone does",
		Long: `Install the store's app on one device, and play scripted input, the oracle and
cheating agents on it. Each episode is also played on a simulated phone, and must
show the same elements, leave the same rows and earn the same verdict. Last, the
app is killed in the middle of a request, which must be applied exactly once.

It prints each check, the times of resets and steps (p50, p99) and the void rate,
and exits 1 if a check failed. With --driver auto it also plays the scripted input
by the stock driver, and times both. The app's data on the device is cleared.`,
		Example: `  cartproof conformance --device emulator-5554
  cartproof conformance --device emulator-5554 -n 200 --out trajectories --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if device == "" {
				return errors.New("name the device with --device SERIAL; 'cartproof devices' lists them")
			}
			if options.Tasks < 1 {
				return fmt.Errorf("-n must be at least 1, not %d", options.Tasks)
			}
			if interfaces < 0 || interfaces > api.MaxPage {
				return fmt.Errorf("--interfaces must be from 0 to %d, not %d", api.MaxPage, interfaces)
			}
			options.Interfaces = screens.Sample(interfaces)
			options.Env.Devices = []string{device}
			options.Progress = func(line string) { fmt.Fprintln(cmd.ErrOrStderr(), oneLine(line)) }
			report, err := conformance.Run(cmd.Context(), options)
			if err != nil {
				return err
			}
			if asJSON {
				err = json.NewEncoder(cmd.OutOrStdout()).Encode(report)
			} else {
				_, err = fmt.Fprint(cmd.OutOrStdout(), report)
			}
			if failures := report.Failures(); len(failures) > 0 {
				return fmt.Errorf("%s does not conform; failures: %d, the first in %s", report.Device, len(failures), failures[0])
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&device, "device", "", "the device's serial, as 'cartproof devices' lists it")
	flags.IntVarP(&options.Tasks, "tasks", "n", len(tasks.Kinds()), "how many tasks to play; the families and tiers take turns")
	flags.IntVar(&interfaces, "interfaces", 0, "how many interfaces to play beside classic; never fewer than have every control between them")
	flags.Int64Var(&options.Seed, "seed", 0, "which tasks to play")
	flags.StringVar(&options.Env.Out, "out", "", "keep the device's trajectories in this folder")
	registerDriverFlags(cmd, &options.Env.Driver, &options.Env.UIAutomator2Jar)
	flags.BoolVar(&asJSON, "json", false, "print the report as one JSON object")
	return cmd
}
