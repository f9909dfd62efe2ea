package devserver

import (
	"bytes"
	"context"
	"io"
	"sync"
	"time"

	"github.com/cartproof/cartproof/internal/sim/panics"
	"github.com/cartproof/cartproof/internal/sim/shell"
)

// Shell is a shell that a server keeps as its child. A nil one has ended.
type Shell struct {
	stdin *io.PipeWriter
	kill  context.CancelFunc
	ended chan struct{}

	mu             sync.Mutex
	marked         chan struct{}
	mark           []byte
	stdout, stderr *bytes.Buffer // nil between scripts
}

// StartShell runs a command that becomes a shell.
func StartShell(parent *shell.Process, command string) *Shell {
	s := &Shell{ended: make(chan struct{})}
	child := *parent
	stdin, input := io.Pipe()
	ctx, cancel := context.WithCancel(parent.Ctx)
	s.stdin, s.kill = input, func() { cancel(); stdin.Close() }
	child.Ctx, child.Stdin, child.Stdout, child.Stderr = ctx, stdin, stream{s, &s.stdout}, stream{s, &s.stderr}
	go func() {
		defer close(s.ended)
		defer s.kill()
		defer panics.Recover(nil) // To its parent, the shell has then died.
		child.Shell(command)
	}()
	return s
}

// Run types input, and reports whether both streams came to end in a line with the mark. They
// get what came before it. After a failure the shell has ended.
func (s *Shell) Run(input, mark string, limit time.Duration, stdout, stderr *bytes.Buffer) bool {
	if s == nil {
		return false
	}
	marked := s.collect(mark, stdout, stderr)
	defer s.collect("", nil, nil)
	defer time.AfterFunc(limit, s.kill).Stop()
	_, _ = io.WriteString(s.stdin, input) // It fails only if the shell has ended.
	select {
	case <-marked:
		return true
	case <-s.ended:
		return false
	}
}

// Stop returns once the shell has ended.
func (s *Shell) Stop() {
	if s != nil {
		s.kill()
		<-s.ended
	}
}

// collect returns a channel that is closed when both streams end in the mark.
func (s *Shell) collect(mark string, stdout, stderr *bytes.Buffer) <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mark, s.stdout, s.stderr = []byte(mark+"\n"), stdout, stderr
	s.marked = make(chan struct{})
	return s.marked
}

// stream is the shell's stdout or stderr.
type stream struct {
	shell *Shell
	into  **bytes.Buffer
}

func (w stream) Write(p []byte) (int, error) {
	s := w.shell
	s.mu.Lock()
	defer s.mu.Unlock()
	if *w.into == nil {
		return len(p), nil
	}
	(*w.into).Write(p)
	if bytes.HasSuffix(s.stdout.Bytes(), s.mark) && bytes.HasSuffix(s.stderr.Bytes(), s.mark) {
		s.stdout.Truncate(s.stdout.Len() - len(s.mark))
		s.stderr.Truncate(s.stderr.Len() - len(s.mark))
		s.stdout, s.stderr = nil, nil
		close(s.marked)
	}
	return len(p), nil
}
