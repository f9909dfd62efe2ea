//go:build interop

package android_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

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

// The stand-in for logcat prints its process id, and ends by itself only in the first run.
const followLog = `
import com.cartproof.server.Logcat;
import java.io.ByteArrayOutputStream;

class FollowLog {
  public static void main(String[] args) throws Exception {
    Logcat log = new Logcat("sh", "-c", "echo $$; [ -e $0 ] && exec sleep 60; : >$0", args[0]);
    ByteArrayOutputStream lines = new ByteArrayOutputStream();
    int gaps = 0;
    while (lines.toString().lines().count() < 2) {
      gaps += log.drainTo(lines) ? 0 : 1;
      Thread.sleep(5);
    }
    System.out.print(gaps + " " + lines);
    Runtime.getRuntime().halt(0);
  }
}`

func TestInteropLogcatIsStartedAgainAndEndsWithTheServer(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "FollowLog.java"), []byte(followLog), 0o644))
	said, err := run(t, "javac", "-proc:none", "-classpath", folderFrom(t, "./fetch.sh")+"/build/android-26.jar",
		"-sourcepath", "server", "-d", dir, filepath.Join(dir, "FollowLog.java"))
	require.NoError(t, err, said)
	said, err = run(t, "java", "-classpath", dir, "FollowLog", filepath.Join(dir, "ran"))
	require.NoError(t, err, said)

	words := strings.Fields(said)
	require.Len(t, words, 3, said)
	assert.Equal(t, "2", words[0], "each start is a gap")
	assert.Eventually(t, func() bool {
		command, _ := os.ReadFile("/proc/" + words[2] + "/cmdline") // It is gone, or empty, once the process has ended.
		return len(command) == 0
	}, 20*time.Second, 20*time.Millisecond)
}

// runScripts prints, for each script, whether it ran and what its two streams gave.
const runScripts = `
import com.cartproof.server.ChildShell;
import java.io.ByteArrayOutputStream;

public class RunScripts {
  public static void main(String[] scripts) throws Exception {
    ChildShell shell = new ChildShell();
    for (String script : scripts) {
      if (script.startsWith("exec ")) {
        shell.start(script);
        continue;
      }
      ByteArrayOutputStream out = new ByteArrayOutputStream(), err = new ByteArrayOutputStream();
      boolean ran = shell.run(script + "; echo MARK; echo MARK >&2\n", "MARK", script.equals("read never; read never") ? 100 : 60000, out, err);
      System.out.println(ran + " " + (out.size() > 99 ? out.size() : out) + " " + err);
    }
  }
}`

func TestInteropTheServersShellIsKeptUntilItFails(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "RunScripts.java"), []byte(runScripts), 0o644))
	said, err := run(t, "javac", "-proc:none", "-classpath", folderFrom(t, "./fetch.sh")+"/build/android-26.jar",
		"-sourcepath", "server", "-d", dir, filepath.Join(dir, "RunScripts.java"))
	require.NoError(t, err, said)
	said, err = run(t, "java", "-classpath", dir, "RunScripts", ":",
		"exec mksh", "a=1", "printf $a; printf 2 >&2", "head -c 3000000 /dev/zero", "read never; read never", ":",
		"exec mksh", "cat /dev/zero", "exec mksh", "exit", "exec false", ":")
	require.NoError(t, err, said)
	assert.Equal(t, "false  \ntrue  \ntrue 1 2\ntrue 3000000 \n"+strings.Repeat("false  \n", 5), said)
}
