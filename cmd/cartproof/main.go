// Command cartproof runs an Android store environment whose rewards come from
// two witnesses: the store's ledger and the device's database.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/eval/report"
	"github.com/cartproof/cartproof/internal/tempdir"
)

// exitInterrupted is the shell's convention for Ctrl-C.
const exitInterrupted = 130

func main() {
	env.TuneGC()
	tempdir.Sweep()
	ctx := untilSignal()
	err := newRootCommand().ExecuteContext(ctx)
	if err == nil {
		return
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		fmt.Fprintln(os.Stderr, "cartproof: interrupted")
		os.Exit(exitInterrupted)
	}
	fmt.Fprintln(os.Stderr, "cartproof:", oneLine(err.Error()))
	os.Exit(1)
}

// untilSignal returns a context that ends when a signal asks for a clean stop. A second
// Ctrl-C or SIGTERM ends the process.
func untilSignal() context.Context {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // As it is under nohup.
		signal.Notify(signals, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		<-signals
		// A terminal that closes may hang up twice, and ends whatever was reading our output.
		signal.Ignore(syscall.SIGHUP, syscall.SIGPIPE)
		signal.Stop(signals)
		cancel()
	}()
	return ctx
}

// oneLine makes text from an app, an agent or a backend safe for a terminal.
func oneLine(text string) string { return report.Printable(strings.Join(strings.Fields(text), " ")) }

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "cartproof",
		Short:         "An Android store for reinforcement learning, with rewards that two witnesses confirm",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("{{.Version}}")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
	})
	root.AddCommand(
		newDemoCommand(), newRunCommand(), newServeCommand(), newWatchCommand(), newViewCommand(), newStoreCommand(), newSimCommand(),
		newTasksCommand(), newAuditCommand(), newRescoreCommand(), newReplayCommand(), newReportCommand(), newExportCommand(),
		newDevicesCommand(), newDoctorCommand(), newProfileCommand(), newConformanceCommand(), newUICommand(), newDBCommand(), newCrashesCommand(),
	)
	return root
}
