// Package servertest starts a server for one test, and calls it as a trainer would.
package servertest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/server"
)

const (
	// Key is the key of a server that Start made, unless its options had one.
	Key = "test-key"
	// Patience bounds a call, or a wait for something that must happen.
	Patience = time.Minute
)

// Object is a JSON body.
type Object = map[string]any

// Server is a running server with a client.
type Server struct {
	*server.Server
	Client
	Out string
	// Stop shuts the server down with no time to drain. It may be called again.
	Stop func()
}

// Start starts a server that stops with the test. Unless the options name
// devices or browsers, it has at least one simulated phone.
func Start(t testing.TB, options server.Options) *Server {
	t.Helper()
	options.Key, options.Log = cmp.Or(options.Key, Key), cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	options.Env.Out = cmp.Or(options.Env.Out, t.TempDir())
	if len(options.Env.Devices) == 0 && options.Env.Browsers == 0 {
		options.Env.Sim = max(options.Env.Sim, 1)
	}
	s, err := server.Start(t.Context(), options)
	require.NoError(t, err)
	stop := sync.OnceFunc(func() {
		now, cancel := context.WithCancel(context.Background())
		cancel()
		assert.NoError(t, s.Shutdown(now))
	})
	t.Cleanup(stop)
	return &Server{Server: s, Client: NewClient(t, s.URL(), options.Key), Out: options.Env.Out, Stop: stop}
}

// Client calls a control port, and fails the test if it does not answer.
type Client struct {
	t         testing.TB
	Base, Key string
	http      *http.Client
}

// NewClient makes a client whose connections end with the test.
func NewClient(t testing.TB, base, key string) Client {
	client := &http.Client{Timeout: Patience, Transport: &http.Transport{MaxIdleConnsPerHost: 1024}}
	t.Cleanup(client.CloseIdleConnections)
	return Client{t: t, Base: base, Key: key, http: client}
}

// Response is a whole reply.
type Response struct {
	t      testing.TB
	Status int
	Header http.Header
	Body   []byte
}

// Call sends a body as JSON, or as it is if it is a string.
func (c Client) Call(method, path string, body any) Response {
	c.t.Helper()
	text, isText := body.(string)
	data := []byte(text)
	var err error
	if !isText && body != nil {
		data, err = json.Marshal(body)
		require.NoError(c.t, err)
	}
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.Base+path, bytes.NewReader(data))
	require.NoError(c.t, err)
	request.Header.Set("Authorization", "Bearer "+c.Key)
	response, err := c.http.Do(request)
	require.NoError(c.t, err)
	defer response.Body.Close()
	data, err = io.ReadAll(response.Body)
	require.NoError(c.t, err)
	return Response{t: c.t, Status: response.StatusCode, Header: response.Header, Body: data}
}

// Decode reads a reply that must be a 200.
func Decode[T any](r Response) (value T) {
	r.t.Helper()
	require.Equal(r.t, http.StatusOK, r.Status, "%.500s", r.Body)
	require.NoError(r.t, json.Unmarshal(r.Body, &value))
	return value
}

// Refused reads a reply that must be an error with that status and code.
func (r Response) Refused(status int, code string) api.ErrorDetail {
	r.t.Helper()
	var body api.ErrorBody
	require.Equal(r.t, status, r.Status, "%.500s", r.Body)
	require.NoError(r.t, json.Unmarshal(r.Body, &body))
	assert.Equal(r.t, code, body.Error.Code, body.Error.Message)
	return body.Error
}

// Reset starts an episode.
func (c Client) Reset(request Object) server.Started {
	c.t.Helper()
	return Decode[server.Started](c.Call(http.MethodPost, "/v1/episodes", request))
}

// TryStep sends an action, given as JSON, without its turn.
func (c Client) TryStep(id, action string) Response {
	c.t.Helper()
	return c.Call(http.MethodPost, "/v1/episodes/"+id+"/steps", Object{"action": json.RawMessage(action)})
}

// Step is a TryStep that must succeed.
func (c Client) Step(id, action string) rollout.Reply {
	c.t.Helper()
	return Decode[rollout.Reply](c.TryStep(id, action))
}

// Status describes an episode.
func (c Client) Status(id string) server.EpisodeStatus {
	c.t.Helper()
	return Decode[server.EpisodeStatus](c.Call(http.MethodGet, "/v1/episodes/"+id, nil))
}

// Eventually waits for a condition.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	require.Eventually(t, holds, Patience, 2*time.Millisecond, what)
}
