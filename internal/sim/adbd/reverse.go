package adbd

import (
	"context"
	"fmt"
	"maps"
	"net"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/cartproof/cartproof/adb/transport"
)

// reverse is a socket of the device that leads to one of a host. It lasts as long as that host's connection.
type reverse struct {
	conn *transport.Conn
	to   string
	// loopback is false for a socket on every interface.
	loopback bool
	severed  context.Context
	sever    context.CancelFunc
}

// DialReverse connects as a program of the device does to its own port. Unless a host has reversed
// that port and something listens at the other end, the error matches syscall.ECONNREFUSED.
func (s *Server) DialReverse(ctx context.Context, port int) (net.Conn, error) {
	s.mu.Lock()
	r, ok := s.reverses["tcp:"+strconv.Itoa(port)]
	s.mu.Unlock()
	if ok {
		stream, err := r.conn.Open(ctx, r.to)
		if err == nil {
			stop := context.AfterFunc(r.severed, stream.Abort)
			context.AfterFunc(stream.Context(), func() { stop() })
			return stream, nil
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return nil, &net.OpError{
		Op: "dial", Net: "tcp", Addr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port}, Err: syscall.ECONNREFUSED,
	}
}

// Exposes reports whether the device's network could reach a port that a host has reversed.
func (s *Server) Exposes(port int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	r, bound := s.reverses["tcp:"+strconv.Itoa(port)]
	return bound && !r.loopback
}

// editReverses carries out what follows "reverse:", and returns the reply.
func (s *Server) editReverses(conn *transport.Conn, request string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dropDeadReverses()
	switch verb, spec, _ := strings.Cut(request, ":"); verb {
	case "forward":
		return s.addReverse(conn, spec)
	case "killforward":
		if _, ok := s.reverses[spec]; !ok {
			return failure("listener '" + spec + "' not found")
		}
		delete(s.reverses, spec)
		return "OKAY"
	case "killforward-all":
		clear(s.reverses)
		return "OKAY"
	case "list-forward":
		var list strings.Builder
		for _, from := range slices.Sorted(maps.Keys(s.reverses)) {
			fmt.Fprintf(&list, "host %s %s\n", from, s.reverses[from].to)
		}
		return string(transport.AppendString(nil, list.String()))
	default:
		return failure("not a reverse forwarding command")
	}
}

func (s *Server) addReverse(conn *transport.Conn, spec string) string {
	spec, keep := strings.CutPrefix(spec, "norebind:")
	from, to, _ := strings.Cut(spec, ";")
	if from == "" || to == "" {
		return failure("bad forward: " + spec)
	}
	reply := "OKAY"
	loopback := strings.HasPrefix(from, "tcp:localhost:")
	if digits, isTCP := strings.CutPrefix(from, "tcp:"); isTCP {
		digits = strings.TrimPrefix(digits, "localhost:")
		port, err := strconv.ParseUint(digits, 10, 16)
		if err != nil {
			return failure("cannot bind listener: bad port number '" + digits + "'")
		}
		if port == 0 {
			for port = 40000; s.reverses[fmt.Sprint("tcp:", port)].conn != nil; {
				port++
			}
			reply = string(transport.AppendString([]byte(reply), fmt.Sprint(port)))
		}
		from = fmt.Sprint("tcp:", port)
	}
	r, bound := s.reverses[from]
	// adbd renames a socket to "tcp:PORT" once it listens, so it takes any other name for a new one.
	if bound && loopback {
		return failure("cannot bind listener: Address already in use")
	}
	if bound && keep {
		return failure("cannot rebind existing socket")
	}
	if !bound {
		r.loopback = loopback
		r.severed, r.sever = context.WithCancel(context.Background())
	}
	r.conn, r.to = conn, to
	s.reverses[from] = r
	return reply
}

func (s *Server) dropDeadReverses() {
	maps.DeleteFunc(s.reverses, func(_ string, r reverse) bool { return r.conn.Ended() })
}

func failure(text string) string { return string(transport.AppendString([]byte("FAIL"), text)) }
