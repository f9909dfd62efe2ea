package transport

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"sync"
	"time"
)

type streamState uint8

const (
	opening streamState = iota // we asked, and await the answer
	offered                    // the peer asked, and awaits ours
	open
	ended
)

// Stream is one service's bytes on a [Conn]. It is a [net.Conn]. Read returns [io.EOF] after the
// peer closed the stream, and [ErrDisconnected] if the connection ended under it.
type Stream struct {
	conn   *Conn
	local  uint32
	ctx    context.Context
	cancel context.CancelFunc

	writing sync.Mutex // keeps each Write in one piece

	mu      sync.Mutex
	changed sync.Cond
	remote  uint32
	state   streamState
	why     error // it ended
	closed  bool  // by us; held bytes may still be on their way

	inbox            *bytes.Buffer // nil while nothing is unread
	unread, consumed int
	owesAck          bool

	credit int64
	held   *bytes.Buffer // written, and waiting for credit; nil if nothing is

	readBy, writeBy deadline
}

// Accept tells the peer that the service it asked for is there.
func (s *Stream) Accept() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state != offered {
		return
	}
	s.state = open
	if s.conn.windowed {
		s.grant(window)
	} else {
		s.send(OKAY, nil)
	}
}

func (s *Stream) awaitAnswer() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.state == opening {
		s.changed.Wait()
	}
	if s.remote == 0 && s.state == ended {
		return s.why
	}
	return nil
}

// Context ends when the stream does.
func (s *Stream) Context() context.Context { return s.ctx }

// Quiet reports whether the stream is open and has nothing to read.
func (s *Stream) Quiet() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state == open && !s.closed && s.unread == 0 && !s.conn.Ended()
}

func (s *Stream) Read(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		switch {
		case s.closed:
			return 0, net.ErrClosed
		case s.readBy.passed():
			return 0, os.ErrDeadlineExceeded
		case s.unread > 0 || len(p) == 0:
			return s.consume(p), nil
		case s.state == ended:
			return 0, s.why
		}
		s.changed.Wait()
	}
}

func (s *Stream) consume(p []byte) int {
	if len(p) == 0 {
		return 0
	}
	n := copy(p, s.inbox.Next(len(p)))
	if s.unread -= n; s.unread == 0 {
		giveBack(&s.inbox)
	}
	s.consumed += n
	s.acknowledge()
	return n
}

// Write returns once p is queued, as a socket's does.
func (s *Stream) Write(p []byte) (n int, err error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		switch {
		case s.closed:
			return n, net.ErrClosed
		case s.state == ended && errors.Is(s.why, io.EOF):
			return n, io.ErrClosedPipe
		case s.state == ended:
			return n, s.why
		case s.writeBy.passed():
			return n, os.ErrDeadlineExceeded
		}
		n += s.spend(p[n:]) // bytes are held only while there is no credit, so order is kept
		if n += s.hold(p[n:]); n == len(p) {
			return n, nil
		}
		s.changed.Wait()
	}
}

// Close ends the stream after what was written has been sent. It does not block.
func (s *Stream) Close() error {
	s.close(false)
	return nil
}

// Abort ends the stream at once, and drops what has not been sent.
func (s *Stream) Abort() { s.close(true) }

func (s *Stream) close(now bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.consumed += s.unread
	s.unread = 0
	giveBack(&s.inbox)
	s.readBy.set(time.Time{}, s)
	s.writeBy.set(time.Time{}, s)
	s.cancel()
	if now || s.held == nil {
		s.hangUp()
	}
	s.acknowledge()
	s.changed.Broadcast()
}

// LocalAddr is that of the connection.
func (s *Stream) LocalAddr() net.Addr { return s.conn.out.socket.LocalAddr() }

// RemoteAddr is that of the connection.
func (s *Stream) RemoteAddr() net.Addr { return s.conn.out.socket.RemoteAddr() }

// SetDeadline is as in [net.Conn].
func (s *Stream) SetDeadline(t time.Time) error { return s.setDeadlines(t, &s.readBy, &s.writeBy) }

// SetReadDeadline is as in [net.Conn].
func (s *Stream) SetReadDeadline(t time.Time) error { return s.setDeadlines(t, &s.readBy) }

// SetWriteDeadline is as in [net.Conn].
func (s *Stream) SetWriteDeadline(t time.Time) error { return s.setDeadlines(t, &s.writeBy) }

func (s *Stream) setDeadlines(t time.Time, deadlines ...*deadline) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return net.ErrClosed
	}
	for _, d := range deadlines {
		d.set(t, s)
	}
	return nil
}

type deadline struct {
	at    time.Time
	alarm *time.Timer
}

func (d *deadline) passed() bool { return !d.at.IsZero() && !time.Now().Before(d.at) }

func (d *deadline) set(t time.Time, s *Stream) {
	if d.alarm != nil {
		d.alarm.Stop()
	}
	d.at, d.alarm = t, nil
	if !t.IsZero() {
		d.alarm = time.AfterFunc(time.Until(t), func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.changed.Broadcast()
		})
	}
}

// Join copies between the stream and other until either ends, then closes both. ADB has no half-close.
// When ctx ends it does so at once.
func (s *Stream) Join(ctx context.Context, other net.Conn) {
	closeBoth := func() {
		s.Close()
		other.Close()
	}
	defer context.AfterFunc(ctx, closeBoth)()
	// Small buffers, because a tunnel is idle most of its life and there may be thousands.
	pump := func(dst io.Writer, src io.Reader) {
		_, _ = io.CopyBuffer(struct{ io.Writer }{dst}, struct{ io.Reader }{src}, make([]byte, 8<<10))
	}
	var outward sync.WaitGroup
	outward.Go(func() {
		pump(s, other)
		// If the peer closed first, its last bytes are still to be delivered.
		if s.ctx.Err() == nil {
			s.Close()
		}
	})
	pump(other, s)
	closeBoth()
	outward.Wait()
}
