//go:build interop

package toybox_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestInteropTranscriptsAreThoseOfMkshAndToybox(t *testing.T) {
	bin := t.TempDir()
	link := func(name, program string) {
		target, err := exec.LookPath(program)
		require.NoError(t, err)
		require.NoError(t, os.Symlink(target, filepath.Join(bin, name)))
	}
	listed, err := exec.CommandContext(t.Context(), "toybox").Output()
	require.NoError(t, err)
	for _, name := range append(strings.Fields(string(listed)), "toybox") {
		if name != "dd" && name != "sh" {
			link(name, "toybox")
		}
	}
	link("sh", "mksh")
	link("dd", "dd") // Debian's toybox has none

	checkTranscripts(t, func(t *testing.T, script string) string {
		var stdout, stderr bytes.Buffer
		cmd := exec.CommandContext(t.Context(), "mksh", "-c", script)
		cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = t.TempDir(), []string{"PATH=" + bin, "TZ=UTC"}, &stdout, &stderr
		require.NoError(t, cmd.Start())
		_ = cmd.Wait()
		return outcome(stdout.String(), stderr.String(), cmd.ProcessState.ExitCode())
	})
}
