package adbd

import (
	"bytes"
	"context"
	"io"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cartproof/cartproof/adb/transport"
	"github.com/cartproof/cartproof/internal/sim/app"
)

// failures is guarded by Server.mu, but for the atomic fields.
type failures struct {
	offline bool
	allowed context.Context // non-nil while unauthorized; ends when the user allows the host
	allow   context.CancelFunc
	cuts    []Cut
	latency atomic.Int64
	split   atomic.Int64
}

// Cut breaks one exchange in the middle.
type Cut struct {
	// Match picks the exchange: it is looked for in the service's name, in what is typed into an
	// open shell, and in the path of a file transfer. Empty matches the next of any of those.
	Match string
	// After is how many bytes of the reply get through, framing included. A shorter reply is spared.
	After int
	// Before cuts before the device acts on the request.
	Before bool
	// Drop ends the whole connection. Otherwise the stream alone closes, as cleanly as a finished one.
	Drop bool

	fired *atomic.Bool
}

// CutNext arms a cut, which fires once. The result reports whether this one has.
func (s *Server) CutNext(cut Cut) (fired func() bool) {
	cut.fired = new(atomic.Bool)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures.cuts = append(s.failures.cuts, cut)
	return cut.fired.Load
}

func (s *Server) takeCut(request []byte) *Cut {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range s.failures.cuts {
		if bytes.Contains(request, []byte(s.failures.cuts[i].Match)) {
			cut := s.failures.cuts[i]
			s.failures.cuts = slices.Delete(s.failures.cuts, i, i+1)
			return &cut
		}
	}
	return nil
}

// DropConnections hangs up on every host. Their streams and reverse tunnels end too.
func (s *Server) DropConnections() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for h := range s.hosts {
		h.socket.Close()
		if h.conn != nil {
			h.conn.Close()
		}
	}
	clear(s.reverses)
}

// DropReverses forgets the reverse tunnels, tells nobody, and closes the connections made through them.
func (s *Server) DropReverses() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.reverses {
		r.sever()
	}
	clear(s.reverses)
}

// SetOffline drops every connection and turns new ones away, until it is called with false.
func (s *Server) SetOffline(offline bool) {
	s.mu.Lock()
	s.failures.offline = offline
	s.mu.Unlock()
	if offline {
		s.DropConnections()
	}
}

// SetUnauthorized revokes every host's key. Calling it with false is the user tapping "Allow".
func (s *Server) SetUnauthorized(unauthorized bool) {
	s.mu.Lock()
	f := &s.failures
	if unauthorized && f.allowed == nil {
		f.allowed, f.allow = context.WithCancel(context.Background())
	} else if !unauthorized && f.allowed != nil {
		f.allow()
		f.allowed = nil
	}
	s.mu.Unlock()
	if unauthorized {
		s.DropConnections()
	}
}

// SetLatency adds d to each round trip: opening a stream, a shell's input, a file request,
// a request to a port.
func (s *Server) SetLatency(d time.Duration) { s.failures.latency.Store(int64(d)) }

// SetSplitWrites sends everything in pieces of at most size bytes, both as messages and on the
// socket, so that every header is split across reads. Zero turns it off.
func (s *Server) SetSplitWrites(size int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures.split.Store(int64(size))
	for h := range s.hosts {
		if h.conn != nil {
			h.conn.LimitWrites(size)
		}
	}
}

// ClearFailures turns every failure off, and disarms the cuts that have not fired.
func (s *Server) ClearFailures() {
	s.SetOffline(false)
	s.SetUnauthorized(false)
	s.SetLatency(0)
	s.SetSplitWrites(0)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures.cuts = nil
}

type splitSocket struct {
	net.Conn
	size *atomic.Int64
}

func (s splitSocket) Write(p []byte) (written int, err error) {
	for written < len(p) && err == nil {
		piece := p[written:]
		if size := int(s.size.Load()); size > 0 {
			piece = piece[:min(size, len(piece))]
		}
		var n int
		n, err = s.Conn.Write(piece)
		written += n
	}
	return written, err
}

// session is a stream as a service sees it, with the failures applied.
type session struct {
	*transport.Stream
	server *Server
	conn   *transport.Conn
	root   bool
	gather gatherer

	mu       sync.Mutex // held across a write
	cut      atomic.Pointer[Cut]
	answered bool // whether the cut's reply has begun
}

// lag waits for the added latency, or until the stream ends.
func (s *session) lag() {
	_ = app.Sleep(s.Context(), time.Duration(s.server.failures.latency.Load()))
}

// distantPort adds the latency once to each request, in however many pieces it comes:
// a request is all that the host sends before the program next answers.
type distantPort struct {
	net.Conn
	session *session
	asked   atomic.Bool
}

func (d *distantPort) Write(p []byte) (int, error) {
	if !d.asked.Swap(true) {
		d.session.lag()
	}
	return d.Conn.Write(p)
}

func (d *distantPort) Read(p []byte) (int, error) {
	defer d.asked.Store(false)
	return d.Conn.Read(p)
}

// begin is called with each request, and reports whether the device is to act on it.
func (s *session) begin(request []byte) bool {
	s.lag()
	cut := s.server.takeCut(request)
	if cut != nil && cut.Before {
		s.Accept() // a refusal would tell the host more than a lost request does
		s.sever(cut)
		return false
	}
	if cut != nil || s.cut.Load() != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		if cut != nil || s.answered {
			s.cut.Store(cut)
			s.answered = false
		}
	}
	return s.Context().Err() == nil
}

func (s *session) Read(p []byte) (int, error) { return s.gather.Read(p) }

func (s *session) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	cut := s.cut.Load()
	if cut == nil {
		return s.gather.Write(p)
	}
	s.gather.flush()
	s.answered = true
	n, err := s.Stream.Write(p[:max(0, min(len(p), cut.After))])
	if cut.After -= n; n < len(p) {
		s.sever(cut)
		return n, io.ErrClosedPipe
	}
	return n, err
}

func (s *session) sever(cut *Cut) {
	cut.fired.Store(true)
	if cut.Drop {
		s.conn.Shutdown()
	}
	s.Close()
}
