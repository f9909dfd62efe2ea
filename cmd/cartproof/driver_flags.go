package main

import (
	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/internal/device/driver"
)

// registerDriverFlags adds the two flags that say how a phone is read and touched.
func registerDriverFlags(cmd *cobra.Command, name, uiautomator2Jar *string) {
	registerDriverFlag(cmd, name)
	cmd.Flags().StringVar(uiautomator2Jar, "uiautomator2", "", "read and drive phones through the uiautomator2 server in this `JAR`, in place of --driver")
}

func registerDriverFlag(cmd *cobra.Command, name *string) {
	cmd.Flags().StringVar(name, "driver", driver.Auto,
		"the `driver` of phones: builtin (our device server), stock (Android's own tools), or auto (builtin if it passes a self-test)")
}
