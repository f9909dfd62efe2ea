package storeapp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim/app"
)

const (
	requestTimeout = 15 * time.Second
	firstBackOff   = 10 * time.Millisecond
	longestBackOff = time.Second
	maxReplyBytes  = 4 << 20
)

// storefront is the app's only way to the backend: HTTP through the phone's
// reverse tunnel.
type storefront struct {
	transport *http.Transport
	log       func(priority byte, tag, message string)
}

// reply keeps the screen as it came too, for the database.
type reply struct {
	wire.Reply
	screenJSON string
}

func newStorefront(sys app.System) *storefront {
	return &storefront{transport: &http.Transport{DialContext: sys.Dial, DisableCompression: true}, log: sys.Log}
}

func (s *storefront) close() { s.transport.CloseIdleConnections() }

// post tries until it has a reply. Its only error is that of ctx.
func (s *storefront) post(ctx context.Context, path, token string, body []byte) (reply, error) {
	for wait := firstBackOff; ; wait = min(2*wait, longestBackOff) {
		r, err := s.try(ctx, path, token, body)
		if err == nil {
			return r, nil
		}
		if ctx.Err() == nil {
			s.log('W', logTag, fmt.Sprintf("%s will be sent again: %v", path, err))
		}
		if err := pause(ctx, wait); err != nil {
			return reply{}, err
		}
	}
}

func (s *storefront) try(ctx context.Context, path, token string, body []byte) (reply, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	url := fmt.Sprintf("http://127.0.0.1:%d%s", wire.DevicePort, path)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Content-Type", "application/json")
	response, err := s.transport.RoundTrip(request)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	var content bytes.Buffer
	content.Grow(int(min(max(response.ContentLength, 0), maxReplyBytes)) + bytes.MinRead)
	if _, err := content.ReadFrom(io.LimitReader(response.Body, maxReplyBytes)); err != nil {
		return reply{}, err
	}
	if response.StatusCode != http.StatusOK {
		return reply{}, errors.New(response.Status)
	}
	return decodeReply(content.Bytes())
}

// decodeReply goes member by member, so that the screen, which is nearly all of
// a reply, is parsed once although both its text and its nodes are wanted.
func decodeReply(content []byte) (reply, error) {
	var r reply
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber()
	members := map[json.Token]any{"revision": &r.Revision, "refused": &r.Refused, "changes": &r.Changes, "screen": &r.Screen}
	if _, err := decoder.Token(); err != nil {
		return r, err
	}
	for decoder.More() {
		name, err := decoder.Token()
		if err != nil {
			return r, err
		}
		member, known := members[name]
		if !known {
			member = new(json.RawMessage)
		}
		start := decoder.InputOffset()
		if err := decoder.Decode(member); err != nil {
			return r, err
		}
		if name == "screen" {
			r.screenJSON = string(bytes.TrimLeft(content[start:decoder.InputOffset()], ": \t\r\n"))
		}
	}
	if _, err := decoder.Token(); err != nil {
		return r, err
	}
	if r.Screen.Root.Kind == "" {
		return r, errors.New("the reply has no screen")
	}
	return r, nil
}
