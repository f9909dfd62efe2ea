package main

import (
	"archive/zip"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/internal/device/logcat"
)

func newCrashesCommand() *cobra.Command {
	var (
		device    deviceFlags
		file, pkg string
		asJSON    bool
	)
	cmd := &cobra.Command{
		Use:   "crashes",
		Short: "List the crashes and ANRs in a device's log",
		Long: `List the Java crashes, native crashes and ANRs that are still in a device's log,
oldest first, each once. Kills for memory and force-stops are not crashes.
With --file, read a saved log in any of logcat's or Android Studio's formats, a
tombstone, a pasted stack trace or a bug report, zipped or not.

--json prints a line for each, with kind (java, native or anr), process, pid,
time, reason and line. The exit status is 0 whenever the log could be read.`,
		Example: `  cartproof crashes --package com.example.shop
  adb logcat -d -b all | cartproof crashes --file - --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			var crashes []logcat.Crash
			if cmd.Flags().Changed("file") {
				crashes, err = crashesInFile(cmd, file)
			} else {
				crashes, err = crashesOnDevice(cmd.Context(), device)
			}
			if err != nil {
				return err
			}
			if pkg != "" {
				crashes = logcat.Only(pkg, crashes)
			}
			return crashesPrint(cmd, crashes, asJSON)
		},
	}
	device.register(cmd)
	cmd.Flags().StringVar(&file, "file", "", "read a saved log, or stdin for -")
	cmd.Flags().StringVar(&pkg, "package", "", "list only this app's processes")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON Lines")
	cmd.MarkFlagsMutuallyExclusive("file", "serial")
	return cmd
}

func crashesInFile(cmd *cobra.Command, path string) ([]logcat.Crash, error) {
	if !strings.EqualFold(filepath.Ext(path), ".zip") {
		return uiParseText(cmd, path, logcat.Parse)
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read --file: %w", err)
	}
	defer archive.Close()
	return logcat.ParseBugReport(archive)
}

func crashesOnDevice(ctx context.Context, flags deviceFlags) ([]logcat.Crash, error) {
	device, err := flags.open(ctx)
	if err != nil {
		return nil, err
	}
	defer device.Close()
	return logcat.Read(ctx, device)
}

func crashesPrint(cmd *cobra.Command, crashes []logcat.Crash, asJSON bool) (err error) {
	if len(crashes) == 0 && !asJSON {
		cmd.PrintErrln("No crashes or ANRs.")
	}
	for _, crash := range crashes {
		switch {
		case asJSON:
			err = uiEncoder(cmd).Encode(crash)
		case crash.Time == "":
			_, err = fmt.Fprintln(cmd.OutOrStdout(), crash)
		default:
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s  %s\n", crash.ReadableTime(), crash)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
