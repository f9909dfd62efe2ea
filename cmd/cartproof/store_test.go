package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
)

func TestStoreServesUntilInterrupted(t *testing.T) {
	const key, anyPort = "a-key-for-this-test", "127.0.0.1:0"
	cmd := cartproofCommand(t, "store", "--listen", anyPort, "--storefront", anyPort)
	cmd.Env = append(cmd.Env, "CARTPROOF_VERIFY_KEY="+key)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	var urls struct{ Private, Storefront string }
	require.NoError(t, json.NewDecoder(stdout).Decode(&urls))

	client := api.NewClient(urls.Private, key)
	defer client.Close()
	session, err := client.Open(t.Context(), api.OpenRequest{TaskID: "vu-checkout-eval-0000"})
	require.NoError(t, err)
	assert.Equal(t, urls.Storefront, session.Storefront)
	taken := strings.TrimPrefix(urls.Private, "http://")
	mustRefuse(t, cartproofCommand(t, "store", "--listen", taken, "--storefront", anyPort), "private API", taken, "another HOST:PORT")

	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	require.NoError(t, cmd.Wait())
	assert.NotContains(t, stderr.String(), key)
	assert.FileExists(t, filepath.Join(cmd.Dir, "ledger.db"))
}

func TestStoreRefusesATimeoutOfZero(t *testing.T) {
	mustRefuse(t, cartproofCommand(t, "store", "--idle-timeout", "0"), "--idle-timeout", "30m")
}
