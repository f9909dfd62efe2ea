package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/android"
	"github.com/cartproof/cartproof/internal/device/doctor"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/eval/report"
)

func newDoctorCommand() *cobra.Command {
	var (
		device  deviceFlags
		options doctor.Options
		asJSON  bool
		own     doctorProfileFlags
	)
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check a device end to end, and say how to fix it",
		Long: `Check and time the adb server, the device, its authorization, boot and API level,
the app, run-as, the app's database, the UI tree by each driver, the crash log and
a reverse tunnel. Whatever fails comes with the way to fix it, and the exit status is 1.

The app is cartproof's store, or any debuggable one that --package names. Nothing
is installed, cleared or typed, unless you give --reset.

With --profile it also makes every call of the profile's backend, in sessions of
its own, runs every query, and shows both witnesses' rows side by side.`,
		Example: `  cartproof doctor
  cartproof doctor -s emulator-5554 --package com.example.shop --db shop.db
  cartproof doctor -s emulator-5554 --profile shop.yaml --reset`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if err := driver.CheckChoice(options.Driver, options.UIAutomator2Jar); err != nil {
				return err
			}
			if options.Client, err = adb.FromEnv(); err != nil {
				return err
			}
			options.Serial, options.ServerJar = device.serial, android.Server()
			var printErr error
			err = own.run(cmd.Context(), options, func(result doctor.Result) {
				if asJSON {
					printErr = uiEncoder(cmd).Encode(result)
				} else {
					printErr = doctorPrint(cmd.OutOrStdout(), result)
				}
			})
			return cmp.Or(err, printErr)
		},
	}
	device.register(cmd)
	own.register(cmd)
	cmd.Flags().StringVar(&options.Package, "package", "", "the app to check (default: the store)")
	cmd.Flags().StringVar(&options.Database, "db", "", "the `NAME` of its database (default: the first that it has)")
	registerDriverFlags(cmd, &options.Driver, &options.UIAutomator2Jar)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each check")
	return cmd
}

func doctorPrint(out io.Writer, result doctor.Result) error {
	took := fmt.Sprintf("%.1f ms", result.Millis)
	if result.Status == doctor.Skip {
		took = ""
	}
	text := fmt.Sprintf("%-4s  %-13s %10s  %s\n", result.Status, result.Check, took, oneLine(result.Detail))
	for _, line := range result.Lines {
		text += "      " + report.Printable(strings.TrimRight(line, " ")) + "\n"
	}
	if result.Fix != "" {
		text += "      fix: " + oneLine(result.Fix) + "\n"
	}
	_, err := io.WriteString(out, text)
	return err
}
