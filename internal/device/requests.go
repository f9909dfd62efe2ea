package device

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"sync/atomic"
	"time"

	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/settle"
)

// relayHeaderTimeout frees a connection that an app opened ahead of need, and never used.
const relayHeaderTimeout = 5 * time.Minute

// requestRelay passes an app's HTTP requests on to the storefront. For an app without an
// outbox, it is the only proof that a request is still on its way, or has failed.
type requestRelay struct {
	port         int
	server       *http.Server
	http1, http2 *http.Transport
	episode      atomic.Pointer[requests]
}

// requests are those of one episode.
type requests struct {
	storefront string
	// writing counts those that may change the backend, and have had no reply.
	writing atomic.Int64
	failure atomic.Pointer[fault.Fault]
}

func startRequestRelay(ctx context.Context) (*requestRelay, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot relay the app's requests: %w", err)
	}
	var both, http2 http.Protocols
	both.SetHTTP1(true)
	both.SetUnencryptedHTTP2(true)
	http2.SetUnencryptedHTTP2(true)
	r := &requestRelay{
		port: listener.Addr().(*net.TCPAddr).Port,
		// A kept connection could close just as it is used, and fail a request that the app's own would not.
		http1: &http.Transport{DisableKeepAlives: true, DisableCompression: true},
		http2: &http.Transport{DisableKeepAlives: true, DisableCompression: true, Protocols: &http2},
	}
	r.episode.Store(new(requests))
	r.server = &http.Server{Handler: r, Protocols: &both, ReadHeaderTimeout: relayHeaderTimeout}
	go func() { _ = r.server.Serve(listener) }() // It ends with close.
	return r, nil
}

func (r *requestRelay) close() {
	if r != nil {
		_ = r.server.Close() // Its listener has nothing to flush.
	}
}

func (r *requestRelay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	episode, answered := r.episode.Load(), func() {}
	// A read may be a long poll, which no step could wait for.
	if request.Method != http.MethodGet && request.Method != http.MethodHead {
		episode.writing.Add(1)
		answered = func() { episode.writing.Add(-1); answered = func() {} }
	}
	defer func() { answered() }()
	fail := func(err error) {
		if request.Context().Err() == nil { // An app may cancel a request that it has no more use for.
			episode.failure.CompareAndSwap(nil, fault.New(fault.BackendFailed,
				"the app's request %.20s %.200q failed, and it has no outbox to send it again: %w", request.Method, request.URL.Path, err))
		}
	}
	proxy := httputil.ReverseProxy{
		Transport: r.http1, ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(p *httputil.ProxyRequest) {
			p.Out.URL.Scheme, p.Out.URL.Host, p.Out.URL.RawQuery = "http", episode.storefront, p.In.URL.RawQuery
		},
		ModifyResponse: func(reply *http.Response) error {
			if reply.StatusCode >= http.StatusInternalServerError {
				fail(fmt.Errorf("the storefront answered %d", reply.StatusCode))
			}
			if reply.StatusCode != http.StatusSwitchingProtocols {
				reply.Body = watchedBody{reply.Body, fail}
			}
			answered()
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			fail(err)
			w.WriteHeader(http.StatusBadGateway)
		},
	}
	if request.ProtoMajor == 2 {
		proxy.Transport = r.http2
	}
	proxy.ServeHTTP(w, request)
}

// watchedBody reports a reply that breaks off.
type watchedBody struct {
	io.ReadCloser
	fail func(error)
}

func (b watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		b.fail(err)
	}
	return n, err
}

// check returns a fault once a request has failed, and a lag while a write has had no reply.
func (r *requests) check() error {
	writing := r.writing.Load() // First, as a request fails before it stops counting.
	if failure := r.failure.Load(); failure != nil {
		return failure
	}
	if writing > 0 {
		return settle.Lag("the storefront has yet to answer a request of the app")
	}
	return nil
}
