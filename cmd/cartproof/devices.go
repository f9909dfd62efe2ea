package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/adb"
)

const devicesHowToAttach = "plug in a phone, start an emulator, or run 'cartproof sim' and 'adb connect' to it"

func newDevicesCommand() *cobra.Command {
	var asJSON, watch bool
	cmd := &cobra.Command{
		Use:   "devices",
		Short: "List the devices that the adb server knows",
		Long: `List the phones, emulators and simulated phones that the adb server knows, and say how to fix
those that are not ready.

The server is found as adb finds it: ADB_SERVER_SOCKET, or ANDROID_ADB_SERVER_PORT, or port 5037.
If none runs on this machine, one is started with the adb on PATH.`,
		Example: `  cartproof devices
  cartproof devices --json | jq -r 'select(.state == "device").serial'
  cartproof devices --watch`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := adb.FromEnv()
			if err != nil {
				return err
			}
			for list, err := range client.Track(cmd.Context()) {
				if err == nil {
					err = devicesPrint(cmd.OutOrStdout(), cmd.ErrOrStderr(), list, asJSON)
				}
				if err != nil || !watch {
					return err
				}
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON object a line")
	cmd.Flags().BoolVar(&watch, "watch", false, "print the list again whenever it changes")
	return cmd
}

func devicesPrint(stdout, stderr io.Writer, list []adb.DeviceInfo, asJSON bool) error {
	if len(list) == 0 {
		fmt.Fprintln(stderr, "No device is attached: "+devicesHowToAttach+".")
		return nil
	}
	if asJSON {
		for _, info := range list {
			if err := json.NewEncoder(stdout).Encode(info); err != nil {
				return err
			}
		}
		return nil
	}
	table := tabwriter.NewWriter(stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "SERIAL\tSTATE\tMODEL")
	for _, info := range list {
		fmt.Fprintf(table, "%s\t%s\t%s\n", oneLine(info.Serial), oneLine(string(info.State)), cmp.Or(oneLine(info.Model), "-"))
	}
	err := table.Flush()
	remedies := map[adb.State]string{
		adb.StateUnauthorized:  "unlock it and allow USB debugging",
		adb.StateOffline:       "wait for it to boot, or run 'adb reconnect offline'",
		adb.StateNoPermissions: "add a udev rule for it, and join the plugdev group",
	}
	for _, info := range list {
		if advice, ok := remedies[info.State]; ok {
			fmt.Fprintf(stderr, "%s: %s.\n", oneLine(info.Serial), advice)
		}
	}
	return err
}
