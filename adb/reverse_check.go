package adb

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"time"
)

// ErrTunnelAstray means that the device's reverse tunnels end somewhere else than here. They end
// on the loopback of the adb server, which may be in another container or behind a forwarded port.
var ErrTunnelAstray = errors.New("a reverse tunnel does not reach this machine")

// CheckReverse sends a word through a reverse tunnel of its own, which it then removes.
// If the word does not arrive, the error is [ErrTunnelAstray]. Give ctx a deadline.
func (d *Device) CheckReverse(ctx context.Context) (err error) {
	// The device may be using the port that we chose, or lose its tunnels at that moment.
	for range 3 {
		if err = d.sendWord(ctx); err == nil || ctx.Err() != nil {
			break
		}
	}
	return err
}

func (d *Device) sendWord(ctx context.Context) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", loopback(0))
	if err != nil {
		return err
	}
	defer listener.Close()
	word := rand.Text()
	go func() {
		if conn, err := listener.Accept(); err == nil {
			_, _ = io.WriteString(conn, word)
			_ = conn.Close()
		}
	}()
	port := listener.Addr().(*net.TCPAddr).Port
	if err := d.Reverse(ctx, port, port); err != nil {
		return err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		_ = d.RemoveReverse(ctx, port) // It ends with the connection in any case.
	}()
	var heard []byte
	err = d.call(ctx, "dial", tcpSpec(port), func(s *stream) error {
		heard, err = readBytes(s, len(word))
		return err
	})
	switch {
	case string(heard) == word:
		return nil
	case err != nil && (isAbsent(err) || d.ReversesLost()):
		return err
	default:
		return ErrTunnelAstray
	}
}

// IsDirect reports whether the device came from [Direct], so that its tunnels end in this process.
func (d *Device) IsDirect() bool {
	_, direct := d.link.(*directLink)
	return direct
}
