package adbd

import (
	"bytes"
	"io"
	"sync"
	"time"
)

const (
	// Output is held back no longer than gatherTime, and no more of it than gatherSize.
	gatherTime = 10 * time.Millisecond
	gatherSize = 128 << 10
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// gatherer joins a command's many small writes, each of which would be a message for
// the host to wake for and acknowledge. It holds nothing back from a host that the
// command is waiting for.
type gatherer struct {
	stream io.ReadWriter

	mu      sync.Mutex
	on      bool
	readers int
	held    *bytes.Buffer
	overdue *time.Timer
}

func (g *gatherer) start() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.on = true
}

func (g *gatherer) Read(p []byte) (int, error) {
	g.mu.Lock()
	g.readers++
	_ = g.release() // the read fails too if the host has left
	g.mu.Unlock()
	n, err := g.stream.Read(p)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.readers--
	return n, err
}

func (g *gatherer) Write(p []byte) (int, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.held == nil {
		if !g.on || g.readers > 0 {
			return g.stream.Write(p)
		}
		g.held, g.overdue = buffers.Get().(*bytes.Buffer), time.AfterFunc(gatherTime, g.flush)
	}
	if g.held.Write(p); g.held.Len() >= gatherSize {
		return len(p), g.release()
	}
	return len(p), nil
}

func (g *gatherer) flush() {
	g.mu.Lock()
	defer g.mu.Unlock()
	_ = g.release() // the command's context tells it that the host has left
}

// stop sends what is held, and holds back nothing more.
func (g *gatherer) stop() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.on = false
	_ = g.release() // nobody is left to tell of a failure
}

func (g *gatherer) release() error {
	if g.held == nil {
		return nil
	}
	g.overdue.Stop()
	_, err := g.stream.Write(g.held.Bytes())
	g.held.Reset()
	buffers.Put(g.held)
	g.held = nil
	return err
}
