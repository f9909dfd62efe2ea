package server

import "net/http"

// The paths of the OpenEnv protocol.
const (
	socketPath   = "/ws"
	schemaPath   = "/schema"
	metadataPath = "/metadata"
)

func isOpenEnv(path string) bool {
	return path == socketPath || path == schemaPath || path == metadataPath
}

// mountOpenEnv adds the OpenEnv protocol, in which one websocket is one session and
// holds at most one lease.
func (s *Server) mountOpenEnv(mux router) {
	resets := newResetReader()
	mux.HandleFunc("GET "+socketPath, func(w http.ResponseWriter, r *http.Request) {
		if conn := s.upgrade(w, r, nil); conn != nil {
			(&openEnvSession{server: s, resets: resets}).serve(r.Context(), conn)
		}
	})
	mux.handleCall("GET "+schemaPath, func(*http.Request) (any, error) { return openEnvSchemas(), nil })
	mux.handleCall("GET "+metadataPath, func(*http.Request) (any, error) {
		return object{
			"name":        "cartproof",
			"description": "An agent shops in an Android app, and is rewarded for what the store's ledger and the device's database both confirm.",
		}, nil
	})
}
