package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/env/authkey"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/server/stream"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

const (
	scrollAction   = `{"action_type": "scroll", "direction": "down"}`
	completeAction = `{"action_type": "status", "goal_status": "complete"}`
)

// startWithKey starts a command that runs until it is told to stop, and returns its lines.
func startWithKey(t *testing.T, args ...string) (*exec.Cmd, *bufio.Scanner) {
	t.Helper()
	cmd := cartproofCommand(t, args...)
	// A killed server cannot remove its phones' folders.
	cmd.Env = append(cmd.Env, authkey.KeyVariable+"="+servertest.Key, "TMPDIR="+t.TempDir())
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	return cmd, bufio.NewScanner(stdout)
}

func startServe(t *testing.T, args ...string) (*exec.Cmd, servertest.Client) {
	t.Helper()
	cmd, lines := startWithKey(t, append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
	require.True(t, lines.Scan())
	var ready struct{ URL string }
	require.NoError(t, json.Unmarshal(lines.Bytes(), &ready))
	return cmd, servertest.NewClient(t, ready.URL, servertest.Key)
}

func TestAfterAKillEveryRewardThatWasReturnedIsOnDisk(t *testing.T) {
	out := t.TempDir()
	process, client := startServe(t, "--out", out, "--sim", "4")
	unfinished := client.Reset(servertest.Object{}).EpisodeID
	client.Step(unfinished, scrollAction)

	// Trainers that are cut off at any moment, so they cannot use the client that fails the test.
	told := make(chan [2]string, 1024)
	call := func(path, body string) (reply map[string]any) {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, client.Base+path, strings.NewReader(body))
		request.Header.Set("Authorization", "Bearer "+servertest.Key)
		if response, err := http.DefaultClient.Do(request); err == nil {
			defer response.Body.Close()
			_ = json.NewDecoder(response.Body).Decode(&reply)
		}
		return reply
	}
	var trainers sync.WaitGroup
	for range 3 {
		trainers.Go(func() {
			for range 300 {
				id := fmt.Sprint(call("/v1/episodes", `{"tier": "t4"}`)["episode_id"])
				call("/v1/episodes/"+id+"/steps", `{"action": `+scrollAction+`}`)
				reward := call("/v1/episodes/"+id+"/steps", `{"action": `+completeAction+`}`)["terminal_reward"]
				if reward == nil {
					return
				}
				told <- [2]string{id, fmt.Sprint(reward)}
			}
		})
	}
	servertest.Eventually(t, "episodes end", func() bool { return len(told) >= 6 })
	require.NoError(t, process.Process.Kill())
	trainers.Wait()
	close(told)

	dirs, err := trajectory.List(out)
	require.NoError(t, err)
	for _, dir := range dirs {
		episode, err := trajectory.Read(dir)
		require.NoError(t, err)
		assert.NotEqual(t, episode.Metadata.Fault == nil, episode.Metadata.TerminalReward == nil)
	}
	_, client = startServe(t, "--out", out, "--sim", "1")
	for episode := range told {
		assert.Equal(t, episode[1], fmt.Sprint(*client.Status(episode[0]).TerminalReward))
	}
	assert.True(t, client.TryStep(unfinished, completeAction).Refused(http.StatusGone, string(fault.Interrupted)).Fault)

	_, lines := startWithKey(t, "watch", "--url", client.Base, "--after", "1", "--json")
	var event stream.Event
	require.True(t, lines.Scan())
	require.NoError(t, json.Unmarshal(lines.Bytes(), &event))
	assert.Equal(t, stream.Gap, event.Type)
}

func TestSIGTERMDrainsAndWatchShowsIt(t *testing.T) {
	process, client := startServe(t, "--sim", "1")
	watch, lines := startWithKey(t, "watch", "--url", client.Base, "--after", "0")
	id := client.Reset(servertest.Object{"tier": "t4"}).EpisodeID
	require.True(t, lines.Scan())
	assert.Contains(t, lines.Text(), id+"  start t4-")

	require.NoError(t, process.Process.Signal(syscall.SIGTERM))
	servertest.Eventually(t, "draining begins", func() bool { return client.Call(http.MethodGet, "/ready", nil).Status != http.StatusOK })
	client.Call(http.MethodPost, "/v1/episodes", servertest.Object{}).Refused(http.StatusServiceUnavailable, server.CodeDraining)
	assert.True(t, client.Step(id, `{"action_type": "answer", "text": "\u001b[2J"}`).Done)
	assert.NoError(t, process.Wait())

	for _, want := range []string{`NO_CRASH=PASS t4=IN_PROGRESS ROOM_DEVICE_DB=PASS answer "\x1b[2J"`, "END 0 undecided"} {
		require.True(t, lines.Scan())
		assert.Contains(t, lines.Text(), want)
	}
	require.NoError(t, watch.Process.Signal(os.Interrupt))
	assert.NoError(t, watch.Wait())
}

func TestServeAndWatchNameABadFlag(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	address := taken.Addr().String()
	mustRefuse(t, cartproofCommand(t, "serve", "--listen", address), address, "--listen")
	mustRefuse(t, cartproofCommand(t, "serve", "--max-disk", "50"), "--max-disk", "50GB")
	mustRefuse(t, cartproofCommand(t, "serve", "--keep", "0"), "--keep")
	require.NoError(t, taken.Close())
	mustRefuse(t, cartproofCommand(t, "watch", "--url", "http://"+address), "cartproof serve")

	_, client := startServe(t, "--sim", "1")
	mustRefuse(t, cartproofCommand(t, "watch", "--url", client.Base), authkey.KeyVariable)
}
