package transport

import (
	"bytes"
	"net"
	"sync"
)

// outbox queues messages for a socket. Sending never blocks, so a frozen peer cannot hold up a
// cancellation, and messages sent close together share a system call. The streams' flow control
// bounds the queue. While idle it holds no buffer and no goroutine.
type outbox struct {
	socket   net.Conn
	checksum bool

	mu       sync.Mutex
	queue    *bytes.Buffer
	flushing bool
	closing  bool
	flusher  sync.WaitGroup
}

func (o *outbox) send(m Message) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closing {
		return
	}
	if o.queue == nil {
		o.queue = borrow()
	}
	o.queue.Grow(headerSize + len(m.Data))
	o.queue.Write(m.Append(o.queue.AvailableBuffer(), o.checksum))
	if !o.flushing {
		o.flushing = true
		o.flusher.Go(o.flush)
	}
}

func (o *outbox) flush() {
	for {
		o.mu.Lock()
		queue, closing := o.queue, o.closing
		o.queue, o.flushing = nil, queue != nil
		o.mu.Unlock()
		if queue == nil {
			if closing {
				o.socket.Close()
			}
			return
		}
		if _, err := o.socket.Write(queue.Bytes()); err != nil {
			o.socket.Close()
		}
		giveBack(&queue)
	}
}

// close takes no more messages, and closes the socket once those in the queue are written.
func (o *outbox) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closing = true
	if !o.flushing {
		o.socket.Close()
	}
}
