package server

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"strings"

	"github.com/gorilla/websocket"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/env/authkey"
	"github.com/cartproof/cartproof/internal/server/dashboard"
)

// keyProtocol starts the websocket subprotocol in which a browser, which can send
// no header, offers the key in URL-safe base64.
const keyProtocol = "key."

// isOpen reports whether a path is served without the key.
func isOpen(path string) bool { return path == "/health" || path == "/ready" || path == "/metrics" }

// guard is the outermost handler, and the only one that looks at credentials. It asks
// for the key on loopback too, as an emulator can reach its host's loopback.
func guard(key string, page dashboard.Page, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if isOpen(r.URL.Path) || hasKey(r, key) || hasMCPToken(r, key) {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", "Bearer")
		if r.Method == http.MethodGet && r.URL.Path == "/" && r.Header.Get("Authorization") == "" {
			page.Write(w, http.StatusUnauthorized) // It asks a person for the key.
			return
		}
		refuse(http.StatusUnauthorized, CodeUnauthorized,
			"send the server's key as Authorization: Bearer KEY; it is %s, or is in %s under %s (~/.cartproof)",
			authkey.KeyVariable, authkey.FileName, authkey.HomeVariable).write(w)
	})
}

func hasKey(r *http.Request, key string) bool {
	// OpenEnv clients take only a base URL. They send the password of http://openenv:PASSWORD@host
	// as Basic authorization, so it is in no request line that a proxy might log.
	if _, password, given := r.BasicAuth(); given && isOpenEnv(r.URL.Path) {
		return api.IsKey(password, key) || api.IsKey(password, OpenEnvToken(key))
	}
	if offered := api.Bearer(r); offered != "" {
		return api.IsKey(offered, key)
	}
	for _, protocol := range websocket.Subprotocols(r) {
		if encoded, found := strings.CutPrefix(protocol, keyProtocol); found {
			offered, _ := base64.RawURLEncoding.DecodeString(encoded) // What does not decode is not the key.
			return api.IsKey(string(offered), key)
		}
	}
	return false
}

// OpenEnvToken stands in for the key on OpenEnv's paths alone. Frameworks copy a
// base URL into their results, and the key would also open the answers at /api/verify.
func OpenEnvToken(key string) string { return deriveToken(key, "openenv") }

// deriveToken makes a token for one purpose, from which neither the key nor another token follows.
func deriveToken(key, purpose string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(purpose))
	return hex.EncodeToString(mac.Sum(nil))
}
