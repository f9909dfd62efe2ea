//go:build unix

package main

import (
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

func TestHangUpsDrain(t *testing.T) {
	// A signal that is caught here has its default effect in a child, even under nohup.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	defer signal.Reset(syscall.SIGHUP)
	process, client := startServe(t, "--sim", "1")
	id := client.Reset(servertest.Object{"tier": "t4"}).EpisodeID
	require.NoError(t, process.Process.Signal(syscall.SIGHUP))
	servertest.Eventually(t, "draining begins", func() bool { return client.Call(http.MethodGet, "/ready", nil).Status != http.StatusOK })
	require.NoError(t, process.Process.Signal(syscall.SIGHUP))
	assert.True(t, client.Step(id, completeAction).Done)
	assert.NoError(t, process.Wait())
}

func TestUnderNohupAHangUpDoesNothing(t *testing.T) {
	signal.Ignore(syscall.SIGHUP)
	defer signal.Reset(syscall.SIGHUP)
	process, client := startServe(t, "--sim", "1")
	require.NoError(t, process.Process.Signal(syscall.SIGHUP))
	for range 3 {
		assert.True(t, client.Step(client.Reset(servertest.Object{"tier": "t4"}).EpisodeID, completeAction).Done)
	}
}

func TestTheNextCommandSweepsWhatAKilledServerLeft(t *testing.T) {
	process, _ := startServe(t, "--sim", "2")
	variable := process.Env[len(process.Env)-1] // Its TMPDIR.
	leftAfterACommand := func() []string {
		next := cartproofCommand(t, "--version")
		next.Env = append(next.Env, variable)
		require.NoError(t, next.Run())
		left, err := filepath.Glob(filepath.Join(strings.TrimPrefix(variable, "TMPDIR="), "*"))
		require.NoError(t, err)
		return left
	}
	assert.Len(t, leftAfterACommand(), 1, "the phones share one folder")
	require.NoError(t, process.Process.Kill())
	require.Error(t, process.Wait())
	assert.Empty(t, leftAfterACommand())
}
