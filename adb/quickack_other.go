//go:build !linux

package adb

import "syscall"

func quickAck(syscall.RawConn) {}
