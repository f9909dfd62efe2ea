package adb_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
)

func counted(text string) string { return fmt.Sprintf("%04x%s", len(text), text) }

func skipRequest(conn net.Conn) {
	digits := make([]byte, 4)
	_, _ = io.ReadFull(conn, digits)
	size, _ := strconv.ParseInt(string(digits), 16, 32)
	_, _ = io.CopyN(io.Discard, conn, size)
}

// scriptedServer answers the requests of each connection with replies, in turn, and hangs up.
func scriptedServer(t *testing.T, replies ...string) *adb.Client {
	return adb.NewClient(fmt.Sprint("127.0.0.1:", listen(t, func(conn net.Conn) {
		for _, reply := range replies {
			skipRequest(conn)
			_, _ = io.WriteString(conn, reply)
		}
	})))
}

func setEnv(t *testing.T, socket, address, port string) {
	t.Setenv("ADB_SERVER_SOCKET", socket)
	t.Setenv("ANDROID_ADB_SERVER_ADDRESS", address)
	t.Setenv("ANDROID_ADB_SERVER_PORT", port)
}

func TestFromEnv(t *testing.T) {
	for _, c := range []struct{ socket, address, port, addr, problem string }{
		{addr: "127.0.0.1:5037"},
		{port: " 5038\r", addr: "127.0.0.1:5038"},
		{address: "lab.example", port: "7", addr: "lab.example:7"},
		{socket: "tcp:6000", address: "lab.example", port: "7", addr: "127.0.0.1:6000"},
		{socket: "tcp:localhost:6000", addr: "127.0.0.1:6000"},
		{socket: "tcp:[::1]:6000", addr: "[::1]:6000"},
		{socket: "localfilesystem:/run/adb", addr: "/run/adb"},
		{socket: "lab.example:5037", problem: "write it as tcp:PORT"},
		{socket: "tcp:lab.example", problem: `ADB_SERVER_SOCKET is "tcp:lab.example"`},
		{port: "70000", problem: "ANDROID_ADB_SERVER_PORT"},
	} {
		setEnv(t, c.socket, c.address, c.port)
		client, err := adb.FromEnv()
		if c.problem != "" {
			assert.ErrorContains(t, err, c.problem)
		} else if assert.NoError(t, err) {
			assert.Equal(t, c.addr, client.Addr())
		}
	}
}

func TestNoServerSaysHowToGetOne(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	setEnv(t, "tcp:"+adbtest.FreeAddr(t), "", "")
	client, err := adb.FromEnv()
	require.NoError(t, err)
	_, err = client.Device("x").Run(testContext(t), "true")
	require.ErrorIs(t, err, adb.ErrNoServer)
	require.ErrorIs(t, err, adb.ErrNotSent)
	require.ErrorContains(t, err, "install Android's platform-tools")

	require.NoError(t, os.WriteFile(filepath.Join(bin, "adb"), []byte("#!/bin/sh\necho cannot $3; exit 1\n"), 0o755))
	_, err = client.Devices(testContext(t))
	require.ErrorIs(t, err, adb.ErrNoServer)
	require.ErrorContains(t, err, "cannot start-server")
}

func TestServerOfAnotherVersionIsLeftAlone(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	setEnv(t, "tcp:"+scriptedServer(t, "OKAY00040063").Addr(), "", "")
	client, err := adb.FromEnv()
	require.NoError(t, err)
	version, err := client.Version(testContext(t))
	require.NoError(t, err)
	assert.Equal(t, 99, version)
}

func TestServerRefusalsAreTyped(t *testing.T) {
	for reason, want := range map[string]error{
		"device 'x' not found":       adb.ErrNotFound,
		"no devices/emulators found": adb.ErrNotFound,
		"device offline":             adb.ErrOffline,
		"device still connecting":    adb.ErrOffline,
		"device still authorizing":   adb.ErrUnauthorized,
		"device unauthorized.\nThis adb server's $ADB_VENDOR_KEYS is not set": adb.ErrUnauthorized,
		"more than one device/emulator":                                       adb.ErrSeveralDevices,
		"something\n\x1b[2Jnew":                                               adb.ErrRefused,
	} {
		_, err := scriptedServer(t, "FAIL"+counted(reason)).Device("x").Run(testContext(t), "true")
		require.ErrorIs(t, err, want, reason)
		require.ErrorIs(t, err, adb.ErrNotSent)
		require.NotRegexp(t, "[\n\x1b]", err.Error())
	}
}

func TestDeliveryThroughAServer(t *testing.T) {
	const chosen = "OKAY\x01\x00\x00\x00\x00\x00\x00\x00"
	for want, cases := range map[error][][]string{
		adb.ErrNotSent:        {{""}, {"OKAY\x01"}, {chosen, "FAIL" + counted("device offline")}},
		adb.ErrOutcomeUnknown: {{chosen, ""}, {chosen, "OK"}, {chosen, "OKAY"}, {chosen, "FAIL" + counted("closed")}},
	} {
		for _, replies := range cases {
			_, err := scriptedServer(t, replies...).Device("x").Run(testContext(t), "input tap 1 1")
			require.ErrorIs(t, err, want, "%q", replies)
			require.NotErrorIs(t, err, adb.ErrRefused)
		}
	}
}

func TestDevices(t *testing.T) {
	list, err := scriptedServer(t, "OKAY"+counted(
		"emulator-5554          device product:sdk_phone model:Some_Phone device:emu64x transport_id:12\n"+
			"(no serial number)     unauthorized usb:1-1 transport_id:2\n"+
			"0123                   no permissions (user in plugdev group; are your udev rules wrong?); see [a page] usb:1-2 transport_id:3\n"+
			"adb-X (2)._adb-tls-connect._tcp offline transport_id:4\n"+
			"future                 detached transport_id:5\n")).Devices(testContext(t))
	require.NoError(t, err)
	assert.Equal(t, []adb.DeviceInfo{
		{Serial: "emulator-5554", State: adb.StateDevice, Product: "sdk_phone", Model: "Some_Phone", Device: "emu64x", TransportID: 12},
		{Serial: "(no serial number)", State: adb.StateUnauthorized, TransportID: 2},
		{Serial: "0123", State: adb.StateNoPermissions, TransportID: 3},
		{Serial: "adb-X (2)._adb-tls-connect._tcp", State: adb.StateOffline, TransportID: 4},
		{Serial: "future", State: "detached", TransportID: 5},
	}, list)
}

func TestPick(t *testing.T) {
	for _, c := range []struct {
		list, flag, env, serial string
		err                     error
	}{
		{list: "a device\n", serial: "a"},
		{list: " a device\n", serial: " a"},
		{list: " a device\nb device\n", flag: "a", serial: " a"},
		{list: "a device\n a device\n", env: " a", serial: " a"},
		{list: "a device\nb device\n", env: "b\r", serial: "b"},
		{list: "a device\nb device\n", env: "b", serial: "b"},
		{list: "a device\nb device\n", env: "b", flag: "a", serial: "a"},
		{list: "a device\nb offline\n", err: adb.ErrSeveralDevices},
		{list: "a device\n", env: "b", err: adb.ErrNotFound},
		{err: adb.ErrNotFound},
	} {
		t.Setenv("ANDROID_SERIAL", c.env)
		device, err := scriptedServer(t, "OKAY"+counted(c.list)).Pick(testContext(t), c.flag)
		require.ErrorIs(t, err, c.err)
		if err == nil {
			assert.Equal(t, c.serial, device.Serial())
		}
	}
}

func TestTrackSkipsRepeatsAndReportsTheEnd(t *testing.T) {
	client := scriptedServer(t, "OKAY"+counted("")+counted("a offline\n")+counted("a offline\n")+counted("a device\n"))
	var seen [][]adb.DeviceInfo
	var last error
	for list, err := range client.Track(testContext(t)) {
		seen, last = append(seen, list), err
	}
	assert.Equal(t, [][]adb.DeviceInfo{nil, {{Serial: "a", State: "offline"}}, {{Serial: "a", State: "device"}}, nil}, seen)
	assert.ErrorIs(t, last, adb.ErrNoServer)
}

// A port that belongs to some other program gets one attempt, and a typed error.
func TestStrangerOnThePort(t *testing.T) {
	for name, c := range map[string]struct {
		serve func(net.Conn)
		want  error
	}{
		"http": {func(conn net.Conn) {
			_, _ = io.WriteString(conn, "HTTP/1.1 400 Bad Request\r\nConnection: close\r\n\r\n")
			_, _ = io.Copy(io.Discard, conn)
		}, adb.ErrProtocol},
		"echo":   {echo, adb.ErrProtocol},
		"silent": {func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) }, context.Canceled},
	} {
		for _, reach := range []func(string) *adb.Device{adb.Direct, func(addr string) *adb.Device { return adb.NewClient(addr).Device("x") }} {
			ctx, cancel := context.WithCancel(testContext(t))
			attempts := make(chan struct{}, 10)
			device := reach(fmt.Sprint("127.0.0.1:", listen(t, func(conn net.Conn) {
				attempts <- struct{}{}
				if name == "silent" {
					cancel()
				}
				c.serve(conn)
			})))
			err := device.WaitForBoot(ctx)
			cancel()
			require.ErrorIs(t, err, c.want, name)
			require.NotErrorIs(t, err, adb.ErrOutcomeUnknown)
			require.Len(t, attempts, 1)
		}
	}
}
