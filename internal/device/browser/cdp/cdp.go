// Package cdp is a thin client of the Chrome DevTools Protocol: calls, and the
// events of flat sessions, over a pipe or a websocket.
package cdp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/cartproof/cartproof/internal/rollout/fault"
)

// ErrGone is in the error of every call once the connection has ended.
var ErrGone = errors.New("the browser is gone")

// Params are a call's parameters.
type Params map[string]any

// Listener takes a session's events, in order. It must not block, nor make calls.
type Listener func(method string, params json.RawMessage)

// transport carries whole messages. Close ends a read or write that is under way.
type transport interface {
	read() ([]byte, error)
	write(message []byte) error
	Close() error
}

type message struct {
	ID      int64           `json:"id"`
	Session string          `json:"sessionId"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
	Result  json.RawMessage `json:"result"`
	Error   *struct {
		Message string `json:"message"`
	} `json:"error"`
}

// Conn is one connection to a browser. It is safe for concurrent use.
type Conn struct {
	transport transport
	outgoing  chan []byte
	life      context.Context
	end       context.CancelCauseFunc
	working   sync.WaitGroup

	mu        sync.Mutex
	lastID    int64
	awaited   map[int64]chan message
	listeners map[string]Listener
}

func newConn(t transport) *Conn {
	c := &Conn{transport: t, outgoing: make(chan []byte), awaited: map[int64]chan message{}, listeners: map[string]Listener{}}
	c.life, c.end = context.WithCancelCause(context.Background())
	for _, loop := range []func() error{c.receive, c.send} {
		c.working.Go(func() { c.end(fmt.Errorf("%w: %w", ErrGone, loop())) })
	}
	return c
}

// Err is nil until the connection ends.
func (c *Conn) Err() error { return context.Cause(c.life) }

// Close ends the connection and every call on it.
func (c *Conn) Close() {
	c.end(ErrGone)
	_ = c.transport.Close() // It may have broken already.
	c.working.Wait()
}

// Listen sets a session's listener or, with nil, removes it.
func (c *Conn) Listen(session string, listener Listener) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.listeners[session] = listener; listener == nil {
		delete(c.listeners, session)
	}
}

// Call sends a command once, to a session or with "" to the browser, and decodes
// its reply into result, unless that is nil.
func (c *Conn) Call(ctx context.Context, session, method string, params Params, result any) error {
	replies := make(chan message, 1)
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.awaited[id] = replies
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.awaited, id)
	}()

	command, err := json.Marshal(struct {
		ID      int64  `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  Params `json:"params,omitempty"`
	}{id, session, method, params})
	if err != nil {
		return err
	}
	for outgoing := c.outgoing; ; {
		select {
		case outgoing <- command:
			outgoing = nil
		case reply := <-replies:
			return reply.decode(method, result)
		case <-c.life.Done():
			return c.Err()
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (m message) decode(method string, result any) error {
	if m.Error != nil {
		return fmt.Errorf("the browser refused %s: %.200q", method, m.Error.Message)
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(m.Result, result)
}

// send writes for the callers, so that a browser that reads nothing holds none
// of them past its deadline.
func (c *Conn) send() error {
	for {
		select {
		case command := <-c.outgoing:
			if err := c.transport.write(command); err != nil {
				return err
			}
		case <-c.life.Done():
			return c.Err()
		}
	}
}

func (c *Conn) receive() (err error) {
	defer fault.Recover(&err) // Listeners run on this goroutine.
	for {
		data, err := c.transport.read()
		if err != nil {
			return err
		}
		var m message
		if err := json.Unmarshal(data, &m); err != nil {
			return err
		}
		c.mu.Lock()
		replies, listener := c.awaited[m.ID], c.listeners[m.Session]
		delete(c.awaited, m.ID)
		c.mu.Unlock()
		if replies != nil {
			replies <- m
		} else if m.Method != "" && listener != nil {
			listener(m.Method, m.Params)
		}
	}
}
