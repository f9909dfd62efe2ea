package toybox_test

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/sim/shell"
	"github.com/cartproof/cartproof/internal/sim/toybox"
	"github.com/cartproof/cartproof/internal/sim/vfs"
)

// The transcripts in testdata are scripts ("$ ", then "> " for further lines), each
// with what it prints. The same ones are run here and, with the interop tag, by
// the real mksh and toybox. Each script starts in a folder that setUp has filled.
const setUp = `printf 'one\ntwo\nthree\n' > a; printf 'x y z\n1 2 3 4\n' > b; : > empty; mkdir d; : > d/f; : > d/.hidden
`

// outcome is as a transcript shows it. The wording of errors is compared only where a script redirects it.
func outcome(stdout, stderr string, status int) string {
	if stderr != "" {
		stdout += "[stderr]\n"
	}
	if status != 0 {
		stdout += fmt.Sprintf("[exit %d]\n", status)
	}
	return stdout
}

func checkTranscripts(t *testing.T, run func(t *testing.T, script string) string) {
	files, err := filepath.Glob("testdata/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, entry := range strings.Split("\n"+string(text), "\n$ ")[1:] {
			script, want, _ := strings.Cut(strings.ReplaceAll(entry, "\n> ", "\x00"), "\n")
			script = strings.ReplaceAll(script, "\x00", "\n")
			assert.Equal(t, want, run(t, setUp+script), script)
		}
	}
}

// output is a buffer that the stages of a pipeline may share.
type output struct {
	sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.Lock()
	defer o.Unlock()
	return o.text.Write(p)
}

func simulate(ctx context.Context, script string) (stdout, stderr string, status int) {
	ctx, cancel := context.WithCancel(ctx)
	files := vfs.New()
	files.Put(
		vfs.Entry{Path: "/work", Mode: fs.ModeDir | 0o755, Owner: vfs.Shell()},
		vfs.Entry{Path: "/dev/null", Mode: 0o666, Device: vfs.Null()})
	machine := shell.NewMachine(ctx, files)
	machine.Install(toybox.Programs())
	var out, errs output
	p := machine.Login(ctx, vfs.Shell())
	p.Dir, p.Stdin, p.Stdout, p.Stderr = "/work", vfs.Null(), &out, &errs
	status = p.Shell(script)
	cancel()
	machine.Wait()
	return out.text.String(), errs.text.String(), status
}

func TestTranscripts(t *testing.T) {
	checkTranscripts(t, func(t *testing.T, script string) string { return outcome(simulate(t.Context(), script)) })
}

// FuzzScripts wants no script to panic, or to outlast its hang-up.
func FuzzScripts(f *testing.F) {
	for _, seed := range []string{
		"dd if=a bs=2 skip=1 | tail -c +2 | cut -d o -f 1-", "f() { f; }; f", "cat <<E\n$(ls -la d)\nE", "[ ! \\( a -a ]",
		"x=(1 2); echo ${x[1]:-$((3/0))} >&7 &", "cp -r d e; mv e d; chmod u+x d; stat -c %s% a; head -3 a", "case a in [a) ;; esac",
		"()0", "read -raN3 h <a; echo $((h[1]))",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, script string) {
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		_, _, status := simulate(ctx, setUp+script)
		assert.True(t, 0 <= status && status <= 255, status)
	})
}
