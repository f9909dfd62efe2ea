package server_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

// listening lists this process's listening sockets: URLs for TCP, and names for the rest.
func listening(t *testing.T) (addresses []string) {
	descriptors, err := filepath.Glob("/proc/self/fd/*")
	require.NoError(t, err)
	ours := map[string]bool{}
	for _, descriptor := range descriptors {
		target, _ := os.Readlink(descriptor)
		ours[target] = true
	}
	for _, table := range []string{"tcp", "tcp6", "unix"} {
		text, _ := os.ReadFile("/proc/self/net/" + table) // A kernel may have no IPv6.
		for line := range strings.Lines(string(text)) {
			switch f := strings.Fields(line); {
			case table == "unix" && f[3] == "00010000" && ours["socket:["+f[6]+"]"]:
				addresses = append(addresses, f[len(f)-1])
			case table != "unix" && f[3] == "0A" && ours["socket:["+f[9]+"]"]:
				host, digits, _ := strings.Cut(f[1], ":")
				assert.Equal(t, "0100007F", host, "not on loopback")
				port, _ := strconv.ParseUint(digits, 16, 16)
				addresses = append(addresses, "http://127.0.0.1:"+strconv.FormatUint(port, 10))
			}
		}
	}
	return addresses
}

func TestOnlyTheDocumentedPortsAreOpenAndNoneServesAStranger(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	before := listening(t)
	s := withPhones(t, 3)
	id := s.Reset(servertest.Object{}).EpisodeID
	opened := slices.DeleteFunc(listening(t), func(address string) bool { return slices.Contains(before, address) })
	require.ElementsMatch(t, []string{s.URL(), s.Env.Store.PrivateURL(), s.Env.Store.StorefrontURL()}, opened)

	for _, base := range opened {
		stranger := servertest.NewClient(t, base, "not-the-key")
		for _, path := range []string{"/v1/episodes/" + id, "/v1/sessions/" + id} {
			for _, method := range []string{http.MethodGet, http.MethodDelete} {
				assert.Contains(t, []int{http.StatusUnauthorized, http.StatusNotFound}, stranger.Call(method, path, nil).Status, base+path)
			}
		}
	}
	assert.Nil(t, s.Status(id).Fault)

	phones, err := filepath.Glob(filepath.Join(temp, "cartproof-phone-*"))
	require.NoError(t, err)
	require.Len(t, phones, 1, "they share one")
	for _, dir := range phones {
		info, err := os.Stat(dir)
		require.NoError(t, err)
		assert.Equal(t, os.FileMode(0o700), info.Mode().Perm())
	}
}
