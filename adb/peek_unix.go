//go:build unix

package adb

import (
	"errors"
	"syscall"
)

// wouldBlock peeks at a socket, which Go keeps in non-blocking mode.
func wouldBlock(raw syscall.RawConn) (blocks bool) {
	_ = raw.Control(func(fd uintptr) { // not called if the socket is closed
		_, _, err := syscall.Recvfrom(int(fd), make([]byte, 1), syscall.MSG_PEEK)
		blocks = errors.Is(err, syscall.EAGAIN)
	})
	return blocks
}
