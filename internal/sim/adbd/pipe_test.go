package adbd

import (
	"bytes"
	"io"
	"net"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPipeDeliversEverythingBeforeItsEnd(t *testing.T) {
	near, far := newPipe()
	sent := bytes.Repeat([]byte("0123456"), pipeCapacity)
	go func() {
		_, _ = near.Write(sent)
		near.Close()
	}()
	got, err := io.ReadAll(far)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(sent, got))
	_, err = far.Write(sent)
	assert.ErrorIs(t, err, io.ErrClosedPipe)
}

func TestADeadlineOrACloseEndsAWaitOnAPipe(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, _ := newPipe()
		require.NoError(t, near.SetDeadline(time.Now().Add(time.Second)))
		n, err := near.Write(make([]byte, 2*pipeCapacity))
		require.ErrorIs(t, err, os.ErrDeadlineExceeded)
		assert.Equal(t, pipeCapacity, n)
		_, err = near.Read(make([]byte, 1))
		require.ErrorIs(t, err, os.ErrDeadlineExceeded)

		require.NoError(t, near.SetDeadline(time.Time{}))
		time.AfterFunc(time.Second, func() { near.Close() })
		_, err = near.Read(make([]byte, 1))
		assert.ErrorIs(t, err, net.ErrClosed)
	})
}

func BenchmarkRoundTrip(b *testing.B) {
	loopback := func() (net.Conn, net.Conn) {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(b, err)
		defer listener.Close()
		near, err := net.Dial("tcp", listener.Addr().String())
		require.NoError(b, err)
		far, err := listener.Accept()
		require.NoError(b, err)
		return near, far
	}
	for name, connect := range map[string]func() (net.Conn, net.Conn){"pipe": newPipe, "loopback": loopback} {
		for what, size := range map[string]int{"dump": 8 << 10, "screenshot": 256 << 10} {
			b.Run(name+"/"+what, func(b *testing.B) {
				near, far := connect()
				defer near.Close()
				go func() {
					defer far.Close()
					for reply := make([]byte, size); ; {
						if _, err := far.Read(reply[:1]); err != nil {
							return
						}
						_, _ = far.Write(reply)
					}
				}()
				reply := make([]byte, size)
				for b.Loop() {
					_, _ = near.Write(reply[:1])
					_, err := io.ReadFull(near, reply)
					require.NoError(b, err)
				}
			})
		}
	}
}
