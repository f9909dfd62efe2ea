package adb_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
)

func testSession(t *testing.T, r fixture) {
	r.phone.AddCommand(t, "enter", `echo a banner; echo a warning >&2; export WHO="$1"; shift; exec "$@"`)
	session := r.dev.NewSession([]string{"enter", "it's $me"}, "count=0", `next() { count=$((count + 1)); echo "$WHO $count"; }`)
	defer session.Close()
	next := func(want string) {
		t.Helper()
		out, err := session.Run(r.ctx, "next; cat")
		require.NoError(t, err)
		assert.Equal(t, adb.Output{Stdout: []byte(want)}, out)
	}
	next("it's $me 1\n")
	streams := r.dev.Stats().Streams
	next("it's $me 2\n")
	assert.Equal(t, streams, r.dev.Stats().Streams)

	_, err := session.Run(r.ctx, "exit 3")
	require.ErrorIs(t, err, adb.ErrTruncated)
	next("it's $me 1\n")
	r.phone.DropConnections()
	r.reattach()
	next("it's $me 1\n")
}

func testRefusedSession(t *testing.T, r fixture) {
	session := r.dev.NewSession([]string{"enter"})
	defer session.Close()
	for script, want := range map[string]adb.Output{
		"echo no entry >&2; exit 1": {Stderr: []byte("no entry\n"), ExitCode: 1},
		"echo not today":            {Stderr: []byte("not today\n")},
	} {
		r.phone.AddCommand(t, "enter", script)
		out, err := session.Run(r.ctx, "echo ran")
		require.ErrorAs(t, err, new(*adb.ExitError))
		assert.Equal(t, want, out)
	}

	r.phone.AddCommand(t, "enter", "exec cat") // It waits for ever, as a su that asks the user would.
	ctx, cancel := context.WithCancel(r.ctx)
	streams := r.dev.Stats().Streams
	go func() {
		defer cancel()
		assert.Eventually(t, func() bool { return r.dev.Stats().Streams > streams }, patience, 2*time.Millisecond)
	}()
	_, err := session.Run(ctx, "echo ran")
	require.ErrorIs(t, err, context.Canceled)
	require.ErrorIs(t, err, adb.ErrNotSent)

	r.phone.AddCommand(t, "enter", `exec "$@"`)
	r.requireWorks(t, session)
}
