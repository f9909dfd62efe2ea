package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/devicedb"
)

// dbFlags names a database: on a device, or in a file.
type dbFlags struct {
	device          deviceFlags
	pkg, name, file string
	timeout         time.Duration
}

// dbSnapshotter returns a fresh snapshot at each call.
type dbSnapshotter func(context.Context) (*devicedb.Snapshot, error)

func newDBCommand() *cobra.Command {
	var flags dbFlags
	cmd := &cobra.Command{
		Use:   "db",
		Short: "Copy or query an app's SQLite database",
		Long: "Takes a consistent snapshot of the database of any debuggable app (or of any app, with root)\n" +
			"while the app is running. It needs no sqlite3 on the device, writes nothing there and takes no lock.",
		Example: "  cartproof db query --package com.example.app --db app.db 'SELECT * FROM cart_items'\n" +
			"  cartproof db pull --package com.example.app --db app.db -o app.db",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	flags.device.register(cmd)
	set := cmd.PersistentFlags()
	set.StringVar(&flags.pkg, "package", "", "the app's package")
	set.StringVar(&flags.name, "db", "", "the database's name, or with a slash its path from the app's data folder")
	set.StringVar(&flags.file, "file", "", "a database on this machine instead; a -wal or -journal beside it is read too")
	set.DurationVar(&flags.timeout, "timeout", 2*time.Minute, "the time allowed for one snapshot and its query")
	cmd.AddCommand(newDBPullCommand(&flags), newDBQueryCommand(&flags))
	return cmd
}

// with opens the database for the length of use.
func (f *dbFlags) with(ctx context.Context, use func(dbSnapshotter) error) error {
	switch {
	case f.timeout <= 0:
		return errors.New("--timeout must be positive, such as 30s")
	case f.file != "" && (f.pkg != "" || f.name != "" || f.device.serial != ""):
		return errors.New("--file names a database on this machine; leave out --package, --db and -s")
	case f.file != "":
		return use(func(context.Context) (*devicedb.Snapshot, error) { return devicedb.OpenFile(f.file) })
	case f.pkg == "" || f.name == "":
		return errors.New("name the database with --package PACKAGE --db NAME, or with --file FILE")
	}
	openCtx, cancel := context.WithTimeout(ctx, f.timeout)
	defer cancel()
	device, err := f.device.open(openCtx)
	if err != nil {
		return err
	}
	defer device.Close()
	source := devicedb.NewSource(device, f.pkg, f.name)
	defer source.Close()
	return use(source.Snapshot)
}

// onSnapshot takes one snapshot and uses it, all within the timeout.
func (f *dbFlags) onSnapshot(ctx context.Context, take dbSnapshotter, use func(context.Context, *devicedb.Snapshot) error) error {
	ctx, cancel := context.WithTimeout(ctx, f.timeout)
	defer cancel()
	snap, err := take(ctx)
	if err == nil {
		defer snap.Close()
		err = use(ctx, snap)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%w; allow more than %v with --timeout", err, f.timeout)
	}
	return err
}

func newDBPullCommand(flags *dbFlags) *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "pull -o FILE",
		Short: "Save a consistent copy of the database as one file",
		Long: "Saves the database with its write-ahead log folded in, so that the one file is complete.\n" +
			"An older FILE is replaced only once the copy is whole, and its -wal, -shm and -journal are removed.",
		Example: "  cartproof db pull --package com.example.app --db app.db -o app.db\n" +
			"  cartproof db pull --file pulled/app.db -o whole.db",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := dbCheckOutput(output, flags.file); err != nil {
				return err
			}
			return flags.with(cmd.Context(), func(take dbSnapshotter) error {
				return flags.onSnapshot(cmd.Context(), take, func(ctx context.Context, snap *devicedb.Snapshot) error {
					return dbSave(ctx, cmd, snap, output)
				})
			})
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the file to write, or - for stdout")
	return cmd
}

func dbCheckOutput(output, input string) error {
	if output == "" {
		return errors.New("name the file to write with -o FILE")
	}
	target, err := os.Stat(output)
	if err != nil || output == "-" {
		return nil //nolint:nilerr // A new file; saving reports any other cause.
	}
	if !target.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file; give -o the name of a file, or - for stdout", output)
	}
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		if source, err := os.Stat(input + suffix); err == nil && os.SameFile(source, target) {
			return fmt.Errorf("%s is part of the database being read; give -o another name", output)
		}
	}
	return nil
}

func dbSave(ctx context.Context, cmd *cobra.Command, snap *devicedb.Snapshot, output string) error {
	if output == "-" {
		_, err := snap.WriteTo(cmd.OutOrStdout())
		return err
	}
	if err := snap.Save(output); err != nil {
		return err
	}
	room, err := snap.Room(ctx)
	if err != nil {
		return fmt.Errorf("saved %s, but cannot read it: %w", output, err)
	}
	summary := fmt.Sprintf("saved %s: %d bytes, version %d", output, snap.Size(), room.Version)
	if room.IdentityHash != "" {
		summary += ", Room identity hash " + dbTerminalText(room.IdentityHash)
	}
	_, err = fmt.Fprintln(cmd.ErrOrStderr(), summary)
	return err
}
