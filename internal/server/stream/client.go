package stream

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/cartproof/cartproof/backend/api"
)

const (
	// Path is the stream's place on the control port.
	Path = "/v1/stream"
	// SeqHeader, in the reply to the handshake, is the seq that the first event follows.
	SeqHeader = "Cartproof-Seq"

	dialTimeout = 10 * time.Second
	firstRedial = 100 * time.Millisecond
	maxRedial   = 5 * time.Second
)

// Reader follows a server's stream.
type Reader struct {
	// URL is the control port's, such as http://127.0.0.1:8470.
	URL, Key string
	Query    Query
	// OnState, if set, is told nil at each connection, and why when one is lost.
	OnState func(error)
}

// Follow calls each for every event, with its JSON, until ctx ends or each fails.
// It resumes after a lost connection, but gives up if the first cannot be made or
// the server refuses one.
func (r Reader) Follow(ctx context.Context, each func(Event, []byte) error) error {
	if r.OnState == nil {
		r.OnState = func(error) {}
	}
	conn, err := r.dial(ctx)
	for err == nil {
		r.OnState(nil)
		var lost error
		if lost, err = r.read(ctx, conn, each); err == nil {
			r.OnState(lost)
			conn, err = r.redial(ctx)
		}
	}
	return err
}

func (r *Reader) redial(ctx context.Context) (*Conn, error) {
	for pause := firstRedial; ; pause = min(2*pause, maxRedial) {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		conn, err := r.dial(ctx)
		if refusal, refused := errors.AsType[*api.StatusError](err); err == nil || (refused && refusal.Status < http.StatusInternalServerError) {
			return conn, err
		}
	}
}

func (r *Reader) dial(ctx context.Context) (*Conn, error) {
	address := strings.Replace(strings.TrimRight(r.URL, "/"), "http", "ws", 1) + Path + "?" + r.Query.Values().Encode()
	dialer := websocket.Dialer{HandshakeTimeout: dialTimeout}
	conn, response, err := dialer.DialContext(ctx, address, http.Header{"Authorization": {"Bearer " + r.Key}})
	if response == nil {
		return nil, fmt.Errorf("no server answers at %s (%w); start 'cartproof serve', or set CARTPROOF_URL", r.URL, err)
	}
	defer response.Body.Close()
	if err != nil {
		var body api.ErrorBody
		_ = json.NewDecoder(response.Body).Decode(&body) // The status says enough when a proxy wrote the body.
		return nil, &api.StatusError{Status: response.StatusCode, ErrorDetail: body.Error}
	}
	if seq, err := strconv.ParseUint(response.Header.Get(SeqHeader), 10, 64); err == nil {
		r.Query.After = &seq
	}
	return KeepAlive(conn, PingEvery), nil
}

// read returns either why the connection was lost, or the error that ends it all.
func (r *Reader) read(ctx context.Context, conn *Conn, each func(Event, []byte) error) (lost, err error) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	for {
		message, lost := conn.Read()
		if lost != nil {
			return lost, ctx.Err()
		}
		var event Event
		if err := json.Unmarshal(message, &event); err != nil {
			return nil, fmt.Errorf("the stream sent something that is no event: %w", err)
		}
		r.Query.After = &event.Seq
		if err := each(event, message); err != nil {
			return nil, err
		}
	}
}
