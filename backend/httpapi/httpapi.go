// Package httpapi serves the store over HTTP. Storefront is for front ends, each
// with the token of its own session. Private is for the bridge, with the key.
// They are separate handlers for separate listeners, and share no route.
package httpapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strconv"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/hint"
	"github.com/cartproof/cartproof/backend/ledger"
	"github.com/cartproof/cartproof/backend/tasks"
)

// The largest bodies, in bytes. An agent's answer fits in the private one.
const (
	MaxStorefrontBody = 8 << 10
	MaxPrivateBody    = 1 << 20
)

var (
	errUnauthorized = errors.New("unauthorized")
	errNotReady     = errors.New("not ready")
	errNoRoute      = errors.New("there is no such call")
)

// call is an endpoint. Its reply is sent as JSON.
type call func(*http.Request) (any, error)

// responder limits a request's body, and writes the reply or the error as JSON.
type responder struct {
	maxBody int64
	log     *slog.Logger
	// trusted callers may be told why the store failed.
	trusted bool
}

func (s responder) serve(endpoint call) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, s.maxBody)
		status := http.StatusOK
		body, err := s.attempt(endpoint, r)
		if err != nil {
			var detail api.ErrorDetail
			status, detail = s.explain(err)
			body, _ = json.Marshal(api.ErrorBody{Error: detail}) // Strings always encode.
		}
		header := w.Header()
		header.Set("Content-Type", "application/json")
		header.Set("Content-Length", strconv.Itoa(len(body)))
		header.Set("Cache-Control", "no-store")
		header.Set("X-Content-Type-Options", "nosniff")
		if status == http.StatusUnauthorized {
			header.Set("WWW-Authenticate", "Bearer")
		}
		w.WriteHeader(status)
		_, _ = w.Write(body) // A caller that has gone will ask again.
	})
}

// attempt turns a panic, such as a verifier's, into an error: a fault, never a verdict.
func (s responder) attempt(endpoint call, r *http.Request) (body []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			s.log.Error("the store panicked", "call", r.Pattern, "stack", string(debug.Stack()))
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	reply, err := endpoint(r)
	if err != nil {
		return nil, err
	}
	if encoded, ok := reply.(json.RawMessage); ok {
		return encoded, nil
	}
	return json.Marshal(reply)
}

func (s responder) explain(err error) (int, api.ErrorDetail) {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		message := fmt.Sprintf("the body is larger than %d bytes", tooLarge.Limit)
		return http.StatusRequestEntityTooLarge, api.ErrorDetail{Code: "too_large", Message: message}
	}
	for _, known := range []struct {
		cause  error
		status int
		code   string
		fault  bool
	}{
		{errUnauthorized, http.StatusUnauthorized, "unauthorized", false},
		{errNoRoute, http.StatusNotFound, "not_found", false},
		{errNotReady, http.StatusInsufficientStorage, "disk_full", false},
		{tasks.ErrUnknownTask, http.StatusNotFound, "unknown_task", false},
		{tasks.ErrBadSelection, http.StatusBadRequest, "bad_selection", false},
		{hint.ErrEvaluation, http.StatusUnprocessableEntity, api.CodeHintRefused, false},
		{expert.ErrOtherScreen, http.StatusConflict, "conflict", false},
		{ledger.ErrInvalid, http.StatusBadRequest, "bad_request", false},
		{ledger.ErrConflict, http.StatusConflict, "conflict", false},
		{ledger.ErrUnknownSession, http.StatusNotFound, "unknown_session", true},
		{ledger.ErrEnded, http.StatusGone, "session_ended", true},
	} {
		if errors.Is(err, known.cause) {
			return known.status, api.ErrorDetail{Code: known.code, Message: err.Error(), Fault: known.fault}
		}
	}
	s.log.Error("the store failed", "error", err)
	detail := api.ErrorDetail{Code: "internal", Message: "the store failed; its log says why", Fault: true}
	if s.trusted {
		detail.Message = err.Error()
	}
	return http.StatusInternalServerError, detail
}

func noRoute(*http.Request) (any, error) { return nil, errNoRoute }

// withBody decodes an endpoint's body. It refuses unknown fields: a misspelt "text" must not pass for no answer.
func withBody[Body any](endpoint func(*http.Request, Body) (any, error)) call {
	return func(r *http.Request) (any, error) {
		var body Body
		decoder := json.NewDecoder(r.Body)
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&body); err != nil {
			return nil, fmt.Errorf("%w: reading the body as a JSON object: %w", ledger.ErrInvalid, err)
		}
		if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("%w: the body goes on after its JSON object", ledger.ErrInvalid)
		}
		return endpoint(r, body)
	}
}
