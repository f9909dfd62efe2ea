// Package modeltest serves OpenAI's chat completions API on loopback, with the
// replies and errors that a test chooses.
package modeltest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"
)

// Request is one call that the server accepted.
type Request struct {
	Model    string `json:"model"`
	Messages []struct {
		Role    string `json:"role"`
		Content any    `json:"content"`
	} `json:"messages"`

	// Number counts from 0.
	Number int         `json:"-"`
	At     time.Time   `json:"-"`
	Header http.Header `json:"-"`
	Body   string      `json:"-"`
	// From is the client's address, which tells its connections apart.
	From string `json:"-"`
}

// Server remembers its requests.
type Server struct {
	// URL is the base URL, which ends in /v1.
	URL      string
	mu       sync.Mutex
	requests []Request
}

// Start serves until the test ends. As the real API does, it refuses another path, and a
// body without a model or messages; reply chooses what every other request gets.
func Start(t testing.TB, reply func(Request) http.HandlerFunc) *Server {
	s := &Server{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		request := Request{At: time.Now(), Header: r.Header, Body: string(body), From: r.RemoteAddr}
		switch {
		case r.Method != http.MethodPost || r.URL.Path != "/v1/chat/completions":
			Fail(http.StatusNotFound, "unknown_url", "Unknown request URL: "+r.URL.String())(w, r)
		case err != nil || r.Header.Get("Content-Type") != "application/json" || json.Unmarshal(body, &request) != nil || request.Model == "" || len(request.Messages) == 0:
			Fail(http.StatusBadRequest, "invalid_request_error", "The body needs a model and messages.")(w, r)
		default:
			s.mu.Lock()
			request.Number = len(s.requests)
			s.requests = append(s.requests, request)
			s.mu.Unlock()
			reply(request)(w, r)
		}
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// InTurn sends each reply once, and then the last one for ever.
func InTurn(replies ...http.HandlerFunc) func(Request) http.HandlerFunc {
	return func(r Request) http.HandlerFunc { return replies[min(r.Number, len(replies)-1)] }
}

// Requests returns those so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Say replies with plain content.
func Say(content string) http.HandlerFunc {
	return Complete(map[string]any{"role": "assistant", "content": content, "refusal": nil}, "stop")
}

// Complete replies with one choice, for 100 prompt tokens and 10 of completion.
func Complete(message any, finishReason string) http.HandlerFunc {
	return send(http.StatusOK, map[string]any{
		"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "test",
		"choices": []any{map[string]any{"index": 0, "message": message, "logprobs": nil, "finish_reason": finishReason}},
		"usage":   map[string]int{"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
	})
}

// Fail replies with an error. Headers are names and values in turn.
func Fail(status int, code, message string, headers ...string) http.HandlerFunc {
	return send(status, map[string]any{"error": map[string]any{"message": message, "type": code, "param": nil, "code": code}}, headers...)
}

func send(status int, body any, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body) // The client may have gone.
	}
}
