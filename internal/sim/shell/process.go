package shell

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/vfs"
)

// Process is one run of a program. To run another with a different user, folder
// or streams, change a copy and call its Exec.
type Process struct {
	Ctx     context.Context
	Machine *Machine
	Args    []string
	User    vfs.User
	Dir     string

	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// TTY is what /dev/tty writes to, or nil without a terminal.
	TTY io.Writer

	// killed ends only by a signal, where Ctx ends by a hang-up too.
	killed context.Context
	vars   variables
	umask  fs.FileMode
	depth  int
}

// Login makes the process that adbd would start for user. The caller sets its streams.
func (m *Machine) Login(ctx context.Context, user vfs.User) *Process {
	p := &Process{Ctx: ctx, Machine: m, User: user, Dir: "/", killed: context.Background(), vars: variables{}}
	p.Setenv("PATH="+Bin, "SHELL="+Bin+"/sh", "HOME=/", "USER="+user.Name, "TMPDIR=/data/local/tmp",
		"ANDROID_DATA=/data", "ANDROID_ROOT=/system", "EXTERNAL_STORAGE=/sdcard")
	return p
}

// Getenv returns an exported variable's value.
func (p *Process) Getenv(name string) string {
	if v := p.vars[name]; v.Exported {
		return v.String()
	}
	return ""
}

// Setenv exports variables, given as NAME=VALUE, to what p runs.
func (p *Process) Setenv(pairs ...string) {
	p.vars = maps.Clone(p.vars)
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		p.vars[name] = text(value, true)
	}
}

// Environ lists the exported variables as NAME=VALUE.
func (p *Process) Environ() []string {
	var pairs []string
	for name, v := range p.vars {
		if v.Exported && v.Set {
			pairs = append(pairs, name+"="+v.String())
		}
	}
	slices.Sort(pairs)
	return pairs
}

// Exec runs a program or a script file. The error says why it could not be run.
func (p *Process) Exec(args ...string) (int, error) {
	if p.depth >= maxDepth {
		return ExitCannotRun, syscall.ENOMEM
	}
	child := *p
	child.Args = args
	child.depth++
	if program := p.Machine.programs[strings.TrimPrefix(args[0], Bin+"/")]; program != nil {
		return program(&child), nil
	}
	if !strings.Contains(args[0], "/") {
		return ExitNotFound, syscall.ENOENT
	}
	info, err := p.Stat(args[0])
	if err != nil {
		return ExitNotFound, err
	}
	if info.IsDir() || !info.Allows(p.User, vfs.Execute) {
		return ExitCannotRun, syscall.EACCES
	}
	script, err := p.ReadFile(args[0])
	if err != nil || bytes.IndexByte(script, 0) >= 0 {
		return ExitCannotRun, syscall.ENOEXEC
	}
	return runScript(&child, string(script), args), nil
}

// Which returns the path of the program with that name, if there is one.
func (p *Process) Which(name string) (string, bool) {
	name = strings.TrimPrefix(name, Bin+"/")
	return Bin + "/" + name, p.Machine.programs[name] != nil
}

// Detach lets p outlive a hang-up, though not a kill or the machine. Call stop when it is done.
func (p *Process) Detach() (stop func()) {
	ctx, cancel := context.WithCancelCause(p.Machine.life)
	unlink := context.AfterFunc(p.killed, func() { cancel(errKilled) })
	p.Ctx = ctx
	return func() { unlink(); cancel(nil) }
}

// Daemonize lists p as a task, so that ps shows it and kill ends its context.
// Call stop when it is done.
func (p *Process) Daemonize(name string) (pid int, stop func()) {
	ctx, cancel := context.WithCancelCause(p.Ctx)
	killed, kill := context.WithCancel(p.killed)
	p.Ctx, p.killed, pid = ctx, killed, p.Machine.NewPID()
	remove := p.Machine.Register(Task{PID: pid, Name: name, User: p.User, Kill: func() { cancel(errKilled); kill() }})
	return pid, func() { remove(); cancel(nil) }
}

// Sleep waits, and reports false if the process was ended first.
func (p *Process) Sleep(d time.Duration) bool { return app.Sleep(p.Ctx, d) == nil }

// Path makes a name absolute.
func (p *Process) Path(name string) string {
	if name == "" || path.IsAbs(name) {
		return name
	}
	return p.Dir + "/" + name
}

// Stat describes a file.
func (p *Process) Stat(name string) (vfs.Info, error) {
	return p.Machine.Files.Stat(p.User, p.Path(name))
}

// ReadFile returns all of a file.
func (p *Process) ReadFile(name string) ([]byte, error) {
	return p.Machine.Files.ReadFile(p.User, p.Path(name))
}

// Open opens a file, or one of the names of the process's own streams.
func (p *Process) Open(name string, flag int) (vfs.File, error) {
	switch name {
	case "/dev/stdin", "/proc/self/fd/0":
		return stream{reader: p.Stdin}, nil
	case "/dev/stdout", "/proc/self/fd/1":
		return stream{writer: p.Stdout}, nil
	case "/dev/stderr", "/proc/self/fd/2":
		return stream{writer: p.Stderr}, nil
	case "/dev/tty":
		if p.TTY == nil {
			return nil, syscall.ENXIO
		}
		return stream{writer: p.TTY}, nil
	}
	return p.Machine.Files.Open(p.User, p.Path(name), flag, 0o666&^p.umask)
}

// Printf writes to standard output, and returns the exit code that goes with the result.
func (p *Process) Printf(format string, args ...any) int {
	_, err := fmt.Fprintf(p.Stdout, format, args...)
	return p.Check("write", err)
}

// Failf writes a line to standard error after the program's name, and returns exit code 1.
func (p *Process) Failf(format string, args ...any) int {
	fmt.Fprintf(p.Stderr, "%s: %s\n", path.Base(p.Args[0]), fmt.Sprintf(format, args...))
	return 1
}

// Check returns exit code 0 for no error, and otherwise reports it about subject.
// A reader that has gone away ends the program silently, as SIGPIPE does.
func (p *Process) Check(subject string, err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, io.ErrClosedPipe):
		return ExitBrokenPipe
	case p.Ctx.Err() != nil:
		return ExitHangUp
	}
	return p.Failf("%s: %s", subject, vfs.Reason(err))
}

// stream is a file descriptor that cannot seek. Its zero value is a closed one.
type stream struct {
	reader io.Reader
	writer io.Writer
}

func (s stream) Read(p []byte) (int, error) {
	if s.reader == nil {
		return 0, syscall.EBADF
	}
	return s.reader.Read(p)
}

func (s stream) Write(p []byte) (int, error) {
	if s.writer == nil {
		return 0, syscall.EBADF
	}
	return s.writer.Write(p)
}

func (stream) Seek(int64, int) (int64, error) { return 0, syscall.ESPIPE }
func (stream) Truncate(int64) error           { return nil }
func (stream) Close() error                   { return nil }
