//go:build interop

package browser_test

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/internal/device/browser/cdp"
)

func TestInteropChromiumSaysWhyItRefusesAHostName(t *testing.T) {
	endpoint := hosted(t)
	// The proxy stands in for DNS.
	named := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(&url.URL{Scheme: "http", Host: endpoint.Host})
		r.Out.Host = "chromium.test:9222"
	}})
	defer named.Close()
	for _, address := range []string{named.URL, "ws://" + named.Listener.Addr().String() + endpoint.Path} {
		_, err := cdp.Dial(t.Context(), address)
		assert.ErrorContains(t, err, "Host header must be an IP address", address)
	}
}
