package adb

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"slices"
	"sync"
)

// Shell is a shell that stays open, so that a script costs one round trip and no new connection.
// It opens on first use, and again after a break or a cancellation. Scripts take turns, so it is
// safe for concurrent use; for scripts that run side by side, make more shells.
//
// Each script runs in a subshell: its exit, cd, variables and syntax errors do not reach the next.
// A process that a script leaves in the background must have its output redirected.
type Shell struct {
	device  *Device
	session *sessionSetup // nil unless it is a Session
	turn    chan struct{} // a lock that a context can give up on

	mu     sync.Mutex
	stream *stream
	closed bool
}

// Shell returns a new [Shell] on the device. It does no I/O.
func (d *Device) Shell() *Shell { return &Shell{device: d, turn: make(chan struct{}, 1)} }

// Run runs a script. See [Runner].
func (s *Shell) Run(ctx context.Context, script string) (Output, error) {
	return collect(ctx, s, script)
}

// Stream runs a script. See [Runner]. Cancelling ctx hangs up on it.
func (s *Shell) Stream(ctx context.Context, script string, stdout io.Writer) (Output, error) {
	d := s.device
	if err := errors.Join(checkScript(script), ctx.Err()); err != nil {
		return Output{}, d.fail(ctx, "shell", false, err)
	}
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return Output{}, d.fail(ctx, "shell", false, ctx.Err())
	}
	conn, err := s.ready(ctx)
	if refusal, ok := errors.AsType[*ExitError](err); ok {
		return Output{Stderr: refusal.Stderr, ExitCode: refusal.ExitCode}, err
	} else if err != nil {
		return Output{}, err
	}
	d.roundTrips.Add(1)
	stop := context.AfterFunc(ctx, conn.abort)
	reply, err := exchange(conn, s.wrap(conn, script), stdout)
	if !stop() || err != nil || reply.stray {
		if s.drop(conn) && err != nil {
			err = ErrClosed
		}
	}
	if err != nil {
		return Output{}, d.fail(ctx, "shell", true, err)
	}
	return finished(reply.code, reply.stderr)
}

// wrap returns the command that runs a script on a stream.
func (s *Shell) wrap(conn *stream, script string) []byte {
	line := make([]byte, 0, len(script)+len(script)/8+128)
	if s.session == nil {
		return appendIsolated(line, script)
	}
	if s.session.done == conn {
		return appendShared(line, script)
	}
	s.session.done = conn
	return appendShared(line, append(slices.Clip(s.session.scripts), script)...)
}

// ready returns a stream whose shell awaits a script. One that ended or spoke while it was idle is
// replaced now, before anything is sent, so that an old break does not make an outcome unknown.
func (s *Shell) ready(ctx context.Context) (*stream, error) {
	d := s.device
	s.mu.Lock()
	conn, closed := s.stream, s.closed
	s.mu.Unlock()
	if closed {
		return nil, d.fail(ctx, "shell", false, ErrClosed)
	}
	if conn != nil {
		if conn.quiet() {
			return conn, nil
		}
		s.drop(conn)
	}
	conn, err := s.open(ctx)
	if isUnsure(err) {
		// The connection died under us. An empty shell does nothing, so asking again is safe.
		conn, err = s.open(ctx)
	}
	if err != nil {
		return nil, harmless(d.explainRefusal(ctx, err))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		conn.discard()
		return nil, d.fail(ctx, "shell", false, ErrClosed)
	}
	s.stream = conn
	return conn, nil
}

func (s *Shell) open(ctx context.Context) (*stream, error) {
	if s.session == nil || len(s.session.under) == 0 {
		return s.device.open(ctx, "shell", shellService)
	}
	return s.device.openShellUnder(ctx, s.session.under)
}

func isUnsure(err error) bool { return errors.Is(err, ErrOutcomeUnknown) }

// drop hangs up, and reports whether the Shell has been closed.
func (s *Shell) drop(conn *stream) (closed bool) {
	conn.discard()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stream = nil
	return s.closed
}

// Close hangs up on the shell and on any script that it is running.
func (s *Shell) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	if s.stream != nil {
		s.stream.discard()
	}
	return nil
}

// readers are shared, so that an idle shell holds no buffer.
var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 64<<10) }}

func exchange(conn io.ReadWriter, command []byte, stdout io.Writer) (reply, error) {
	mark := rand.Text()
	if _, err := conn.Write(appendInput(nil, frame(command, mark))); err != nil {
		return reply{}, truncated(err)
	}
	return receive(conn, mark, stdout)
}

func receive(conn io.Reader, mark string, stdout io.Writer) (reply, error) {
	r := readers.Get().(*bufio.Reader)
	r.Reset(conn)
	defer func() {
		r.Reset(nil)
		readers.Put(r)
	}()
	return readReply(r, mark, stdout)
}
