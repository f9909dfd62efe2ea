package main

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/internal/device/doctor"
	"github.com/cartproof/cartproof/internal/rollout/profile"
)

const profileInitTimeout = 2 * time.Minute

func newProfileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "profile",
		Short: "Draft or read the profile of an app of your own",
		Long: `A profile names an app, its backend, and the queries by which their rows are
compared. 'cartproof doctor --profile' tries one against both.`,
		Example: `  cartproof profile init --package com.example.shop > shop.yaml
  cartproof profile show shop.yaml`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newProfileInitCommand(), newProfileShowCommand())
	return cmd
}

type profileInitFlags struct {
	device          deviceFlags
	pkg, name, file string
}

func newProfileInitCommand() *cobra.Command {
	var f profileInitFlags
	cmd := &cobra.Command{
		Use:   "init --package PACKAGE",
		Short: "Draft a profile from an app's database or Room schema",
		Long: `Print a profile with a query for each of the app's tables, and a TODO for what only
you know. The tables come from the device, which is only read, or from --file.`,
		Example: `  cartproof profile init --package com.example.shop > shop.yaml
  cartproof profile init --package com.example.shop --file app/schemas/ShopDatabase/7.json --db shop.db`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			draft, err := f.draft(cmd.Context())
			if err != nil {
				return err
			}
			text, err := draft.Write()
			if err == nil {
				_, err = cmd.OutOrStdout().Write(text)
			}
			return err
		},
	}
	f.device.register(cmd)
	cmd.Flags().StringVar(&f.pkg, "package", "", "the app's package")
	cmd.Flags().StringVar(&f.name, "db", "", "the `NAME` of its database (default: its only one, or the file's)")
	cmd.Flags().StringVar(&f.file, "file", "", "read this database, or Room exported schema, and no device")
	return cmd
}

func (f *profileInitFlags) draft(ctx context.Context) (doctor.Draft, error) {
	ctx, cancel := context.WithTimeout(ctx, profileInitTimeout)
	defer cancel()
	switch {
	case !profile.IsPackage(f.pkg):
		return doctor.Draft{}, errors.New("give --package the app's package name, such as com.example.shop")
	case f.file != "":
		schema, err := doctor.SchemaFromFile(ctx, f.file)
		schema.Name = cmp.Or(f.name, schema.Name)
		return doctor.Draft{Package: f.pkg, Schema: schema}, err
	}
	device, err := f.device.open(ctx)
	if err != nil {
		return doctor.Draft{}, err
	}
	defer device.Close()
	return doctor.DraftFromDevice(ctx, device, f.pkg, f.name)
}

func newProfileShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show [FILE]",
		Short: "Print a profile as it is understood",
		Long: `Load a profile, and print it with its defaults filled in, or the line and the cause
of its first error. Without a file, it is our store's. No device or backend is needed.`,
		Example: "  cartproof profile show examples/own-app/profile.yaml",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := profile.Load(cmp.Or(args...))
			if err != nil {
				return err
			}
			return p.Print(cmd.OutOrStdout())
		},
	}
}
