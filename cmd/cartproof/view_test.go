package main

import (
	"encoding/json"
	"net/http"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/server/dashboard/index"
	servertest "github.com/cartproof/cartproof/internal/testkit/servertest"
)

func TestViewShowsWhatRunStored(t *testing.T) {
	out := t.TempDir()
	mustRefuse(t, cartproofCommand(t, "view", out), "no episode in", "--out")
	mustRefuse(t, cartproofCommand(t, "view"), "trajectories", "--out")
	mustSucceed(t, "run", "-n", "2", "--out", out)
	mustRefuse(t, cartproofCommand(t, "view", out, "--listen", "8470"), "cannot listen on 8470", "HOST:PORT")

	viewer, lines := startWithKey(t, "view", out)
	require.True(t, lines.Scan())
	var ready struct{ URL string }
	require.NoError(t, json.Unmarshal(lines.Bytes(), &ready))
	client := servertest.NewClient(t, ready.URL, servertest.Key)
	servertest.Eventually(t, "both episodes are listed", func() bool {
		return servertest.Decode[index.Page](client.Call(http.MethodGet, "/dashboard/episodes?state=success", nil)).Matched == 2
	})
	require.NoError(t, viewer.Process.Signal(syscall.SIGTERM))
	assert.NoError(t, viewer.Wait())
}
