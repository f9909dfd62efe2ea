package stream

import (
	"bufio"
	"cmp"
	"context"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

const (
	// PingEvery is the default interval. A peer is dead after missedPings with no sign of life.
	PingEvery   = 20 * time.Second
	missedPings = 3
	// MaxMessage is the longest message that is read.
	MaxMessage = 1 << 20
	// Protocol is agreed with a browser, which must offer it beside its key.
	Protocol = "cartproof"

	batchBytes = 64 << 10
)

// Conn is a websocket that pings its peer, or a half-open connection would hold its
// lease for ever. It may have one reader and one writer at a time. Pongs are seen only while
// Read is being called.
type Conn struct {
	ws        *websocket.Conn
	batch     *batchConn
	timeout   time.Duration
	stopPings context.CancelFunc
}

// Accept upgrades a request, or has refuse answer it. A browser's page must come
// from the same host.
func Accept(w http.ResponseWriter, r *http.Request, header http.Header, pingEvery time.Duration, refuse func(status int, reason error)) (*Conn, error) {
	upgrader := websocket.Upgrader{
		Subprotocols: []string{Protocol}, HandshakeTimeout: pingEvery,
		Error: func(_ http.ResponseWriter, _ *http.Request, status int, reason error) { refuse(status, reason) },
	}
	hijacker := &batchHijacker{ResponseWriter: w}
	ws, err := upgrader.Upgrade(hijacker, r, header)
	if err != nil {
		return nil, err
	}
	conn := KeepAlive(ws, pingEvery)
	conn.batch = hijacker.conn
	return conn, nil
}

// KeepAlive pings an open websocket until Close.
func KeepAlive(ws *websocket.Conn, pingEvery time.Duration) *Conn {
	open, stopPings := context.WithCancel(context.Background())
	c := &Conn{ws: ws, timeout: missedPings * pingEvery, stopPings: stopPings}
	ws.SetReadLimit(MaxMessage)
	ws.SetPongHandler(func(string) error { return ws.SetReadDeadline(time.Now().Add(c.timeout)) })
	go func() {
		ticks := time.Tick(pingEvery)
		for {
			select {
			case <-ticks:
				_ = ws.WriteControl(websocket.PingMessage, nil, time.Now().Add(c.timeout)) // No pong will come, and Read fails.
			case <-open.Done():
				return
			}
		}
	}()
	return c
}

// Read returns the next message.
func (c *Conn) Read() ([]byte, error) {
	if err := c.ws.SetReadDeadline(time.Now().Add(c.timeout)); err != nil {
		return nil, err
	}
	_, message, err := c.ws.ReadMessage()
	return message, err
}

// Write sends text messages, in as few system calls as it can.
func (c *Conn) Write(messages ...[]byte) (err error) {
	if len(messages) > 1 && c.batch != nil {
		c.batch.hold()
		defer func() { err = cmp.Or(err, c.batch.flush()) }()
	}
	for _, message := range messages {
		if err := c.ws.SetWriteDeadline(time.Now().Add(c.timeout)); err != nil {
			return err
		}
		if err := c.ws.WriteMessage(websocket.TextMessage, message); err != nil {
			return err
		}
	}
	return nil
}

// SendClose tells the peer why the connection is about to close.
func (c *Conn) SendClose(code int, reason string) error {
	return c.ws.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, reason), time.Now().Add(c.timeout))
}

// Close ends the connection at once. It may be called again, from any goroutine.
func (c *Conn) Close() {
	c.stopPings()
	_ = c.ws.Close() // Nothing is left to lose.
}

type batchHijacker struct {
	http.ResponseWriter
	conn *batchConn
}

func (h *batchHijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(h.ResponseWriter).Hijack()
	h.conn = &batchConn{Conn: conn}
	return h.conn, buffers, err
}

// batchConn can hold writes back, so that a reader that has fallen behind catches
// up at a fraction of the cost.
type batchConn struct {
	net.Conn
	mu      sync.Mutex
	held    *bufio.Writer
	holding bool
}

func (c *batchConn) Write(data []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.holding {
		return c.held.Write(data)
	}
	return c.Conn.Write(data)
}

func (c *batchConn) hold() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.held == nil {
		c.held = bufio.NewWriterSize(c.Conn, batchBytes)
	}
	c.holding = true
}

func (c *batchConn) flush() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.holding = false
	return c.held.Flush()
}
