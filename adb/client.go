package adb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

const defaultPort = "5037"

// Client talks to an adb server. It holds no connection and is safe for concurrent use.
// It never kills a server, whatever its version.
type Client struct {
	network, addr string
	starts        bool          // whether to start a server if none answers
	starting      chan struct{} // a lock that a context can give up on
}

// NewClient returns a client of the server at addr (host:port). It never starts one.
func NewClient(addr string) *Client { return &Client{network: "tcp", addr: addr} }

// FromEnv returns a client of the server that adb itself would use: ADB_SERVER_SOCKET, or else
// ANDROID_ADB_SERVER_ADDRESS and ANDROID_ADB_SERVER_PORT, or else 127.0.0.1:5037.
// If that is on this machine and nothing answers there, a call runs "adb start-server" from PATH.
func FromEnv() (*Client, error) {
	env := func(name string) string { return strings.TrimSpace(os.Getenv(name)) }
	source := "ANDROID_ADB_SERVER_PORT"
	host, port := env("ANDROID_ADB_SERVER_ADDRESS"), cmp.Or(env(source), defaultPort)
	if socket := env("ADB_SERVER_SOCKET"); socket != "" {
		source = "ADB_SERVER_SOCKET"
		kind, rest, _ := strings.Cut(socket, ":")
		switch kind {
		case "localfilesystem":
			return &Client{network: "unix", addr: rest}, nil
		case "localabstract":
			return &Client{network: "unix", addr: "@" + rest}, nil
		case "tcp":
			colon := strings.LastIndexByte(rest, ':')
			host, port = rest[:max(colon, 0)], rest[colon+1:]
		default:
			return nil, fmt.Errorf("%s is %q; write it as tcp:PORT, tcp:HOST:PORT or localfilesystem:PATH", source, socket)
		}
	}
	if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 {
		return nil, fmt.Errorf("%s is %q; it needs a port from 1 to 65535", source, env(source))
	}
	if host = strings.Trim(host, "[]"); host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	c := NewClient(net.JoinHostPort(host, port))
	c.starts, c.starting = host == "127.0.0.1", make(chan struct{}, 1)
	return c, nil
}

// Addr is where the server is expected.
func (c *Client) Addr() string { return c.addr }

// Version returns the server's protocol version: 41 for adb 1.0.41.
func (c *Client) Version(ctx context.Context) (int, error) {
	text, err := c.query(ctx, "host:version")
	if err != nil {
		return 0, c.fail(err)
	}
	version, err := strconv.ParseUint(text, 16, 16)
	if err != nil {
		return 0, c.fail(fmt.Errorf("%w: a version of %q", ErrProtocol, excerpt([]byte(text))))
	}
	return int(version), nil
}

// Connect has the server attach the device at addr (host:port), which becomes its serial.
func (c *Client) Connect(ctx context.Context, addr string) error {
	text, err := c.query(ctx, "host:connect:"+addr)
	// The server reports failure here with OKAY and words.
	switch {
	case err != nil || strings.HasPrefix(text, "connected to") || strings.HasPrefix(text, "already connected to"):
		return c.fail(err)
	case strings.HasPrefix(text, "failed to authenticate"):
		return c.fail(fmt.Errorf("%w: allow debugging on %s", ErrUnauthorized, addr))
	default:
		return c.fail(fmt.Errorf("%w: %s", ErrOffline, excerpt([]byte(text))))
	}
}

// Disconnect undoes [Client.Connect].
func (c *Client) Disconnect(ctx context.Context, addr string) error {
	if addr == "" { // the server would take it for "all"
		return c.fail(ErrNotFound)
	}
	_, err := c.query(ctx, "host:disconnect:"+addr)
	return c.fail(err)
}

func (c *Client) fail(err error) error {
	if err == nil || errors.Is(err, ErrNoServer) {
		return err
	}
	return fmt.Errorf("adb server at %s: %w", c.addr, err)
}

// query makes a request whose reply is one string.
func (c *Client) query(ctx context.Context, text string) (reply string, err error) {
	err = c.call(ctx, text, func(conn net.Conn) (err error) {
		reply, err = readString(conn)
		return err
	})
	return reply, err
}

// call makes a request that the server answers by itself, and lets rest read what follows OKAY.
func (c *Client) call(ctx context.Context, text string, rest func(net.Conn) error) error {
	conn, err := c.begin(ctx, text)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err := rest(conn); err != nil {
		return causeOf(ctx, err)
	}
	return nil
}

// begin connects and gets the server's OKAY for a first request.
func (c *Client) begin(ctx context.Context, text string) (net.Conn, error) {
	conn, err := c.dial(ctx)
	if err != nil && c.starts && ctx.Err() == nil {
		conn, err = c.start(ctx)
	}
	if err != nil {
		return nil, causeOf(ctx, err)
	}
	limited, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	stop := context.AfterFunc(limited, func() { conn.Close() })
	err = request(conn, text)
	if !stop() {
		err = fmt.Errorf("%w: the program on that port is silent", ErrProtocol)
	}
	if err != nil {
		conn.Close()
		return nil, causeOf(ctx, err)
	}
	return conn, nil
}

func (c *Client) dial(ctx context.Context) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: connectTimeout}).DialContext(ctx, c.network, c.addr)
	if err != nil {
		if op, ok := errors.AsType[*net.OpError](err); ok {
			err = op.Err
		}
		return nil, fmt.Errorf("%w at %s (%s); run 'adb start-server' there", ErrNoServer, c.addr, err.Error())
	}
	return newSocket(conn), nil
}

// start runs adb only while nothing listens, because adb kills a server of another version.
func (c *Client) start(ctx context.Context) (net.Conn, error) {
	select {
	case c.starting <- struct{}{}:
		defer func() { <-c.starting }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if conn, err := c.dial(ctx); err == nil {
		return conn, nil
	}
	program, err := exec.LookPath("adb")
	if err != nil {
		return nil, fmt.Errorf("%w at %s, and no adb on PATH to start one; install Android's platform-tools, "+
			"or set ADB_SERVER_SOCKET=tcp:HOST:PORT", ErrNoServer, c.addr)
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	_, port, _ := net.SplitHostPort(c.addr)
	cmd := exec.CommandContext(ctx, program, "-L", "tcp:"+port, "start-server")
	cmd.WaitDelay = time.Second // the server may inherit the pipes
	output, _ := cmd.CombinedOutput()
	// Whoever started it, a server that answers is all we need.
	if conn, err := c.dial(ctx); err == nil {
		return conn, nil
	}
	return nil, fmt.Errorf("%w at %s, and 'adb start-server' failed: %s", ErrNoServer, c.addr, excerpt(output))
}
