package adbtest

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/cartproof/cartproof/internal/sim/adbd"
)

// hostSystem is an adbd.System made of this machine's processes and a folder.
type hostSystem struct {
	root, shell, path string
	ports             sync.Map
	daemon            atomic.Pointer[adbd.Server]
}

var devicePaths = regexp.MustCompile(`(^|[^\w/.})-])(/data/|/sdcard\b)`)

func (s *hostSystem) rewrite(script []byte) []byte {
	return devicePaths.ReplaceAll(script, []byte("${1}"+s.root+"${2}"))
}

func (s *hostSystem) hostPath(path string) string { return s.root + filepath.Clean("/"+path) }

func (s *hostSystem) Run(ctx context.Context, c adbd.Command) int {
	cmd := exec.CommandContext(ctx, s.shell)
	if c.Script != "" {
		cmd.Args = append(cmd.Args, "-c", string(s.rewrite([]byte(c.Script))))
	}
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.root, c.Stdout, c.Stderr
	cmd.Env = []string{"PATH=" + s.path, "TMPDIR=" + s.hostPath("/data/local/tmp")}
	if c.Root {
		cmd.Env = append(cmd.Env, "ADBD_ROOT=1")
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 10 * time.Second // for a background process that keeps the pipes
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		fmt.Fprintln(c.Stderr, err)
		return 127
	}
	go func() { // ends when the stream does, which is as soon as Run returns
		defer stdin.Close()
		var w io.Writer = stdin
		if c.Script == "" || strings.HasSuffix(c.Script, "exec sh'") { // a shell, or a session under a command
			w = scriptWriter{s, stdin}
		}
		_, _ = io.Copy(w, c.Stdin)
	}()
	_ = cmd.Wait() // the status says it all
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 0x80 | int(status.Signal())
	}
	return cmd.ProcessState.ExitCode()
}

// scriptWriter rewrites the paths in what is typed into a shell.
type scriptWriter struct {
	system *hostSystem
	shell  io.Writer
}

func (w scriptWriter) Write(p []byte) (int, error) {
	_, err := w.shell.Write(w.system.rewrite(p))
	return len(p), err
}

func (s *hostSystem) Stat(path string, _ bool) (fs.FileInfo, error) { return os.Stat(s.hostPath(path)) }

func (s *hostSystem) ReadDir(path string, _ bool) (infos []fs.FileInfo, err error) {
	dir, err := os.Open(s.hostPath(path))
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.Readdir(0)
}

func (s *hostSystem) Open(path string, _ bool) (io.ReadCloser, error) {
	return os.Open(s.hostPath(path))
}

func (s *hostSystem) WriteFile(path string, content io.Reader, perm fs.FileMode, _ bool) error {
	data, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(s.hostPath(path)), 0o755); err != nil {
		return err
	}
	return os.WriteFile(s.hostPath(path), data, perm)
}

func (s *hostSystem) Dial(ctx context.Context, port int) (net.Conn, error) {
	if _, ok := s.ports.Load(port); !ok {
		return s.daemon.Load().DialReverse(ctx, port)
	}
	return new(net.Dialer).DialContext(ctx, "tcp", fmt.Sprint("127.0.0.1:", port))
}
