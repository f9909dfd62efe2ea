package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/cartproof/cartproof/internal/server/dashboard"
)

const (
	headerTimeout  = 10 * time.Second
	keepAlive      = 6 * time.Minute
	maxHeaderBytes = 16 << 10
)

// listen takes a free loopback port when address is empty.
func listen(ctx context.Context, address string) (net.Listener, error) {
	address = cmp.Or(address, "127.0.0.1:0")
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s (%w); give --listen another HOST:PORT", address, cmp.Or(errors.Unwrap(err), err))
	}
	return listener, nil
}

// urlOf returns the URL at which clients on this machine reach a listener.
func urlOf(listener net.Listener) string {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String()
}

// newHTTPServer adds the dashboard to mux, and serves all of it behind the guard.
func newHTTPServer(key string, mux router, pages *dashboard.Dashboard) *http.Server {
	page := dashboard.NewPage()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { page.Write(w, http.StatusOK) })
	pages.Mount(mux.handleCall)
	return &http.Server{Handler: guard(key, page, mux), ReadHeaderTimeout: headerTimeout, IdleTimeout: keepAlive, MaxHeaderBytes: maxHeaderBytes}
}

// router is a mux that reads only JSON, and whose own errors have our shape.
type router struct{ *http.ServeMux }

func (m router) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if _, pattern := m.Handler(r); pattern == "" {
		w = noRoute{w}
	}
	r.Header.Set("Content-Type", "application/json") // Whatever "curl -d" calls the body.
	m.ServeMux.ServeHTTP(w, r)
}

// handleCall adds a call that is not in the OpenAPI document. Bytes are sent as they
// are, and any other value as JSON.
func (m router) handleCall(pattern string, call func(*http.Request) (any, error)) {
	m.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		body, err := call(r)
		switch file, isFile := body.([]byte); {
		case err != nil:
			problemOf(err).write(w)
		case isFile:
			w.Header().Set("Content-Type", http.DetectContentType(file))
			_, _ = w.Write(file) // A caller that has gone will ask again.
		default:
			writeJSON(w, http.StatusOK, body)
		}
	})
}

// noRoute replaces the mux's plain-text 404 and 405.
type noRoute struct{ http.ResponseWriter }

func (n noRoute) WriteHeader(status int) {
	refuse(status, CodeNotFound, "there is no such call; /openapi.json lists them").write(n.ResponseWriter)
}

func (noRoute) Write(text []byte) (int, error) { return len(text), nil }

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // A caller that has gone will ask again.
}
