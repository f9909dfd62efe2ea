// Package adbd is the device end of the ADB wire protocol. It serves shells, file transfer, sockets
// and reverse tunnels on top of a [System], and can be told to fail as real transports do.
package adbd

import (
	"context"
	"io"
	"io/fs"
	"net"
	"time"
)

// System is the operating system behind the daemon. Its methods are called concurrently.
// Where a method takes root, it says whether the daemon runs as root or as the shell user.
type System interface {
	// Run runs a shell and returns its exit code. ctx ends when the host hangs up.
	Run(ctx context.Context, cmd Command) int

	// Stat, ReadDir, Open and WriteFile serve file transfer. Their errors should match
	// fs.ErrNotExist or fs.ErrPermission where those apply.
	Stat(path string, root bool) (fs.FileInfo, error)
	ReadDir(path string, root bool) ([]fs.FileInfo, error)
	Open(path string, root bool) (io.ReadCloser, error)
	// WriteFile makes missing parent folders. It keeps nothing if content ends in an error.
	WriteFile(path string, content io.Reader, perm fs.FileMode, root bool) error

	// Dial connects to a TCP port on which a program of the device listens.
	Dial(ctx context.Context, port int) (net.Conn, error)
}

// Command is one run of the device's shell.
type Command struct {
	// Script is what follows "sh -c". If it is empty, the shell reads commands from Stdin, runs each
	// as soon as its line is complete, and ends when Stdin does.
	Script string
	// TTY says that the output is a terminal: /dev/tty opens, and Stderr is Stdout.
	TTY  bool
	Root bool

	Stdin          io.Reader
	Stdout, Stderr io.Writer // safe for concurrent use
}

// Config describes a daemon. The zero value is a production build on a free loopback port.
type Config struct {
	Listen                 string // default "127.0.0.1:0"
	Product, Model, Device string // as "adb devices -l" shows them
	// NoListener opens no port, so that only [Server.Connect] reaches the daemon.
	NoListener bool

	// AllowRoot makes "adb root" work, as on a userdebug build.
	AllowRoot bool
	// RestartTime is how long the daemon stays offline when it restarts as or from root.
	RestartTime time.Duration

	// Features replaces those of API 34 that the daemon offers.
	Features []string
	// OldProtocol makes the daemon speak as before API 24: checksums, and payloads of 4 KiB.
	OldProtocol bool
}
