package adb

import "syscall"

// quickAck lasts only until the kernel next changes its mind, so it is needed before every read.
func quickAck(raw syscall.RawConn) {
	// It fails on a Unix socket, which needs none, and on a closed one, which the read will report.
	_ = raw.Control(func(fd uintptr) { _ = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_QUICKACK, 1) })
}
