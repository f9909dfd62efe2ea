package transport

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
)

var (
	// ErrRefused means that the peer declined to open a stream.
	ErrRefused = errors.New("refused")
	// ErrDisconnected means that the connection under a stream has ended.
	ErrDisconnected = errors.New("connection lost")
)

// Conn is a connection after its handshake. Its methods are safe for concurrent use.
type Conn struct {
	terms
	out       outbox
	sendLimit atomic.Int64
	ended     atomic.Bool

	mu      sync.Mutex
	streams map[uint32]*Stream
	lastID  uint32
}

// NewConn takes over a socket on which the two hellos have been exchanged. Call Serve next.
func NewConn(socket net.Conn, ours, theirs Hello) *Conn {
	t := agree(ours, theirs)
	return &Conn{terms: t, out: outbox{socket: socket, checksum: t.checksum}, streams: map[uint32]*Stream{}}
}

// Serve reads messages until the connection ends, and returns why it did, once every handler has
// returned. Each stream that the peer opens goes to handle, in a goroutine of its own, and is
// closed afterwards. A handler that returns without calling [Stream.Accept] refuses it.
func (c *Conn) Serve(handle func(service string, s *Stream)) error {
	var handlers sync.WaitGroup
	defer handlers.Wait()
	defer c.out.flusher.Wait()
	defer c.Close()
	r := bufio.NewReader(c.out.socket)
	// A message's data is on loan, so that an idle connection holds no buffer.
	var loan *bytes.Buffer
	room := func(size int) []byte {
		loan = borrow()
		loan.Grow(size)
		return loan.AvailableBuffer()[:size]
	}
	for {
		m, err := readMessage(r, c.maxPayload, c.checksum, room)
		if err != nil {
			return err
		}
		switch m.Command {
		case OPEN:
			if s := c.offer(m); s != nil {
				service := strings.TrimSuffix(string(m.Data), "\x00")
				handlers.Go(func() {
					defer s.Close()
					handle(service, s)
				})
			}
		case OKAY, WRTE, CLSE:
			if err := c.deliver(m); err != nil {
				return err
			}
		default:
			return fmt.Errorf("%w: command %#x after the handshake", ErrProtocol, uint32(m.Command))
		}
		giveBack(&loan)
	}
}

// offer makes the stream that an OPEN asks for, or refuses it.
func (c *Conn) offer(m Message) *Stream {
	if m.Arg0 == 0 || (m.Arg1 != 0) != c.windowed {
		c.out.send(Message{Command: CLSE, Arg1: m.Arg0})
		return nil
	}
	return c.newStream(offered, m.Arg0, max(int64(m.Arg1), 1))
}

func (c *Conn) deliver(m Message) error {
	c.mu.Lock()
	s := c.streams[m.Arg1]
	c.mu.Unlock()
	if s != nil {
		return s.receive(m)
	}
	if m.Command == OKAY {
		// The peer accepted a stream that we gave up on, and must not keep it.
		c.out.send(Message{Command: CLSE, Arg0: m.Arg1, Arg1: m.Arg0})
	}
	return nil
}

// newStream returns nil if the connection has ended.
func (c *Conn) newStream(state streamState, remote uint32, credit int64) *Stream {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended.Load() {
		return nil
	}
	c.lastID++
	s := &Stream{conn: c, local: c.lastID, remote: remote, state: state, credit: credit}
	s.changed.L = &s.mu
	s.ctx, s.cancel = context.WithCancel(context.Background())
	c.streams[s.local] = s
	return s
}

func (c *Conn) forget(s *Stream) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.streams, s.local)
}

// Open asks the peer for a service. Unless the error is [ErrRefused], the peer may have started it.
func (c *Conn) Open(ctx context.Context, service string) (*Stream, error) {
	if len(service) >= c.maxPayload {
		return nil, fmt.Errorf("%w: a service name of %d bytes", ErrRefused, len(service))
	}
	s := c.newStream(opening, 0, 0)
	if s == nil {
		return nil, ErrDisconnected
	}
	m := Message{Command: OPEN, Arg0: s.local, Data: append([]byte(service), 0)}
	if c.windowed {
		m.Arg1 = window
	}
	c.out.send(m)
	stop := context.AfterFunc(ctx, s.Abort)
	err := s.awaitAnswer()
	if !stop() {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// LimitWrites sends at most size bytes of a stream in each message. Zero lifts the limit.
func (c *Conn) LimitWrites(size int) { c.sendLimit.Store(int64(size)) }

func (c *Conn) writeSize() int {
	if limit := int(c.sendLimit.Load()); limit > 0 {
		return min(limit, c.maxPayload)
	}
	return min(window, c.maxPayload)
}

// Ended reports whether the connection is known to be over.
func (c *Conn) Ended() bool { return c.ended.Load() }

// Shutdown ends the connection after the messages that are already queued.
func (c *Conn) Shutdown() { c.out.close() }

// Close ends the connection and all its streams at once.
func (c *Conn) Close() error {
	c.mu.Lock()
	c.ended.Store(true)
	streams := c.streams
	c.streams = nil
	c.mu.Unlock()
	c.out.close()
	c.out.socket.Close()
	for _, s := range streams {
		s.mu.Lock()
		s.end(ErrDisconnected)
		s.mu.Unlock()
	}
	return nil
}
