package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
)

func TestDevicesSaysHowToFixADevice(t *testing.T) {
	var stdout, stderr strings.Builder
	require.NoError(t, devicesPrint(&stdout, &stderr, []adb.DeviceInfo{
		{Serial: "emulator-5554", State: adb.StateDevice, Model: "a\x1b[2Jb"},
		{Serial: "0123", State: adb.StateUnauthorized},
	}, false))
	assert.Equal(t, "SERIAL         STATE         MODEL\n"+
		"emulator-5554  device        a\uFFFD[2Jb\n"+
		"0123           unauthorized  -\n", stdout.String())
	assert.Equal(t, "0123: unlock it and allow USB debugging.\n", stderr.String())
}

func TestDevicesWithoutAServer(t *testing.T) {
	for socket, advice := range map[string]string{"tcp:" + adbtest.FreeAddr(t): "platform-tools", "5037": "tcp:PORT"} {
		cmd := cartproofCommand(t, "devices")
		cmd.Env = append(cmd.Env, "PATH="+t.TempDir(), "ADB_SERVER_SOCKET="+socket)
		mustRefuse(t, cmd, advice)
	}
}
