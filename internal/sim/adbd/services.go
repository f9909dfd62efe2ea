package adbd

import (
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/cartproof/cartproof/adb/transport"
	"github.com/cartproof/cartproof/internal/sim/panics"
)

// serve runs the service that a host asked for. Returning without accepting the stream refuses it.
func (s *Server) serve(conn *transport.Conn, service string, stream *transport.Stream) {
	// Closing only the stream would look like a whole reply to a service that has no exit code.
	defer panics.Recover(func(error) { s.DropConnections() })
	s.mu.Lock()
	ses := &session{Stream: stream, server: s, conn: conn, root: s.root, gather: gatherer{stream: stream}}
	s.mu.Unlock()
	defer ses.gather.stop()
	kind, argument, ok := strings.Cut(service, ":")
	if !ok || !ses.begin([]byte(service)) {
		return
	}
	switch name, options, _ := strings.Cut(kind, ","); name {
	case "shell":
		ses.shell(strings.Split(options, ","), argument)
	case "exec":
		ses.runUnframed(argument, false)
	case "abb":
		ses.runFramed(binderScript(argument), false)
	case "abb_exec":
		ses.runUnframed(binderScript(argument), false)
	case "sync":
		ses.sync()
	case "tcp":
		ses.connect(argument)
	case "reverse":
		ses.reply(s.editReverses(conn, argument))
	case "root", "unroot":
		ses.restart(name == "root")
	}
}

// binderScript turns the NUL-separated arguments of an abb service into the same call by "cmd".
func binderScript(arguments string) string {
	return "cmd '" + strings.NewReplacer("'", `'\''`, "\x00", "' '").Replace(arguments) + "'"
}

func (s *session) reply(text string) {
	s.Accept()
	_, _ = io.WriteString(s, text) // nobody is left to tell of a failure
}

// connect joins the stream to a port of the device.
func (s *session) connect(address string) {
	port, err := strconv.ParseUint(address, 10, 16)
	if err != nil {
		return
	}
	program, err := s.server.sys.Dial(s.Context(), int(port))
	if err != nil {
		return
	}
	s.Accept()
	s.Join(s.server.ctx, &distantPort{Conn: program, session: s})
}

// restart answers "adb root" and "adb unroot". As on Android, the answer comes first, and then
// every connection drops.
func (s *session) restart(asRoot bool) {
	switch {
	case asRoot && s.root:
		s.reply("adbd is already running as root\n")
	case asRoot && !s.server.cfg.AllowRoot:
		s.reply("adbd cannot run as root in production builds\n")
	case asRoot:
		s.server.restart(true, func() { s.reply("restarting adbd as root\n"); s.Close() })
	case s.root:
		s.server.restart(false, func() { s.reply("restarting adbd as non root\n"); s.Close() })
	default:
		s.reply("adbd not running as root\n")
	}
}

// restart calls answer, then ends every connection as soon as what it has queued is sent.
func (s *Server) restart(asRoot bool, answer func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	answer()
	s.root, s.backAt = asRoot, time.Now().Add(s.cfg.RestartTime)
	for h := range s.hosts {
		if h.conn != nil {
			h.conn.Shutdown()
		}
	}
	clear(s.reverses)
}
