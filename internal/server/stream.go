package server

import (
	"net/http"
	"strconv"

	"github.com/cartproof/cartproof/internal/server/stream"
)

// Upgrade makes a request a websocket. If it cannot, it has answered, and returns nil.
func (a *API) Upgrade(w http.ResponseWriter, r *http.Request, header http.Header) *stream.Conn {
	conn, _ := stream.Accept(w, r, header, a.PingEvery, func(status int, reason error) {
		refuse(status, CodeInvalid, "%v", reason).Write(w)
	})
	return conn
}

func (a *API) serveStream(w http.ResponseWriter, r *http.Request) {
	query, err := stream.ParseQuery(r.URL.Query())
	if err != nil {
		invalid("%v", err).Write(w)
		return
	}
	// Fixed before the handshake ends, so that nothing done after it can be missed.
	after := a.Log.Last()
	if query.After != nil {
		after = *query.After
	}
	conn := a.Upgrade(w, r, http.Header{stream.SeqHeader: {strconv.FormatUint(after, 10)}})
	if conn == nil {
		return
	}
	defer conn.Close()
	_ = a.Log.Serve(r.Context(), conn, after, query) // A reader that has gone can resume.
}
