//go:build interop

package main

import (
	"encoding/json"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
)

func TestInteropDevices(t *testing.T) {
	server := adbtest.StartServer(t)
	command := func(args ...string) *exec.Cmd {
		cmd := cartproofCommand(t, args...)
		cmd.Env = append(cmd.Env, server.Env()...)
		return cmd
	}
	none := runToEnd(t, command("devices"))
	assert.Equal(t, finished{stderr: "No device is attached: " + devicesHowToAttach + ".\n"}, none)

	serial := server.Connect(t, adbtest.StartHostDevice(t).Addr())
	assert.Regexp(t, serial+" +device +Host\n", runToEnd(t, command("devices")).stdout)
	var info adb.DeviceInfo
	require.NoError(t, json.Unmarshal([]byte(runToEnd(t, command("devices", "--json")).stdout), &info))
	assert.Equal(t, serial, info.Serial)

	mustRefuse(t, command("ui", "-s", "other"), `"other"`, serial)
	server.Connect(t, adbtest.StartHostDevice(t).Addr())
	mustRefuse(t, command("ui"), "more than one device", "-s SERIAL")
}
