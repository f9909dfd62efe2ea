package adbd

import (
	"bytes"
	"io"
	"net"
	"os"
	"sync"
	"time"
)

// pipeCapacity is how far a writer may run ahead of its reader.
const pipeCapacity = 64 << 10

// pipeEnd is one end of a connection in memory. Unlike net.Pipe it has a buffer, as a socket
// has, so a writer does not wait for the reader to be scheduled.
type pipeEnd struct{ in, out *flow }

// flow is one direction of a pipe.
type flow struct {
	mu      sync.Mutex
	changed sync.Cond
	// buffer is nil while nothing is unread, so that an idle phone keeps none.
	buffer         *bytes.Buffer
	reader, writer side
	// writing keeps the pieces of one Write together.
	writing sync.Mutex
}

type side struct {
	closed   bool
	deadline time.Time
	timer    *time.Timer
}

func newPipe() (net.Conn, net.Conn) {
	there, back := new(flow), new(flow)
	there.changed.L, back.changed.L = &there.mu, &back.mu
	return pipeEnd{in: back, out: there}, pipeEnd{in: there, out: back}
}

func (s *side) err() error {
	switch {
	case s.closed:
		return net.ErrClosed
	case !s.deadline.IsZero() && !time.Now().Before(s.deadline):
		return os.ErrDeadlineExceeded
	}
	return nil
}

func (e pipeEnd) Read(p []byte) (int, error) {
	f := e.in
	f.mu.Lock()
	defer f.mu.Unlock()
	for {
		switch err := f.reader.err(); {
		case err != nil:
			return 0, err
		case f.buffer != nil:
			f.changed.Broadcast()
			return f.take(p), nil
		case f.writer.closed:
			return 0, io.EOF
		}
		f.changed.Wait()
	}
}

func (e pipeEnd) Write(p []byte) (written int, err error) {
	f := e.out
	f.writing.Lock()
	defer f.writing.Unlock()
	f.mu.Lock()
	defer f.mu.Unlock()
	for {
		if err := f.writer.err(); err != nil {
			return written, err
		}
		if f.reader.closed {
			return written, io.ErrClosedPipe
		}
		written += f.put(p[written:])
		f.changed.Broadcast()
		if written == len(p) {
			return written, nil
		}
		f.changed.Wait()
	}
}

// put returns how much of p there was room for.
func (f *flow) put(p []byte) int {
	if len(p) == 0 {
		return 0
	}
	if f.buffer == nil {
		f.buffer = buffers.Get().(*bytes.Buffer)
	}
	n, _ := f.buffer.Write(p[:min(len(p), pipeCapacity-f.buffer.Len())])
	return n
}

func (f *flow) take(p []byte) int {
	n := copy(p, f.buffer.Next(len(p)))
	if f.buffer.Len() == 0 {
		f.buffer.Reset()
		buffers.Put(f.buffer)
		f.buffer = nil
	}
	return n
}

func (f *flow) change(apply func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	apply()
	f.changed.Broadcast()
}

func (f *flow) setDeadline(s *side, deadline time.Time) {
	f.change(func() {
		if s.timer != nil {
			s.timer.Stop()
		}
		s.deadline, s.timer = deadline, nil
		if !deadline.IsZero() {
			s.timer = time.AfterFunc(time.Until(deadline), func() { f.change(func() {}) })
		}
	})
}

func (e pipeEnd) Close() error {
	e.in.change(func() { e.in.reader.closed = true })
	e.out.change(func() { e.out.writer.closed = true })
	return e.SetDeadline(time.Time{})
}

func (e pipeEnd) SetDeadline(t time.Time) error {
	e.in.setDeadline(&e.in.reader, t)
	return e.SetWriteDeadline(t)
}

func (e pipeEnd) SetReadDeadline(t time.Time) error {
	e.in.setDeadline(&e.in.reader, t)
	return nil
}

func (e pipeEnd) SetWriteDeadline(t time.Time) error {
	e.out.setDeadline(&e.out.writer, t)
	return nil
}

func (pipeEnd) LocalAddr() net.Addr    { return &net.UnixAddr{Net: "pipe", Name: "pipe"} }
func (e pipeEnd) RemoteAddr() net.Addr { return e.LocalAddr() }
