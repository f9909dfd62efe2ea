package adb

import (
	"net"
	"syscall"
)

// socket is a connection to an adb server.
type socket struct {
	net.Conn
	raw syscall.RawConn
}

func newSocket(conn net.Conn) net.Conn {
	raw, _ := conn.(syscall.Conn).SyscallConn() // TCP and Unix sockets have one
	return socket{conn, raw}
}

// Read asks for prompt acknowledgements first. The server leaves Nagle's algorithm on, so it holds
// the second piece of a reply until the first is acknowledged, which Linux would put off for 40 ms.
func (s socket) Read(p []byte) (int, error) {
	quickAck(s.raw)
	return s.Conn.Read(p)
}

// Quiet reports, without waiting, whether the socket is still open and has nothing to read.
func (s socket) Quiet() bool { return wouldBlock(s.raw) }
