package web

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func get(path string) *httptest.ResponseRecorder {
	mux, reply := http.NewServeMux(), httptest.NewRecorder()
	Mount(mux)
	mux.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, path, nil))
	return reply
}

func TestEveryFileThatThePageNamesIsServedUnderThePolicy(t *testing.T) {
	paths := []string{ShopPath, PlayPath}
	for _, link := range regexp.MustCompile(`(?:href|src)="(.*?)"`).FindAllStringSubmatch(get(ShopPath).Body.String(), -1) {
		paths = append(paths, link[1])
	}
	require.Len(t, paths, len(names())+1)
	for _, path := range paths {
		reply := get(path)
		require.Equal(t, http.StatusOK, reply.Code, path)
		assert.Contains(t, reply.Header().Get("Content-Security-Policy"), "default-src 'none'")
		assert.NotContains(t, reply.Header().Get("Content-Security-Policy"), "unsafe")
		assert.Equal(t, "no-referrer", reply.Header().Get("Referrer-Policy"))
		assert.Empty(t, reply.Header().Get("Set-Cookie"))
	}
	assert.Equal(t, http.StatusNotFound, get(filesPath).Code)
}

func TestThePageEchoesNothing(t *testing.T) {
	assert.Equal(t, get(ShopPath).Body.String(), get(PlayPath+"?q=<script>").Body.String())
}

func TestTheCredentialStaysInTheFragment(t *testing.T) {
	assert.Equal(t, "http://host:1/shop#a%20b", URL("http://host:1", ShopPath, "a b"))
}
