//go:build interop

package android_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/android"
	"github.com/cartproof/cartproof/backend/wire"
)

func run(t *testing.T, name string, args ...string) (string, error) {
	t.Helper()
	said, err := exec.CommandContext(t.Context(), name, args...).CombinedOutput()
	return string(said), err
}

func TestInteropBuildGivesTheCommittedCode(t *testing.T) {
	path := filepath.Join(t.TempDir(), "store.apk")
	said, err := run(t, "./build.sh", path)
	require.NoError(t, err, said)
	rebuilt, err := os.ReadFile(path)
	require.NoError(t, err)
	// The dex is left out, as it depends on the compiler's version.
	for _, name := range []string{"assets/sources.sha256", "AndroidManifest.xml"} {
		assert.Equal(t, fileIn(t, android.APK(), name), fileIn(t, rebuilt, name), name)
	}
	assert.Contains(t, fileIn(t, rebuilt, "classes.dex"), "Lcom/cartproof/store/MainActivity;")
}

func TestInteropAndroidsToolsAcceptTheCommittedAPK(t *testing.T) {
	for _, command := range [][]string{{"apksigner", "verify"}, {"zipalign", "-c", "4"}, {"dexdump", "-c"}} {
		said, err := run(t, command[0], append(command[1:], "store.apk")...)
		require.NoError(t, err, said)
	}
	said, err := run(t, "aapt2", "dump", "badging", "store.apk")
	require.NoError(t, err, said)
	for _, line := range []string{
		fmt.Sprintf("package: name='%s' versionCode='%d'", wire.Package, wire.AppVersion), "sdkVersion:'26'", "application-debuggable",
		"application-label:'" + wire.Label + "'", "launchable-activity: name='" + wire.Package + wire.Activity + "'",
	} {
		assert.Contains(t, said, line)
	}
}

func TestInteropBuildRefusesWhatWouldCrashOnADevice(t *testing.T) {
	for name, c := range map[string]struct{ member, complaint string }{
		"lambda":        {"Runnable r = () -> {};", "does not desugar"},
		"API 28 method": {"void f(android.view.View v) { v.setAccessibilityHeading(true); }", "do not compile against API 26"},
		"hidden method": {"Object f(android.view.View v) { return v.getViewRootImpl(); }", "getViewRootImpl"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			said, err := run(t, "cp", "-R", "build.sh", "dex.sh", "fetch.sh", "pom.xml", "tools", dir)
			require.NoError(t, err, said)
			require.NoError(t, os.Mkdir(filepath.Join(dir, "src"), 0o755))
			source := "package com.cartproof.store; class Bad { " + c.member + " }"
			require.NoError(t, os.WriteFile(filepath.Join(dir, "src", "Bad.java"), []byte(source), 0o644))

			said, err = run(t, filepath.Join(dir, "build.sh"))
			require.Error(t, err)
			assert.Contains(t, said, c.complaint)
			assert.NoFileExists(t, filepath.Join(dir, "store.apk"))
		})
	}
}
