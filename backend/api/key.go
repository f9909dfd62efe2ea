package api

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strings"
)

// Bearer returns the credential in a request's Authorization header, or "".
func Bearer(r *http.Request) string {
	scheme, credential, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(credential)
}

// IsKey reports whether what was offered is the key; nothing never is. It compares
// digests, so that time tells nothing of the key or its length.
func IsKey(offered, key string) bool {
	got, want := sha256.Sum256([]byte(offered)), sha256.Sum256([]byte(key))
	return offered != "" && subtle.ConstantTimeCompare(got[:], want[:]) == 1
}
