package transport

import (
	"encoding/binary"
	"fmt"
	"io"
)

// window is how many bytes a stream takes in before its reader must catch up, and how many it
// holds back before its writer must wait.
const window = 256 << 10

// receive handles a message for s. It never blocks: one slow stream must not stall the others.
func (s *Stream) receive(m Message) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.changed.Broadcast()
	if s.state == opening {
		switch m.Command {
		case OKAY:
			s.remote, s.state = m.Arg0, open
		case CLSE:
			s.end(ErrRefused)
		}
	}
	// Old daemons close a stream without naming their end of it.
	if s.state == ended || s.state == opening || (m.Arg0 != s.remote && (m.Command != CLSE || m.Arg0 != 0)) {
		return nil
	}
	switch m.Command {
	case OKAY:
		return s.earn(m.Data)
	case WRTE:
		return s.take(m.Data)
	default:
		s.send(CLSE, nil)
		s.end(io.EOF)
		return nil
	}
}

// earn adds the credit of an OKAY, and spends it on what was held back.
func (s *Stream) earn(ack []byte) error {
	switch {
	case !s.conn.windowed:
		s.credit = 1
	case len(ack) == 4:
		s.credit += int64(int32(binary.LittleEndian.Uint32(ack)))
	default:
		return fmt.Errorf("%w: an acknowledgement of %d bytes", ErrProtocol, len(ack))
	}
	if s.held != nil {
		if s.held.Next(s.spend(s.held.Bytes())); s.held.Len() == 0 {
			giveBack(&s.held)
		}
	}
	if s.held == nil && s.closed {
		s.hangUp()
	}
	return nil
}

// hold keeps as much of data as there is room for, and returns how much that was.
func (s *Stream) hold(data []byte) int {
	if len(data) == 0 {
		return 0
	}
	if s.held == nil {
		s.held = borrow()
	}
	n, _ := s.held.Write(data[:min(window-s.held.Len(), len(data))])
	return n
}

// spend sends as much of data as the credit allows, and returns how much that was.
func (s *Stream) spend(data []byte) (sent int) {
	for s.credit > 0 && sent < len(data) {
		n := min(len(data)-sent, s.conn.writeSize())
		s.send(WRTE, data[sent:sent+n])
		s.credit -= int64(n)
		sent += n
	}
	return sent
}

func (s *Stream) take(data []byte) error {
	if s.unread > window+2*s.conn.maxPayload {
		return fmt.Errorf("%w: the peer ignores flow control", ErrProtocol)
	}
	s.owesAck = true
	if s.closed {
		s.consumed += len(data)
	} else if len(data) > 0 {
		if s.inbox == nil {
			s.inbox = borrow()
		}
		s.inbox.Write(data)
		s.unread += len(data)
	}
	s.acknowledge()
	return nil
}

// acknowledge returns the peer credit if there is room. A window is refilled by halves, so small
// exchanges need no acknowledgements at all.
func (s *Stream) acknowledge() {
	switch {
	case s.state != open:
	case s.conn.windowed && s.consumed >= window/2:
		s.grant(s.consumed)
		s.consumed = 0
	case !s.conn.windowed && s.owesAck && s.unread < window:
		s.send(OKAY, nil)
		s.owesAck, s.consumed = false, 0
	}
}

func (s *Stream) grant(bytes int) {
	s.send(OKAY, binary.LittleEndian.AppendUint32(nil, uint32(bytes)))
}

func (s *Stream) send(command Command, data []byte) {
	s.conn.out.send(Message{Command: command, Arg0: s.local, Arg1: s.remote, Data: data})
}

// hangUp tells the peer that the stream is over.
func (s *Stream) hangUp() {
	switch s.state {
	case offered:
		s.conn.out.send(Message{Command: CLSE, Arg1: s.remote})
	case open:
		s.send(CLSE, nil)
	}
	s.end(io.ErrClosedPipe)
}

func (s *Stream) end(why error) {
	if s.state == ended {
		return
	}
	s.state, s.why = ended, why
	giveBack(&s.held)
	s.conn.forget(s)
	s.cancel()
	s.changed.Broadcast()
}
