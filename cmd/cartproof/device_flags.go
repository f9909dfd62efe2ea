package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/adb"
)

// deviceFlags picks one device, as adb does.
type deviceFlags struct{ serial string }

func (f *deviceFlags) register(cmd *cobra.Command) {
	cmd.PersistentFlags().StringVarP(&f.serial, "serial", "s", "",
		"the device, as 'cartproof devices' lists it (default $ANDROID_SERIAL, or the only one)")
}

func (f *deviceFlags) open(ctx context.Context) (*adb.Device, error) {
	client, err := adb.FromEnv()
	if err != nil {
		return nil, err
	}
	device, err := client.Pick(ctx, f.serial)
	switch {
	case errors.Is(err, adb.ErrSeveralDevices):
		return nil, fmt.Errorf("%w; choose one with -s SERIAL or ANDROID_SERIAL", err)
	case errors.Is(err, adb.ErrNotFound):
		return nil, fmt.Errorf("%w; %s", err, devicesHowToAttach)
	}
	return device, err
}
