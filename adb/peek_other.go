//go:build !unix

package adb

import "syscall"

// wouldBlock cannot peek here. So a shell that broke while idle fails one script, with its outcome
// unknown, and tunnels count as lost only when a call finds the device gone or on a new transport.
func wouldBlock(raw syscall.RawConn) bool { return raw.Control(func(uintptr) {}) == nil }
