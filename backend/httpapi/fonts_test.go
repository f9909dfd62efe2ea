package httpapi_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/backend/httpapi"
	"github.com/cartproof/cartproof/backend/typeface"
	"github.com/cartproof/cartproof/backend/wire"
)

func TestTheStorefrontServesFontsWithNoToken(t *testing.T) {
	get := func(name string) *httptest.ResponseRecorder {
		reply := httptest.NewRecorder()
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, wire.FontPath+name, nil)
		httpapi.Storefront(nil, slog.New(slog.DiscardHandler)).ServeHTTP(reply, request)
		return reply
	}
	assert.Equal(t, typeface.Of(typeface.Roboto, true).File, get("roboto-bold").Body.Bytes())
	assert.Equal(t, http.StatusNotFound, get("roboto-italic").Code)
}
