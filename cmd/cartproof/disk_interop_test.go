//go:build interop && linux

package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

// inOwnMounts reports whether the test runs in a mount namespace of its own, whose mounts end
// with it. If not, it runs the test again in one, and the caller returns.
func inOwnMounts(t *testing.T) bool {
	const variable = "CARTPROOF_TEST_OWN_MOUNTS"
	if os.Getenv(variable) != "" {
		return true
	}
	args := []string{"-test.run=^" + t.Name() + "$"}
	flag.Visit(func(f *flag.Flag) {
		if f.Name == "test.v" || f.Name == "test.timeout" || strings.HasPrefix(f.Name, "soak") {
			args = append(args, fmt.Sprintf("-%s=%s", f.Name, f.Value))
		}
	})
	cmd := exec.CommandContext(t.Context(), os.Args[0], args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), variable+"=1"), os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS, Pdeathsig: syscall.SIGKILL,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}, GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	require.NoError(t, cmd.Run(), "this test needs unprivileged user namespaces")
	return false
}

// smallDisk is a tmpfs, a little larger than a server's reserve. It takes memory only as it is filled.
type smallDisk string

func mountSmallDisk(t *testing.T) smallDisk {
	dir := t.TempDir()
	require.NoError(t, syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=340m,nr_inodes=12000"))
	t.Cleanup(func() { assert.NoError(t, syscall.Unmount(dir, syscall.MNT_DETACH)) })
	return smallDisk(dir)
}

func (d smallDisk) path(name string) string { return filepath.Join(string(d), name) }

// fill takes every byte, or else every inode, until free is called.
func (d smallDisk) fill(t *testing.T, inodes bool) (free func()) {
	filler := d.path("filler")
	require.NoError(t, os.Mkdir(filler, 0o700))
	var content []byte
	if !inodes {
		content = make([]byte, 4<<20)
	}
	var err error
	for i := 0; err == nil; i++ {
		err = os.WriteFile(filepath.Join(filler, strconv.Itoa(i)), content, 0o600)
	}
	require.ErrorIs(t, err, syscall.ENOSPC)
	return func() { require.NoError(t, os.RemoveAll(filler)) }
}

// awaitFull waits until /ready names the cause, and wants the same of a reset and the metrics.
func awaitFull(t *testing.T, client servertest.Client, cause string) {
	servertest.Eventually(t, "/ready names "+cause, func() bool { return strings.Contains(string(client.Call(http.MethodGet, "/ready", nil).Body), cause) })
	refusal := client.Call(http.MethodPost, "/v1/episodes", servertest.Object{}).Refused(http.StatusInsufficientStorage, server.CodeDiskFull)
	assert.Contains(t, refusal.Message, cause)
	assert.Contains(t, string(client.Call(http.MethodGet, "/metrics", nil).Body), "cartproof_disk_full 1")
}

func awaitReady(t *testing.T, client servertest.Client) {
	servertest.Eventually(t, "it is ready again", func() bool { return client.Call(http.MethodGet, "/ready", nil).Status == http.StatusOK })
}

func TestInteropAFullDiskIsNamedAndFreed(t *testing.T) {
	if !inOwnMounts(t) {
		return
	}
	disk := mountSmallDisk(t)
	out := disk.path("out")
	process, client := startServe(t, "--out", out, "--sim", "1")
	for range 20 {
		client.Step(client.Reset(servertest.Object{"tier": "t4", "mode": "both"}).EpisodeID, completeAction)
	}
	free := disk.fill(t, true)
	awaitFull(t, client, "0 inodes free")
	free()
	awaitReady(t, client)

	require.NoError(t, process.Process.Signal(syscall.SIGTERM))
	require.NoError(t, process.Wait())
	free = disk.fill(t, false)
	_, client = startServe(t, "--out", out, "--sim", "1", "--keep", "2", "--grace", "1s")
	servertest.Eventually(t, "old episodes go", func() bool { dirs, _ := trajectory.List(out); return len(dirs) == 2 })
	awaitFull(t, client, "MB of files that are not episodes")
	free()
	assert.True(t, client.Step(client.Reset(servertest.Object{"tier": "t4"}).EpisodeID, completeAction).Done)
}

func TestInteropAFullDiskUnderASeparateStoreShows(t *testing.T) {
	if !inOwnMounts(t) {
		return
	}
	disk := mountSmallDisk(t)
	_, lines := startWithKey(t, "store", "--listen", "127.0.0.1:0", "--storefront", "127.0.0.1:0", "--ledger", disk.path("ledger.db"))
	require.True(t, lines.Scan())
	var store struct{ Private string }
	require.NoError(t, json.Unmarshal(lines.Bytes(), &store))
	_, client := startServe(t, "--store", store.Private, "--sim", "1")
	awaitReady(t, client)
	free := disk.fill(t, false)
	awaitFull(t, client, "separate store")
	free()
	awaitReady(t, client)
	assert.True(t, client.Step(client.Reset(servertest.Object{"tier": "t4"}).EpisodeID, completeAction).Done)
}
