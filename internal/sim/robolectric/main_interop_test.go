//go:build interop

package robolectric_test

import (
	"context"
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
}{byAPI: map[int]*robolectric.Host{}}

func TestMain(m *testing.M) {
	var err error
	if hosts.classes, err = os.MkdirTemp("", "cartproof-classes-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(hosts.classes)
	m.Run()
	for _, host := range hosts.byAPI {
		if err := host.Close(); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
	}
}

func hostFor(t *testing.T, api int) *robolectric.Host {
	t.Helper()
	ctx := context.WithoutCancel(t.Context())
	if hosts.build == nil {
		build, err := robolectric.Compile(ctx, "../../../android", hosts.classes)
		require.NoError(t, err)
		hosts.build = build
	}
	if hosts.byAPI[api] == nil {
		host, err := hosts.build.Start(ctx, api)
		require.NoError(t, err)
		hosts.byAPI[api] = host
	}
	return hosts.byAPI[api]
}

func onEachAPI(t *testing.T, test func(*testing.T, *robolectric.Host)) {
	t.Helper()
	for _, api := range []int{robolectric.OldestAPI, robolectric.NewestAPI} {
		t.Run(fmt.Sprint("API", api), func(t *testing.T) { test(t, hostFor(t, api)) })
	}
}
