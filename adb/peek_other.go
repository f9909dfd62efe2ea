//go:build !unix

package adb

import "syscall"

// wouldBlock cannot peek here, so a shell that broke while idle fails one script, with its outcome unknown.
func wouldBlock(raw syscall.RawConn) bool { return raw.Control(func(uintptr) {}) == nil }
