//go:build interop

package robolectric_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/sim/robolectric"
)

// hosts are started when first needed and then shared, as a JVM takes seconds to warm up.
var hosts = struct {
	classes string
	build   *robolectric.Build
	byAPI   map[int]*robolectric.Host
	servers map[int]*robolectric.Server
}{byAPI: map[int]*robolectric.Host{}, servers: map[int]*robolectric.Server{}}

func TestMain(m *testing.M) {
	var err error
	if hosts.classes, err = os.MkdirTemp("", "cartproof-classes-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(hosts.classes)
	m.Run()
	for _, host := range hosts.byAPI {
		err = errors.Join(err, host.Close())
	}
	for _, server := range hosts.servers {
		err = errors.Join(err, server.Close())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
}

func compiled(t *testing.T) *robolectric.Build {
	t.Helper()
	if hosts.build == nil {
		build, err := robolectric.Compile(t.Context(), "../../../android", hosts.classes)
		require.NoError(t, err)
		hosts.build = build
	}
	return hosts.build
}

func hostFor(t *testing.T, api int) *robolectric.Host {
	t.Helper()
	if hosts.byAPI[api] == nil {
		host, err := compiled(t).Start(context.WithoutCancel(t.Context()), api)
		require.NoError(t, err)
		hosts.byAPI[api] = host
	}
	return hosts.byAPI[api]
}

func serverFor(t *testing.T, api int) *robolectric.Server {
	t.Helper()
	if hosts.servers[api] == nil {
		server, err := compiled(t).StartServer(context.WithoutCancel(t.Context()), api)
		require.NoError(t, err)
		hosts.servers[api] = server
	}
	return hosts.servers[api]
}

func onEachServer(t *testing.T, test func(t *testing.T, api int, server *robolectric.Server)) {
	t.Helper()
	for _, api := range []int{robolectric.OldestAPI, robolectric.NewestAPI} {
		t.Run(fmt.Sprint("API", api), func(t *testing.T) { test(t, api, serverFor(t, api)) })
	}
}

func onEachAPI(t *testing.T, test func(*testing.T, *robolectric.Host)) {
	t.Helper()
	for _, api := range []int{robolectric.OldestAPI, robolectric.NewestAPI} {
		t.Run(fmt.Sprint("API", api), func(t *testing.T) { test(t, hostFor(t, api)) })
	}
}
