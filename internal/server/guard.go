package server

import (
	"encoding/base64"
	"net/http"
	"strings"

	"github.com/gorilla/websocket"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/env/authkey"
)

// keyProtocol starts the websocket subprotocol in which a browser, which can send
// no header, offers the key in URL-safe base64.
const keyProtocol = "key."

// isOpen reports whether a path is served without the key.
func isOpen(path string) bool { return path == "/health" || path == "/ready" || path == "/metrics" }

// Guard asks for the key on every path but the open ones, on loopback too: an
// emulator can reach its host's.
func Guard(key string, mux *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if !isOpen(r.URL.Path) && !api.IsKey(offeredKey(r), key) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(http.StatusUnauthorized, CodeUnauthorized,
				"send the server's key as Authorization: Bearer KEY; it is %s, or is in %s under %s (~/.cartproof)",
				authkey.KeyVariable, authkey.FileName, authkey.HomeVariable).Write(w)
			return
		}
		if _, pattern := mux.Handler(r); pattern == "" {
			mux.ServeHTTP(noRoute{w}, r)
			return
		}
		// Every body is JSON, whatever "curl -d" calls it.
		r.Header.Set("Content-Type", "application/json")
		mux.ServeHTTP(w, r)
	})
}

func offeredKey(r *http.Request) string {
	if key := api.Bearer(r); key != "" {
		return key
	}
	for _, protocol := range websocket.Subprotocols(r) {
		if encoded, found := strings.CutPrefix(protocol, keyProtocol); found {
			key, _ := base64.RawURLEncoding.DecodeString(encoded) // What does not decode is not the key.
			return string(key)
		}
	}
	return ""
}

// noRoute turns the mux's own plain 404 and 405 into errors of our shape.
type noRoute struct{ http.ResponseWriter }

func (n noRoute) WriteHeader(status int) {
	refuse(status, CodeNotFound, "there is no such call; /openapi.json lists them").Write(n.ResponseWriter)
}

func (noRoute) Write(text []byte) (int, error) { return len(text), nil }
