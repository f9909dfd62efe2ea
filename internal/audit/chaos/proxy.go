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

// A testPhone calls the private API under phonePrefix and its own name.
const (
	phonePrefix  = "/lanes/"
	sessionsPath = "/api/sessions"
)

// side is one of the store's listeners.
type side int

const (
	storefront side = iota
	private
)

// proxy is in front of the store, and hands each call to the testPhone that it is from.
type proxy struct {
	// testPhones are found by their name, and by the token of their latest session.
	testPhones sync.Map
	// forgersHangUp is whether only a cheater's requests keep no connection.
	forgersHangUp bool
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
	_, _ = reply.Body.WriteTo(w) // The caller may have gone.
}

func (p *proxy) wrap(store http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		to, key := storefront, strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		if rest, ok := strings.CutPrefix(r.URL.Path, phonePrefix); ok {
			to = private
			key, rest, _ = strings.Cut(rest, "/")
			r.URL.Path, r.URL.RawPath = "/"+rest, ""
		}
		found, ok := p.testPhones.Load(key)
		// A cheater that forges requests keeps no connection. A failure would only spoil its cheat.
		if !ok || (r.Close && p.forgersHangUp) {
			store.ServeHTTP(w, r)
			return
		}
		if body, err := io.ReadAll(r.Body); err == nil {
			found.(*testPhone).answer(w, to, call{store, r, body})
		} else {
			panic(http.ErrAbortHandler)
		}
	})
}

func (tp *testPhone) answer(w http.ResponseWriter, to side, c call) {
	tp.noteSession(c)
	in := tp.injector.Load()
	if in == nil {
		c.serve(w)
		return
	}
	defer in.tick(func() {
		if c.request.Method == http.MethodPost {
			in.served = append(in.served, c)
		}
	})
	if interceptor := in.route(to); interceptor != nil {
		interceptor(w, c)
	} else {
		c.serve(w)
	}
}

// noteSession keeps count of the sessions that nobody has tried to close.
func (tp *testPhone) noteSession(c call) {
	var open api.OpenRequest
	switch path := c.request.URL.Path; {
	case c.request.Method == http.MethodDelete:
		tp.sessions.Delete(strings.TrimPrefix(path, sessionsPath+"/"))
	case path == sessionsPath && json.Unmarshal(c.body, &open) == nil:
		tp.sessions.Store(open.SID, true)
	}
}
