package main

import (
	"context"
	"errors"
	"fmt"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/android"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/sim/grocerapp"
	"github.com/cartproof/cartproof/internal/sim/phone"
	"github.com/cartproof/cartproof/internal/sim/storeapp"
)

type simFlags struct {
	count  int
	listen string
	spec   phone.Spec
	screen string
	root   bool
	grocer bool
	faults []string
	delays failures.Delays
}

func newSimCommand() *cobra.Command {
	var flags simFlags
	cmd := &cobra.Command{
		Use:   "sim",
		Short: "Run simulated phones for adb connect",
		Long: `Run simulated phones, each with the store app installed, until Ctrl-C.

Each phone's address is printed on a line of its own. Give it to "adb connect",
and the phone is a device like any other. A phone asks for no authorization, so
it listens on loopback only. Its files are deleted when it stops.

The failures that --fault takes:

  ` + failures.Names("\n  "),
		Example: `  cartproof sim
  cartproof sim -n 4 --listen 127.0.0.1:6100
  cartproof sim --api 33 --screen 1080x2400 --cutout 128
  cartproof sim --fault dump-null-root=3 --input-delay 200ms`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return flags.run(cmd) },
	}
	set := cmd.Flags()
	set.IntVarP(&flags.count, "count", "n", 1, "how many phones")
	set.StringVar(&flags.listen, "listen", "127.0.0.1:0", "the first phone's address; the others take the next ports (0: any free ports)")
	set.IntVar(&flags.spec.API, "api", phone.APILevel, "the API level whose habits to have: 26, 30, 33, 34 or 35")
	set.StringVar(&flags.screen, "screen", fmt.Sprintf("%dx%d", phone.Width, phone.Height), "the screen's width and height, in pixels")
	set.IntVar(&flags.spec.Cutout, "cutout", 0, "the height of a camera's cutout at the top, in pixels")
	set.BoolVar(&flags.root, "root", false, "be a userdebug build, with su and adb root")
	set.BoolVar(&flags.grocer, "grocer", false, "also install Corner Grocer, the app of examples/own-app")
	set.StringSliceVar(&flags.faults, "fault", nil, "inject a failure: NAME for good, or NAME=N for the next N times")
	set.DurationVar(&flags.delays.Input, "input-delay", 0, "how late input arrives")
	set.DurationVar(&flags.delays.Write, "write-delay", 0, "how long each database write waits")
	set.DurationVar(&flags.delays.Dump, "dump-delay", 0, "how long each uiautomator dump takes")
	return cmd
}

func (f simFlags) run(cmd *cobra.Command) (err error) {
	addresses, err := sim.Addresses(f.listen, f.count)
	if err != nil {
		return err
	}
	if _, err := fmt.Sscanf(f.screen+"\n", "%dx%d\n", &f.spec.Width, &f.spec.Height); err != nil || f.spec.Width < 1 || f.spec.Height < 1 {
		return fmt.Errorf("--screen %q is no size; write it as 1080x2400", f.screen)
	}
	if err := f.spec.Check(); err != nil {
		return err
	}
	injected, err := failures.Parse(f.faults)
	if err != nil {
		return err
	}
	apps := []app.App{storeapp.New(android.APK())}
	if f.grocer {
		apps = append(apps, grocerapp.New())
	}
	var phones []*sim.Phone
	defer func() {
		for _, phone := range phones {
			err = errors.Join(err, phone.Close())
		}
	}()
	for _, address := range addresses {
		phone, err := sim.Start(context.WithoutCancel(cmd.Context()), sim.Options{Spec: f.spec, Listen: address, Apps: apps, AllowRoot: f.root})
		if errors.Is(err, syscall.EADDRINUSE) {
			return fmt.Errorf("%s is already in use; choose another port with --listen, or leave it out for a free one", address)
		} else if err != nil {
			return fmt.Errorf("start phone %d: %w", len(phones)+1, err)
		}
		phones = append(phones, phone)
		phone.SetDelays(f.delays)
		for kind, times := range injected {
			phone.Inject(kind, times)
		}
	}
	for _, phone := range phones {
		fmt.Fprintln(cmd.OutOrStdout(), phone.Addr())
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Ready. Try: adb connect %s (Ctrl-C stops)\n", phones[0].Addr())
	<-cmd.Context().Done()
	return nil
}
