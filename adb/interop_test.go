//go:build interop

package adb_test

import (
	"testing"

	"github.com/cartproof/cartproof/internal/adbtest"
	"github.com/cartproof/cartproof/internal/sim/adbd"
)

func serverRig(t testing.TB, server *adbtest.Server, config ...adbd.Config) rig {
	phone := adbtest.StartHostDevice(t, config...)
	return rig{testContext(t), phone, phone.Through(t, server), func() { server.Reconnect(t, phone.Addr()) }}
}

func TestInteropThroughServer(t *testing.T) {
	server := adbtest.StartServer(t)
	for name, test := range conduct {
		t.Run(name, func(t *testing.T) { test(t, serverRig(t, server)) })
	}
}
