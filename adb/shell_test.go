package adb_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/sim/adbd"
)

func (r fixture) requireWorks(t *testing.T, sh adb.Runner) {
	t.Helper()
	out, err := sh.Run(r.ctx, "echo fine")
	require.NoError(t, err)
	require.Equal(t, adb.Output{Stdout: []byte("fine\n")}, out)
}

func testOutputAndExitCode(t *testing.T, r fixture) {
	for name, sh := range r.runners() {
		out, err := sh.Run(r.ctx, "printf out; printf err >&2; exit 42")
		var exit *adb.ExitError
		require.ErrorAs(t, err, &exit, name)
		assert.EqualError(t, err, "exit status 42: err")
		assert.Equal(t, adb.Output{Stdout: []byte("out"), Stderr: []byte("err"), ExitCode: 42}, out)

		for script, code := range map[string]int{"": 0, "# a comment": 0, "cat": 0, "no-such-command": 127, "sh -c 'kill -9 $$'": 137} {
			out, _ = sh.Run(r.ctx, script)
			assert.Equal(t, code, out.ExitCode, "%s: %q", name, script)
			assert.Empty(t, out.Stdout)
		}

		_, err = sh.Run(r.ctx, "echo a\x00b")
		assert.ErrorIs(t, err, adb.ErrNotSent)
	}
}

func testBinaryOutput(t *testing.T, r fixture) {
	data := noise(3<<20 + 1)
	r.write(t, "/sdcard/noise", data)
	for _, sh := range r.runners() {
		out, err := sh.Run(r.ctx, "cat /sdcard/noise; cat /sdcard/noise >&2")
		require.NoError(t, err)
		requireSame(t, data, out.Stdout)
		requireSame(t, data[:adb.MaxStderr], out.Stderr)
	}
}

func testLongScripts(t *testing.T, r fixture) {
	for _, sh := range r.runners() {
		for _, size := range []int{4070, 4078, 4090, 70_000} {
			word := strings.Repeat("x", size)
			out, err := sh.Run(r.ctx, "echo "+word)
			require.NoError(t, err)
			requireSame(t, []byte(word+"\n"), out.Stdout)
		}
		_, err := sh.Run(r.ctx, strings.Repeat(" ", adb.MaxScript+1))
		require.ErrorIs(t, err, adb.ErrTooLarge)
		require.ErrorIs(t, err, adb.ErrNotSent)
	}
}

func testScriptIsolation(t *testing.T, r fixture) {
	sh := r.dev.Shell()
	before, err := sh.Run(r.ctx, "pwd; echo $A")
	require.NoError(t, err)
	for _, script := range []string{
		"exit 3", "exec true", "cd /; A=1; export A", "set -e; false", "exec >/dev/null 2>&1", "echo() { :; }", "set -x",
		"echo 'open", `echo "open`, "echo $(", ")", "if", "then x", "{", `echo \`, "cat <<END\nno end", "read line; cat", "trap 'echo x' EXIT",
	} {
		_, err := sh.Run(r.ctx, script)
		require.NotErrorIs(t, err, adb.ErrOutcomeUnknown, script)
		after, err := sh.Run(r.ctx, "pwd; echo $A")
		require.NoError(t, err, script)
		require.Equal(t, before, after, script)
	}
	assert.EqualValues(t, 1, r.dev.Stats().Streams, "one shell served them all")

	_, err = sh.Run(r.ctx, "echo partial; kill -9 $$")
	require.ErrorIs(t, err, adb.ErrTruncated)
	r.requireWorks(t, sh)
}

// Output that looks like the end of a reply, or like the packets around it, is only output.
func testForgedMarks(t *testing.T, r fixture) {
	forged := "ABCDEFGHIJKLMNOPQRSTUVWXYZ0\n\x03\x01\x00\x00\x00\x00" + strings.Repeat("0\n", 9)
	r.write(t, "/sdcard/forged", []byte(forged))
	out, _ := r.dev.Shell().Run(r.ctx, `cat /sdcard/forged; cat /sdcard/forged >&2; set; env; echo "$@" last; exit 7`)
	assert.Equal(t, 7, out.ExitCode)
	assert.Equal(t, forged, string(out.Stderr))
	assert.True(t, strings.HasPrefix(string(out.Stdout), forged) && strings.HasSuffix(string(out.Stdout), "last\n"))
}

// A stream that closes cleanly part of the way through a reply must not pass for a shorter reply.
func testCutReplies(t *testing.T, r fixture) {
	const text = "0123456789"
	shortest := map[string]int{"device": 5 + len(text) + 6, "shell": 5 + len(text) + 28 + 5 + 27}
	for name, sh := range r.runners() {
		for after := range shortest[name] {
			r.phone.CutNext(adbd.Cut{Match: text, After: after})
			out, err := sh.Run(r.ctx, "printf "+text)
			require.ErrorIs(t, err, adb.ErrTruncated, "%s cut after %d bytes", name, after)
			require.ErrorIs(t, err, adb.ErrOutcomeUnknown)
			require.NotErrorIs(t, err, io.EOF)
			require.Zero(t, out)
		}
		r.requireWorks(t, sh)
	}
}

func testCutRequests(t *testing.T, r fixture) {
	for name, sh := range r.runners() {
		for _, cut := range []adbd.Cut{{Before: true}, {Before: true, Drop: true}, {}, {Drop: true}} {
			r.write(t, "/sdcard/taps", nil)
			cut.Match = "taps"
			r.phone.CutNext(cut)
			_, err := sh.Run(r.ctx, "echo tap >>/sdcard/taps; echo done")
			require.ErrorIs(t, err, adb.ErrOutcomeUnknown, "%s %+v", name, cut)
			require.NotErrorIs(t, err, adb.ErrNotSent)
			if cut.Drop {
				r.reattach()
			}
			out, err := sh.Run(r.ctx, "cat /sdcard/taps")
			require.NoError(t, err)
			require.Equal(t, map[bool]string{false: "tap\n"}[cut.Before], string(out.Stdout), "never sent twice")
		}
	}
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}

const printPidAndHang = "sh -c 'echo $$; exec sleep 600'"

func testCancellation(t *testing.T, r fixture) {
	for _, sh := range r.runners() {
		ctx, cancel := context.WithCancel(r.ctx)
		var pid int
		_, err := sh.Stream(ctx, printPidAndHang, writerFunc(func(p []byte) {
			pid, _ = strconv.Atoi(strings.TrimSpace(string(p)))
			cancel()
		}))
		require.ErrorIs(t, err, context.Canceled)
		require.ErrorIs(t, err, adb.ErrOutcomeUnknown)
		require.Positive(t, pid)
		eventually(t, func() bool {
			state, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)) // an orphan stays a zombie where nothing reaps it
			return syscall.Kill(pid, 0) != nil || strings.Contains(string(state), ") Z ")
		})

		_, err = sh.Run(ctx, "echo late")
		require.ErrorIs(t, err, context.Canceled)
		require.ErrorIs(t, err, adb.ErrNotSent)
		r.requireWorks(t, sh)
	}
}

func testClosing(t *testing.T, r fixture) {
	first, second := r.dev.Shell(), r.dev.Shell()
	for _, c := range []struct {
		sh     adb.Runner
		closer io.Closer
	}{{first, first}, {second, r.dev}} {
		_, err := c.sh.Stream(r.ctx, printPidAndHang, writerFunc(func([]byte) { c.closer.Close() }))
		require.ErrorIs(t, err, adb.ErrClosed)
		_, err = c.sh.Run(r.ctx, "true")
		require.ErrorIs(t, err, adb.ErrClosed)
		require.ErrorIs(t, err, adb.ErrNotSent)
	}
}

func testSharedShell(t *testing.T, r fixture) {
	sh := r.dev.Shell()
	var callers sync.WaitGroup
	for i := range 40 {
		callers.Go(func() {
			out, err := sh.Run(r.ctx, fmt.Sprint("echo ", i))
			assert.NoError(t, err)
			assert.Equal(t, fmt.Sprintln(i), string(out.Stdout))
		})
	}
	callers.Wait()
	assert.Equal(t, adb.Stats{RoundTrips: 41, Streams: 1}, r.dev.Stats())
}

func testQuoting(t *testing.T, r fixture) {
	sh := r.dev.Shell()
	check := func(t require.TestingT, args []string) {
		command := adb.Quote(append([]string{"printf", `%s\0`, "first"}, args...)...)
		want := strings.Join(append([]string{"first"}, args...), "\x00") + "\x00"
		for _, script := range []string{command, ":; " + command} { // as it stands, and through eval
			out, err := sh.Run(r.ctx, script)
			require.NoError(t, err)
			require.Equal(t, want, string(out.Stdout))
		}
	}
	check(t, []string{"#general", "~/shared/notes", "it's", "a;b", "100%s", "a$a", "", "{a,b}", "*", "a=b", "שלום!", "\r\n", "\xff\x01", "\xef\xbb\xbf"})
	piece := rapid.OneOf(
		rapid.SampledFrom(strings.Split("' \" \\ $ ` ! # ~ * ? [ ] { } ( ) < > | & ; = , % @ + - : . \n \t \r é 😀 $x $(:) if", " ")),
		rapid.Just(" "),
		rapid.Map(rapid.ByteMin(1), func(b byte) string { return string([]byte{b}) }),
	)
	word := rapid.Map(rapid.SliceOfN(piece, 0, 12), func(pieces []string) string { return strings.Join(pieces, "") })
	for seed := range 60 {
		check(t, rapid.SliceOfN(word, 8, 16).Example(seed))
	}
}

func TestRunRefusesEndlessOutput(t *testing.T) {
	t.Parallel()
	r := directFixture(t)
	sh := r.dev.Shell()
	_, err := sh.Run(r.ctx, "cat /dev/zero")
	require.ErrorIs(t, err, adb.ErrTooLarge)
	r.requireWorks(t, sh)
}

func TestDeviceWithoutShellProtocol(t *testing.T) {
	r := directFixture(t, adbd.Config{OldProtocol: true, Features: []string{}})
	for _, sh := range r.runners() {
		_, err := sh.Run(r.ctx, "true")
		require.ErrorIs(t, err, adb.ErrRefused)
		require.ErrorIs(t, err, adb.ErrNotSent)
		require.ErrorContains(t, err, "API 24")
	}
}
