package browser_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/cartproof/cartproof/internal/device/browser"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout/profile"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestABrowserThatCannotStartSaysWhyAndLeavesNothing(t *testing.T) {
	programs, scratch := t.TempDir(), t.TempDir()
	t.Setenv("PATH", programs)
	t.Setenv("TMPDIR", scratch)
	refusal := func(options env.Options) error {
		options.Browsers, options.Out = 1, filepath.Join(scratch, "out")
		_, err := env.Start(t.Context(), options)
		return err
	}
	require.ErrorContains(t, refusal(env.Options{}), "no Chromium is on PATH; install it, or name its program or a CDP endpoint with --chromium or "+browser.Variable)
	require.ErrorContains(t, refusal(env.Options{Chromium: "somewhere:9222"}), "starts with ws:// or http://")

	require.NoError(t, os.WriteFile(filepath.Join(programs, "chromium"), []byte("#!/bin/sh\necho 'No usable sandbox!' >&2\n"), 0o755))
	require.ErrorContains(t, refusal(env.Options{}), `it said "No usable sandbox!"`)

	other := profile.Default()
	other.App.Package = "com.example.shop"
	require.ErrorContains(t, refusal(env.Options{Profiles: []*profile.Profile{other}}), "a browser plays only our store")

	left, err := os.ReadDir(scratch)
	require.NoError(t, err)
	assert.Empty(t, left)
}
