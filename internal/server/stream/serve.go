package stream

import (
	"context"
	"encoding/json"
	"time"

	"github.com/gorilla/websocket"
)

// Serve sends a reader the events after a seq that match its query, until the
// reader goes, stalls past the socket's timeout, or has read all of a closed log.
func (l *Log) Serve(ctx context.Context, conn *Conn, after uint64, query Query) error {
	if !l.join() {
		return sayShuttingDown(conn)
	}
	defer l.readers.Done()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, conn.Close)
	go func() {
		defer cancel()
		// Readers have nothing to say, but their pongs and their close frame must be read.
		for _, err := conn.Read(); err == nil; _, err = conn.Read() { //nolint:staticcheck // The header does the work.
		}
	}()

	var p page
	var messages [][]byte
	for {
		p, messages = l.read(after, p.entries), messages[:0]
		if p.from != after {
			gap, _ := json.Marshal(gapEvent{Seq: p.from, Event: Event{Type: Gap, Time: time.Now().UTC(), After: &after}}) // It has no number that could fail.
			messages = append(messages, gap)
		}
		for _, e := range p.entries {
			if query.matches(e) {
				messages = append(messages, e.json)
			}
		}
		after = p.from + uint64(len(p.entries))
		if err := conn.Write(messages...); err != nil {
			return err
		}
		if p.ended {
			return sayShuttingDown(conn)
		}
		if p.grown != nil {
			select {
			case <-p.grown:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
}

func sayShuttingDown(conn *Conn) error {
	return conn.SendClose(websocket.CloseGoingAway, "the server is shutting down")
}

// gapEvent has a seq even when that is 0.
type gapEvent struct {
	Seq uint64 `json:"seq"`
	Event
}
