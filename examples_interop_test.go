//go:build interop

package cartproof_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Another module cannot import internal, nor see the helpers in our other test files.
func TestInteropExamplesCompileInAnotherModule(t *testing.T) {
	ours, err := os.Getwd()
	require.NoError(t, err)
	theirs := t.TempDir()
	write := func(name string, content []byte) {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(theirs, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(theirs, name), content, 0o644))
	}
	write("go.mod", []byte("module example.com/theirs\n\ngo 1.26.0\n"))
	write("go.work", fmt.Appendf(nil, "go 1.26.0\n\nuse .\nuse %q\n", ours))
	for _, pkg := range []string{".", "adb", "devicedb", "uitree"} {
		example, err := os.ReadFile(filepath.Join(pkg, "example_test.go"))
		require.NoError(t, err)
		write(filepath.Join("copied", pkg, "example_test.go"), example)
	}
	vet := exec.CommandContext(t.Context(), "go", "vet", "-tests=false", "./...")
	vet.Dir, vet.Env = theirs, append(os.Environ(), "GOWORK=")
	output, err := vet.CombinedOutput()
	assert.NoError(t, err, "%s", output)
}
