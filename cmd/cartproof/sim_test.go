package main

import (
	"bufio"
	"net"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/sim"
)

// simStart runs "cartproof sim" until the test ends, and returns its phones' addresses.
// Ctrl-C must then end it well, with its files gone.
func simStart(t *testing.T, phones int, args ...string) []string {
	storage := t.TempDir()
	cmd := cartproofCommand(t, append([]string{"sim"}, args...)...)
	cmd.Env, cmd.Cancel = append(cmd.Env, "TMPDIR="+storage), func() error { return cmd.Process.Signal(os.Interrupt) }
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Wait()
		assert.Zero(t, cmd.ProcessState.ExitCode())
		left, err := os.ReadDir(storage)
		assert.NoError(t, err)
		assert.Empty(t, left)
	})
	var addresses []string
	for lines := bufio.NewScanner(stdout); len(addresses) < phones && lines.Scan(); {
		addresses = append(addresses, lines.Text())
	}
	require.Len(t, addresses, phones)
	return addresses
}

func TestSimStartsPhonesWithTheirFaults(t *testing.T) {
	for _, address := range simStart(t, 2, "-n", "2", "--root", "--fault", "dump-null-root=1") {
		device := adb.Direct(address)
		out, err := device.Run(t.Context(), "su 0 whoami; uiautomator dump 2>&1; uiautomator dump")
		require.NoError(t, err)
		assert.Regexp(t, "^root\nERROR: null root .*\nUI hierchary dumped", string(out.Stdout))
		require.NoError(t, device.Close())
	}
}

func TestSimRefusesBadFlags(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()
	mustRefuse(t, cartproofCommand(t, "sim", "--listen", taken.Addr().String()), "in use", "--listen")
	mustRefuse(t, cartproofCommand(t, "sim", "--listen", "6100"), "HOST:PORT")
	mustRefuse(t, cartproofCommand(t, "sim", "-n", "0"), "from 1")
	mustRefuse(t, cartproofCommand(t, "sim", "--fault", "gremlins"), "gremlins", "lost-input")
	mustRefuse(t, cartproofCommand(t, "sim", "--fault", "lost-input=often"), "number of times")
}

func TestSimAddresses(t *testing.T) {
	addresses, err := sim.Addresses(":6100", 2)
	require.NoError(t, err)
	assert.Equal(t, []string{"127.0.0.1:6100", "127.0.0.1:6101"}, addresses)
	for listen, cause := range map[string]string{"0.0.0.0:6100": "loopback", "127.0.0.1:5553": "emulators", "127.0.0.1:65535": "do not fit"} {
		_, err := sim.Addresses(listen, 2)
		assert.ErrorContains(t, err, cause)
	}
}
