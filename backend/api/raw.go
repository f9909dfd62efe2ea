package api

import (
	"context"
	"encoding/json"
)

// Raw makes any call and returns its reply as it came, for checking a backend.
func (c *Client) Raw(ctx context.Context, method, path string, body any) (json.RawMessage, error) {
	return c.exchange(ctx, method, path, body)
}

// WithKey returns a client for the same backend that sends another key.
func (c *Client) WithKey(key string) *Client {
	return &Client{base: c.base, auth: "Bearer " + key, http: c.http, local: c.local}
}
