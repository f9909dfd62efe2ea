package api

import "net/http"

// NewLocalClient makes a client for a backend in this process. It calls the handler of the
// private API, which is also served at baseURL, with no connection between them. A call that
// has begun runs to its end, so the handler must bound its own waits.
func NewLocalClient(handler http.Handler, baseURL, key string) *Client {
	c := NewClient(baseURL, key)
	c.local = handler
	return c
}

// localReply is what a handler wrote.
type localReply struct {
	header http.Header
	status int
	body   []byte
}

func (r *localReply) Header() http.Header { return r.header }

func (r *localReply) WriteHeader(status int) { r.status = status }

func (r *localReply) Write(p []byte) (int, error) {
	r.body = append(r.body, p...)
	return len(p), nil
}

func (c *Client) sendLocally(request *http.Request) (status int, body []byte, err error) {
	if err := request.Context().Err(); err != nil {
		return 0, nil, err
	}
	reply := localReply{header: http.Header{}, status: http.StatusOK}
	c.local.ServeHTTP(&reply, request)
	return reply.status, reply.body, nil
}
