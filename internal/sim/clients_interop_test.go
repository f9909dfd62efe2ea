//go:build interop

package sim_test

import (
	"context"
	"net"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/testkit/adbtest"
)

func TestInteropTheRealPythonClientsDriveThePhone(t *testing.T) {
	python := os.Getenv("CARTPROOF_PYTHON")
	require.NotEmpty(t, python, "set CARTPROOF_PYTHON to a Python that has the packages of .ci/requirements.txt")
	f, server := boot(t), adbtest.StartServer(t)
	serial := server.Connect(t, f.Addr())
	_, port, err := net.SplitHostPort(server.Addr())
	require.NoError(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, python, "testdata/clients.py", port, serial)
	cmd.Env = append(os.Environ(), server.Env()...)
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, string(out))
	f.awaitEvents("down 30,110 0s; up 30,110 600ms; down 1,900 0s; up 2,300 200ms; pause; kill")
}
