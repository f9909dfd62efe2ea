//go:build interop

package env_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/adb/transport"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

func boot(t *testing.T) *sim.Phone {
	phone, err := sim.Start(context.WithoutCancel(t.Context()), sim.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { _ = phone.Close() })
	return phone
}

func TestInteropAllUsesEachVirtualDeviceOnce(t *testing.T) {
	server, emulator := adbtest.StartServer(t), boot(t)
	container, physical := adbtest.StartHostDevice(t), adbtest.StartHostDevice(t)
	container.AddCommand(t, "getprop", "echo '[ro.hardware]: [redroid]'")
	physical.AddCommand(t, "getprop", "echo '[ro.hardware]: [qcom]'; echo '[ro.kernel.qemu]: [0]'")
	want := []string{server.Announce(t, emulator.Addr()), server.Connect(t, container.Addr()), server.Connect(t, boot(t).Addr())}
	server.Connect(t, physical.Addr())
	server.Connect(t, emulator.Addr())

	var notices, used []string
	e := envtest.Start(t, env.Options{
		Devices: []string{env.AllEmulators}, ADB: server.Client(), Notify: func(notice string) { notices = append(notices, notice) },
	})
	for _, phone := range e.Phones() {
		used = append(used, phone.Device.Serial())
	}
	assert.ElementsMatch(t, want, used)
	assert.ElementsMatch(t, []string{
		`skipping "` + physical.Addr() + `": a physical phone is used only when it is named`,
		`skipping "` + emulator.Addr() + `": it is the same device as ` + want[0],
	}, notices)

	late := server.Connect(t, boot(t).Addr())
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for phone := range e.NewEmulators(ctx) {
		assert.Equal(t, late, phone.Device.Serial())
		break
	}
	assert.Len(t, e.Phones(), 4)
	assert.Len(t, notices, 2)
}

// elsewhere relays to a server, and makes its reverse tunnels end where nothing listens, as in another container.
func elsewhere(t *testing.T, server *adbtest.Server) *adb.Client {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	_, nowhere, _ := net.SplitHostPort(adbtest.FreeAddr(t))
	relay := func(client net.Conn) {
		defer client.Close()
		upstream, err := net.Dial("tcp", server.Addr())
		if err != nil {
			return
		}
		defer upstream.Close()
		go func() { _, _ = io.Copy(client, upstream); client.Close() }()
		for request := "host:"; strings.HasPrefix(request, "host"); {
			digits, _ := io.ReadAll(io.LimitReader(client, 4))
			size, _ := strconv.ParseInt(string(digits), 16, 32)
			text, _ := io.ReadAll(io.LimitReader(client, size))
			request = string(text)
			if from, _, _ := strings.Cut(request, ";"); strings.HasPrefix(request, "reverse:forward:") {
				request = from + ";tcp:" + nowhere
			}
			_, _ = upstream.Write(transport.AppendString(nil, request))
		}
		_, _ = io.Copy(upstream, client)
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go relay(client)
		}
	}()
	return adb.NewClient(listener.Addr().String())
}

func TestInteropTunnelsThatEndElsewhereAreNamed(t *testing.T) {
	server := adbtest.StartServer(t)
	e := envtest.Start(t, env.Options{Devices: []string{server.Connect(t, boot(t).Addr())}, ADB: elsewhere(t, server)})
	meta, _ := rollout.Play(t.Context(), e.Workers()[0], rollout.Job{Request: rollout.Request{TaskID: "t1-eval-0000"}, NewAgent: agents.Oracle})
	require.NotNil(t, meta.Fault)
	assert.Contains(t, fmt.Sprint(meta.Fault), "a reverse tunnel does not reach this machine")
}
