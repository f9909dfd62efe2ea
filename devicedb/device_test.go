package devicedb_test

import (
	"bytes"
	"cmp"
	"context"
	"crypto/md5"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/devicedb"
)

const testPackage = "com.example.app"

// device runs scripts in this process, over a temporary folder. It lets a test act between any two
// reads, where a real app could.
type device struct {
	dir string
	// beforeRead runs before each command that looks at a file, and before each unit that dd reads.
	beforeRead func(args []string)
	// replace may run a command in place of the device's own.
	replace func(args []string, stdout, stderr io.Writer) (status uint8, done bool)
	// tamper may alter a whole reply.
	tamper func(adb.Output) adb.Output

	runAsError  string // what run-as says, if it refuses
	root, su    bool
	garbledRead bool // the shell's read succeeds, and gives something else than bytes
	noRead      bool // it fails, as in shells other than mksh
	// listLate says whether a listing made beside a read comes after it. If nil, every other one does.
	listLate *bool

	mu      sync.Mutex
	seen    []os.FileInfo // the position is the inode number
	scripts []string
}

func newDevice(t testing.TB) *device {
	d := &device{dir: t.TempDir()}
	require.NoError(t, os.Mkdir(filepath.Join(d.dir, "databases"), 0o700))
	return d
}

func (d *device) path() string { return filepath.Join(d.dir, "databases", "app.db") }

func (d *device) source(t testing.TB) *devicedb.Source {
	source := devicedb.NewSource(d, testPackage, "app.db")
	t.Cleanup(func() { require.NoError(t, source.Close()) })
	return source
}

// oneShot stands in for a session: it starts a new shell for each script.
type oneShot struct {
	adb.Runner
	under []string
	setup []string
}

func (o oneShot) command(script string) string {
	return adb.Quote(slices.Concat(o.under, []string{"sh", "-c", strings.Join(o.setup, "\n") + "\n" + script})...)
}

func (o oneShot) Run(ctx context.Context, script string) (adb.Output, error) {
	return o.Runner.Run(ctx, o.command(script))
}

func (o oneShot) Stream(ctx context.Context, script string, stdout io.Writer) (adb.Output, error) {
	return o.Runner.Stream(ctx, o.command(script), stdout)
}

func (oneShot) Close() error { return nil }

func (d *device) NewSession(under []string, setup ...string) adb.Session {
	return oneShot{d, under, setup}
}

func (d *device) Stream(ctx context.Context, script string, stdout io.Writer) (adb.Output, error) {
	out, err := d.Run(ctx, script)
	_, _ = stdout.Write(out.Stdout)
	out.Stdout = nil
	return out, err
}

func (d *device) Run(ctx context.Context, script string) (adb.Output, error) {
	d.scripts = append(d.scripts, script)
	var stdout, stderr bytes.Buffer
	err := d.shell(ctx, script, &stdout, &stderr)
	out := adb.Output{Stdout: stdout.Bytes(), Stderr: stderr.Bytes()}
	if status := interp.ExitStatus(0); errors.As(err, &status) {
		out.ExitCode = int(status)
		err = &adb.ExitError{ExitCode: out.ExitCode, Stderr: out.Stderr}
	}
	if d.tamper != nil {
		out = d.tamper(out)
	}
	return out, err
}

func (d *device) shell(ctx context.Context, script string, stdout, stderr io.Writer) error {
	file, err := syntax.NewParser(syntax.Variant(syntax.LangMirBSDKorn)).Parse(strings.NewReader(script), "")
	if err != nil {
		return err
	}
	runner, err := interp.New(interp.Dir(d.dir), interp.StdIO(nil, stdout, stderr), interp.CallHandler(d.call),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return d.exec }))
	if err != nil {
		return err
	}
	return runner.Run(ctx, file)
}

// sideBySide matches a listing and the read that runs beside it.
var sideBySide = regexp.MustCompile(`(stat -c .*>&2) \| (.*\s*end frames)`)

// inOrder runs those two in turn, so that a test's races are the same each time.
func (d *device) inOrder(script string) string {
	if late := cmp.Or(d.listLate, new(len(d.scripts)%2 == 0)); *late {
		return sideBySide.ReplaceAllString(script, "$2; $1")
	}
	return sideBySide.ReplaceAllString(script, "$1; $2")
}

// call stands in for mksh's builtins, which the tests with the real one cover.
func (d *device) call(ctx context.Context, args []string) ([]string, error) {
	switch {
	case args[0] == "command":
		return []string{"true"}, nil
	case args[0] != "read":
		return args, nil
	case d.garbledRead || d.noRead:
		return []string{strconv.FormatBool(d.garbledRead)}, nil
	}
	count, _ := strconv.Atoi(strings.TrimPrefix(args[1], "-raN"))
	data := make([]byte, count)
	d.pause(args)
	if _, err := io.ReadFull(interp.HandlerCtx(ctx).Stdin, data); err != nil {
		return []string{"false"}, nil //nolint:nilerr // That is how the builtin fails.
	}
	return []string{"eval", args[2] + "=(" + strings.Trim(fmt.Sprintf("%d", data), "[]") + ")"}, nil
}

func (d *device) exec(ctx context.Context, args []string) error {
	h := interp.HandlerCtx(ctx)
	fail := func(status uint8, text string) error {
		fmt.Fprintln(h.Stderr, text)
		return interp.ExitStatus(status)
	}
	if slices.Equal(args[:min(len(args), 4)], adb.RunAs(testPackage)) {
		args = append([]string{"run-as"}, args[3:]...)
	}
	if d.replace != nil {
		if status, done := d.replace(args, h.Stdout, h.Stderr); done && status == 0 {
			return nil
		} else if done {
			return interp.ExitStatus(status)
		}
	}
	script := args[len(args)-1]
	var err error
	switch name := args[0]; {
	case name == "run-as" && d.runAsError != "":
		return fail(1, d.runAsError)
	case name == "run-as":
		return d.shell(ctx, d.inOrder(script), h.Stdout, h.Stderr)
	case name == "sh" && d.root, name == "su" && d.su:
		return d.shell(ctx, strings.Replace(script, "/data/user/$user/"+testPackage, adb.Quote(d.dir), 1), h.Stdout, h.Stderr)
	case name == "sh":
		return fail(1, "sh: cd: Permission denied")
	case name == "stat":
		err = d.stat(args, h.Stdout)
	case name == "dd":
		err = d.dd(args, h.Stdout)
	case name == "md5sum":
		err = d.md5sum(args, h.Stdin, h.Stdout)
	default:
		return fail(127, name+": inaccessible or not found")
	}
	if errors.Is(err, os.ErrNotExist) {
		return fail(1, args[0]+": No such file or directory")
	} else if err != nil {
		return fail(1, err.Error())
	}
	return nil
}

func (d *device) pause(args []string) {
	if d.beforeRead != nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.beforeRead(args)
	}
}

func (d *device) stat(args []string, out io.Writer) (failed error) {
	for _, name := range args[3:] {
		d.pause(args)
		info, err := os.Stat(filepath.Join(d.dir, name))
		if err != nil {
			failed = err
			continue
		}
		inode := slices.IndexFunc(d.seen, func(other os.FileInfo) bool { return os.SameFile(info, other) })
		if inode < 0 {
			inode, d.seen = len(d.seen), append(d.seen, info)
		}
		when := info.ModTime().Format("2006-01-02 15:04:05.000000000 -0700")
		fmt.Fprintln(out, inode, info.Size(), when, when, name)
	}
	return failed
}

func (d *device) dd(args []string, out io.Writer) error {
	number := func(arg string) int64 {
		_, text, _ := strings.Cut(arg, "=")
		n, _ := strconv.ParseInt(text, 10, 64)
		return n
	}
	unit, skip, count := number(args[2]), number(args[3]), number(args[4])
	d.pause(args)
	return d.copyUnits(args, strings.TrimPrefix(args[1], "if="), unit, skip, count, out)
}

func (d *device) copyUnits(args []string, name string, unit, skip, count int64, out io.Writer) error {
	file, err := os.Open(filepath.Join(d.dir, name))
	if err != nil {
		return err
	}
	defer file.Close()
	buffer := make([]byte, unit)
	for at := skip * unit; count > 0; count-- {
		d.pause(args)
		n, _ := file.ReadAt(buffer, at)
		if n == 0 {
			break
		}
		at += int64(n)
		if _, err := out.Write(buffer[:n]); err != nil {
			return err
		}
	}
	return nil
}

func (d *device) md5sum(args []string, in io.Reader, out io.Writer) (err error) {
	hash := md5.New()
	if len(args) == 1 {
		_, err = io.Copy(hash, in)
	} else {
		err = d.copyUnits(args, args[1], 64<<10, 0, 1<<20, hash)
	}
	if err == nil {
		fmt.Fprintf(out, "%x  -\n", hash.Sum(nil))
	}
	return err
}
