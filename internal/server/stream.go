package server

import (
	"net/http"
	"strconv"

	"github.com/cartproof/cartproof/internal/server/stream"
)

// upgrade makes a request a websocket. If it cannot, it has answered, and returns nil.
func (s *Server) upgrade(w http.ResponseWriter, r *http.Request, header http.Header) *stream.Conn {
	conn, _ := stream.Accept(w, r, header, s.options.PingEvery, func(status int, reason error) {
		refuse(status, CodeInvalid, "%v", reason).write(w)
	})
	return conn
}

func (s *Server) serveStream(w http.ResponseWriter, r *http.Request) {
	query, err := stream.ParseQuery(r.URL.Query())
	if err != nil {
		invalid("%v", err).write(w)
		return
	}
	// Read before the handshake ends, so that the client misses no event that it then causes.
	after := s.stream.Last()
	if query.After != nil {
		after = *query.After
	}
	conn := s.upgrade(w, r, http.Header{stream.SeqHeader: {strconv.FormatUint(after, 10)}})
	if conn == nil {
		return
	}
	defer conn.Close()
	_ = s.stream.Serve(r.Context(), conn, after, query) // A reader that has gone can resume.
}
