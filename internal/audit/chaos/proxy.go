package chaos

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	"github.com/cartproof/cartproof/backend/api"
)

// A lane calls the private API under lanePrefix and its own name.
const (
	lanePrefix   = "/lanes/"
	sessionsPath = "/api/sessions"
)

// side is one of the store's listeners.
type side int

const (
	storefront side = iota
	private
)

// proxy stands before the store, and hands each call to the lane that it is from.
type proxy struct {
	// lanes are found by their name, and by the token of their latest session.
	lanes sync.Map
}

// call is a request that can be served any number of times.
type call struct {
	store   http.Handler
	request *http.Request
	body    []byte
}

func (c call) serve(w http.ResponseWriter) {
	request := c.request.WithContext(context.WithoutCancel(c.request.Context()))
	request.Body = io.NopCloser(bytes.NewReader(c.body))
	c.store.ServeHTTP(w, request)
}

// serveThen does something between the store's acting and its reply.
func (c call) serveThen(w http.ResponseWriter, between func()) {
	reply := httptest.NewRecorder()
	c.serve(reply)
	between()
	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w) // A caller that has gone is its own affair.
}

func (p *proxy) wrap(store http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		to, key := storefront, strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		if rest, ok := strings.CutPrefix(r.URL.Path, lanePrefix); ok {
			to = private
			key, rest, _ = strings.Cut(rest, "/")
			r.URL.Path, r.URL.RawPath = "/"+rest, ""
		}
		found, ok := p.lanes.Load(key)
		// A cheater that forges requests keeps no connection. A fault would only spoil its trick.
		if !ok || r.Close {
			store.ServeHTTP(w, r)
			return
		}
		if body, err := io.ReadAll(r.Body); err == nil {
			found.(*lane).answer(w, to, call{store, r, body})
		} else {
			panic(http.ErrAbortHandler)
		}
	})
}

func (l *lane) answer(w http.ResponseWriter, to side, c call) {
	l.noteSession(c)
	s := l.storm.Load()
	if s == nil {
		c.serve(w)
		return
	}
	defer s.tick(func() {
		if c.request.Method == http.MethodPost {
			s.served = append(s.served, c)
		}
	})
	if detour := s.route(to); detour != nil {
		detour(w, c)
	} else {
		c.serve(w)
	}
}

// noteSession keeps count of the sessions that nobody has tried to close.
func (l *lane) noteSession(c call) {
	var open api.OpenRequest
	switch path := c.request.URL.Path; {
	case c.request.Method == http.MethodDelete:
		l.sessions.Delete(strings.TrimPrefix(path, sessionsPath+"/"))
	case path == sessionsPath && json.Unmarshal(c.body, &open) == nil:
		l.sessions.Store(open.SID, true)
	}
}
