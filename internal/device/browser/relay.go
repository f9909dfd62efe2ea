package browser

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/cartproof/cartproof/internal/device/browser/cdp"
	"github.com/cartproof/cartproof/internal/rollout/fault"
)

// origin is where a page believes the store to be. The name can never resolve.
const origin = "https://store.invalid"

// maxReply is far above any screen.
const maxReply = 8 << 20

// relay answers a page's requests from the storefront, and refuses all others. So
// a remote browser needs no route to the store, and no browser learns the token.
type relay struct {
	client            *http.Client
	storefront, token string
}

type request struct {
	URL, Method     string
	PostDataEntries []struct{ Bytes []byte }
}

type header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// answer lets a paused request go on. The page would try a failed call again, as a
// person wants; here the first failure voids the episode.
func (p *page) answer(event json.RawMessage) (err error) {
	defer fault.Recover(&err)
	var paused struct {
		RequestID string
		Request   request
	}
	_ = json.Unmarshal(event, &paused) // What cannot be read is not for the store.
	method, reply := "Fetch.failRequest", cdp.Params{"errorReason": "BlockedByClient"}
	if path, ours := strings.CutPrefix(paused.Request.URL, origin+"/"); ours {
		method = "Fetch.fulfillRequest"
		if reply, err = p.relay.fetch(p.life, "/"+path, paused.Request); err != nil {
			return err
		}
	}
	reply["requestId"] = paused.RequestID
	_ = p.call(p.life, method, reply, nil) // The page may have given the request up.
	return nil
}

func (r relay) fetch(ctx context.Context, path string, asked request) (cdp.Params, error) {
	var body []byte
	for _, entry := range asked.PostDataEntries {
		body = append(body, entry.Bytes...)
	}
	request, err := http.NewRequestWithContext(ctx, asked.Method, r.storefront+path, bytes.NewReader(body))
	if err != nil {
		return nil, fault.New(fault.BackendFailed, "%w", err)
	}
	request.Header.Set("Authorization", "Bearer "+r.token)
	// The store applies each call once, so one that met a stale connection may be sent again.
	request.Header["Idempotency-Key"] = nil
	response, err := r.client.Do(request)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, maxReply))
	}
	if err != nil {
		return nil, fault.New(fault.BackendFailed, "the storefront did not answer: %w", err)
	}
	if response.StatusCode != http.StatusOK {
		return nil, fault.New(fault.BackendFailed, "the storefront answered %d to %s: %.200q", response.StatusCode, request.URL.Path, body)
	}
	var headers []header
	for name := range response.Header {
		headers = append(headers, header{name, response.Header.Get(name)})
	}
	return cdp.Params{"responseCode": response.StatusCode, "responseHeaders": headers, "body": body}, nil
}
