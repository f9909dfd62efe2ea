package api_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
)

func TestAWitnessNeverAnswersFromMemory(t *testing.T) {
	replies := make(chan string, 1)
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, <-replies)
	}))
	defer backend.Close()
	witness := api.NewClient(backend.URL, "key").StateReader("sid")
	const broken = -1
	for _, next := range []struct {
		reply    string
		revision int64
	}{{``, broken}, {`{"revision": 1}`, 1}, {`{"revision": 1}`, 1}, {`{"rev`, broken}, {`{"rev`, broken}, {`{"revision": 2}`, 2}} {
		replies <- next.reply
		state, err := witness(t.Context())
		require.Empty(t, replies, "the backend was not asked")
		if next.revision == broken {
			assert.Error(t, err, next.reply)
			continue
		}
		require.NoError(t, err)
		assert.Equal(t, next.revision, state.Revision)
	}
}
