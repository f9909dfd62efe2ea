//go:build interop

package android_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/android"
)

const serverSources = "server/com/cartproof/server/"

func folderFrom(t *testing.T, script string) string {
	t.Helper()
	folder, err := exec.CommandContext(t.Context(), script).Output()
	require.NoError(t, err, script)
	return strings.TrimSpace(string(folder))
}

func TestInteropServerBuildsIntoADex(t *testing.T) {
	path := filepath.Join(t.TempDir(), "server.jar")
	said, err := run(t, "./build-server.sh", path)
	require.NoError(t, err, said)
	rebuilt, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, fileIn(t, android.Server(), "sources.sha256"), fileIn(t, rebuilt, "sources.sha256"))
	said, err = run(t, "dexdump", "-c", "server.jar")
	require.NoError(t, err, said)
}

func TestInteropEveryFrameworkHasTheServersHiddenMembers(t *testing.T) {
	frameworks, jars := folderFrom(t, "./fetch-frameworks.sh"), folderFrom(t, "./fetch.sh")
	check := func(list string) (string, error) {
		classes := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(classes, "Hidden.java"), []byte(list), 0o644))
		classPath := classes + ":" + jars + "/host/*"
		said, err := run(t, "javac", "-proc:none", "-classpath", classPath, "-d", classes, filepath.Join(classes, "Hidden.java"), "tools/CheckHidden.java")
		require.NoError(t, err, said)
		return run(t, "java", "-classpath", classPath, "CheckHidden", frameworks)
	}
	list, err := os.ReadFile(serverSources + "Hidden.java")
	require.NoError(t, err)
	said, err := check(string(list))
	require.NoError(t, err, said)
	for api := 26; api <= 36; api++ {
		assert.Contains(t, said, fmt.Sprintf("found API %d android.app.UiAutomation.connect\n", api))
	}

	said, err = check(strings.Replace(string(list), "CLEAR_CACHE(34", "CLEAR_CACHE(26", 1))
	require.Error(t, err)
	assert.Contains(t, said, "MISSING API 26 android.app.UiAutomation.clearCache")
}

// The build refuses a direct use of what is hidden, so reflection is the only other way.
func TestInteropOnlyTheListUsesReflection(t *testing.T) {
	sources, err := filepath.Glob(serverSources + "*.java")
	require.NoError(t, err)
	require.NotEmpty(t, sources)
	for _, path := range sources {
		source, err := os.ReadFile(path)
		require.NoError(t, err)
		if filepath.Base(path) != "Hidden.java" {
			assert.NotRegexp(t, `reflect|forName|getClass\(|\.class\b`, string(source), path)
		}
	}
}
