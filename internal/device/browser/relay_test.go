package browser

import (
	"context"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/internal/rollout/fault"
)

type buggyTransport struct{}

func (buggyTransport) RoundTrip(*http.Request) (*http.Response, error) { panic("a bug") }

func TestAPanicInTheRelayEndsOnlyItsPage(t *testing.T) {
	p := newPage(nil, relay{client: &http.Client{Transport: buggyTransport{}}, storefront: "http://127.0.0.1:1"})
	p.listen("Fetch.requestPaused", []byte(`{"request": {"url": "`+origin+`/"}}`))
	<-p.life.Done()
	assert.True(t, fault.Is(context.Cause(p.life), fault.Internal))
}
