package adbd

import (
	"io"
	"slices"
	"sync"

	"golang.org/x/term"

	"github.com/cartproof/cartproof/adb/transport"
)

func (s *session) shell(options []string, script string) {
	terminal := slices.Contains(options, "pty") || (script == "" && !slices.Contains(options, "raw"))
	if !slices.Contains(options, "v2") {
		s.runUnframed(script, terminal)
	} else if slices.Contains(s.server.hello.Features, "shell_v2") {
		s.runFramed(script, terminal)
	}
}

// runUnframed runs a script with its stderr mixed into its stdout, and no exit code.
func (s *session) runUnframed(script string, terminal bool) {
	s.run(Command{Script: script, TTY: true, Stdin: s, Stdout: s, Stderr: s}, terminal)
}

// runFramed runs a script under the shell v2 protocol.
func (s *session) runFramed(script string, terminal bool) {
	code := s.run(Command{
		Script: script,
		Stdin:  &refillReader{refill: s.nextInput},
		Stdout: packetWriter{s, transport.ShellStdout},
		Stderr: packetWriter{s, transport.ShellStderr},
	}, terminal)
	_, _ = packetWriter{s, transport.ShellExit}.Write([]byte{byte(code)}) // fails only if the host has left
}

func (s *session) run(cmd Command, terminal bool) int {
	s.Accept()
	s.gather.start()
	cmd.Root = s.root
	if terminal {
		// It turns LF into CRLF, and lets a person at "adb shell" see and edit what they type.
		t := term.NewTerminal(struct {
			io.Reader
			io.Writer
		}{cmd.Stdin, cmd.Stdout}, s.server.cfg.Device+":/ $ ")
		cmd.TTY, cmd.Stdout, cmd.Stderr = true, t, t
		if cmd.Script == "" {
			cmd.Stdin = &refillReader{refill: func() ([]byte, error) {
				line, err := t.ReadLine()
				return []byte(line + "\n"), err
			}}
		}
	}
	return s.server.sys.Run(s.Context(), cmd)
}

// refillReader reads from a source that yields whole pieces. Its first error is final.
type refillReader struct {
	refill func() ([]byte, error)
	mu     sync.Mutex
	rest   []byte
	err    error
}

func (r *refillReader) Read(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for len(r.rest) == 0 && r.err == nil {
		r.rest, r.err = r.refill()
	}
	if r.err != nil {
		return 0, r.err
	}
	n := copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}

// nextInput reads one packet of a shell v2 stream, and returns what it holds for stdin.
func (s *session) nextInput() ([]byte, error) {
	kind, size, err := transport.ReadShellHeader(s)
	if err != nil || kind == transport.ShellCloseStdin {
		s.gather.stop() // no later read would say when the command waits
		return nil, io.EOF
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(s, data); err != nil {
		return nil, io.EOF
	}
	if kind != transport.ShellStdin {
		return nil, nil // a new window size
	}
	if !s.begin(data) {
		return nil, io.EOF
	}
	return data, nil
}

type packetWriter struct {
	session *session
	kind    byte
}

var packets = sync.Pool{New: func() any { return new([]byte) }}

func (w packetWriter) Write(p []byte) (written int, err error) {
	packet := packets.Get().(*[]byte)
	defer packets.Put(packet)
	for data := range slices.Chunk(p, transport.MaxChunk) {
		*packet = transport.AppendShellPacket((*packet)[:0], w.kind, data)
		if _, err := w.session.Write(*packet); err != nil {
			return written, err
		}
		written += len(data)
	}
	return written, nil
}
