package server

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"slices"
)

const (
	socketPath   = "/ws"
	schemaPath   = "/schema"
	metadataPath = "/metadata"
)

// Mount adds the protocol's calls to the control port's mux.
func mountOpenEnv(mux *http.ServeMux, api *API) {
	resets := newResetReader()
	mux.HandleFunc("GET "+socketPath, func(w http.ResponseWriter, r *http.Request) {
		if conn := api.Upgrade(w, r, nil); conn != nil {
			(&openEnvSession{api: api, resets: resets}).serve(r.Context(), conn)
		}
	})
	mux.Handle("GET "+schemaPath, document(openEnvSchemas()))
	mux.Handle("GET "+metadataPath, document(map[string]string{
		"name":        "cartproof",
		"description": "An agent shops in an Android app, and is paid on what the store's ledger and the device's database both confirm.",
	}))
}

func document(body any) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(body) // A caller that has gone will ask again.
	}
}

// Token stands in for the key on this protocol's paths alone. Frameworks copy a
// base URL into their results, and the key would also open the answers at /api/verify.
func Token(key string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte("openenv"))
	return hex.EncodeToString(mac.Sum(nil))
}

// AcceptURLKey wraps the guard, for OpenEnv clients, which take only a base URL.
// They send the password of http://openenv:PASSWORD@host as Basic authorization,
// so it is in no request line that a proxy might log. It is the key or its Token.
func AcceptURLKey(key string, guard http.Handler) http.Handler {
	token := []byte(Token(key))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, given := r.BasicAuth(); given && slices.Contains([]string{socketPath, schemaPath, metadataPath}, r.URL.Path) {
			if hmac.Equal([]byte(password), token) {
				password = key
			}
			r.Header.Set("Authorization", "Bearer "+password)
		}
		guard.ServeHTTP(w, r)
	})
}
