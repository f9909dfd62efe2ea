package storeapp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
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

var contents = sync.Pool{New: func() any { return new(bytes.Buffer) }}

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
		if err := app.Sleep(ctx, wait); err != nil {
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
	content := contents.Get().(*bytes.Buffer)
	defer contents.Put(content) // What is decoded from it has its own bytes.
	content.Reset()
	if _, err := content.ReadFrom(io.LimitReader(response.Body, maxReplyBytes)); err != nil {
		return reply{}, err
	}
	if response.StatusCode != http.StatusOK {
		return reply{}, errors.New(response.Status)
	}
	return decodeReply(content.Bytes())
}
