package transport

import (
	"bytes"
	"context"
	"io"
	"net"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func hellos() map[string]Hello {
	return map[string]Hello{
		"old":      {Version: OldVersion, MaxPayload: OldMaxPayload},
		"plain":    {Version: Version, MaxPayload: MaxPayload},
		"windowed": {Version: Version, MaxPayload: MaxPayload, Features: []string{FeatureDelayedAck}},
	}
}

// connect joins two ends by a pipe that buffers nothing, and returns the one that opens streams.
func connect(t *testing.T, hello Hello, handle func(string, *Stream)) *Conn {
	a, b := net.Pipe()
	host, device := NewConn(a, hello, hello), NewConn(b, hello, hello)
	var serving sync.WaitGroup
	serving.Go(func() { _ = host.Serve(func(string, *Stream) {}) })
	serving.Go(func() { _ = device.Serve(handle) })
	t.Cleanup(func() {
		host.Close()
		serving.Wait()
	})
	return host
}

func TestAStalledStreamIsBoundedAndStallsNoOther(t *testing.T) {
	data := bytes.Repeat([]byte("0123456"), 400_000)
	for name, hello := range hellos() {
		t.Run(name, func(t *testing.T) {
			host := connect(t, hello, func(_ string, s *Stream) {
				s.Accept()
				_, _ = s.Write(data)
			})
			stalled, err := host.Open(t.Context(), "a")
			require.NoError(t, err)
			other, err := host.Open(t.Context(), "b")
			require.NoError(t, err)
			for _, s := range []*Stream{other, stalled} {
				s.mu.Lock()
				assert.LessOrEqual(t, s.unread, 2*window)
				s.mu.Unlock()
				got, err := io.ReadAll(s)
				require.NoError(t, err)
				require.True(t, bytes.Equal(data, got))
			}
			assert.Empty(t, host.streams)
		})
	}
}

func TestRefusalDeadlinesAndDisconnection(t *testing.T) {
	for _, hello := range hellos() {
		host := connect(t, hello, func(service string, s *Stream) {
			if service == "deaf" {
				s.Accept()
				<-s.Context().Done()
			}
		})
		_, err := host.Open(t.Context(), "unknown")
		require.ErrorIs(t, err, ErrRefused)

		s, err := host.Open(t.Context(), "deaf")
		require.NoError(t, err)
		require.NoError(t, s.SetDeadline(time.Now().Add(10*time.Millisecond)))
		_, err = s.Write(make([]byte, 4*window))
		require.ErrorIs(t, err, os.ErrDeadlineExceeded)
		_, err = s.Read(make([]byte, 1))
		require.ErrorIs(t, err, os.ErrDeadlineExceeded)

		require.NoError(t, s.SetDeadline(time.Time{}))
		require.True(t, s.Quiet())
		host.Close()
		_, err = s.Read(make([]byte, 1))
		require.ErrorIs(t, err, ErrDisconnected)
		require.False(t, s.Quiet())
	}
}

func TestAStreamAcceptedAfterItsOpenerLeftIsClosed(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	left, ended := make(chan struct{}), make(chan struct{})
	host := connect(t, hellos()["windowed"], func(_ string, s *Stream) {
		cancel()
		<-left
		s.Accept()
		<-s.Context().Done()
		close(ended)
	})
	_, err := host.Open(ctx, "slow")
	require.ErrorIs(t, err, context.Canceled)
	close(left)
	<-ended
}

func TestAPeerThatIgnoresFlowControlIsDropped(t *testing.T) {
	ours, theirs := net.Pipe()
	go func() {
		defer theirs.Close()
		wire := Message{Command: OPEN, Arg0: 1}.Append(nil, true)
		for range 100 {
			wire = Message{Command: WRTE, Arg0: 1, Arg1: 1, Data: make([]byte, OldMaxPayload)}.Append(wire, true)
		}
		_, _ = theirs.Write(wire)
	}()
	err := NewConn(ours, hellos()["old"], hellos()["old"]).Serve(func(_ string, s *Stream) { <-s.Context().Done() })
	require.ErrorIs(t, err, ErrProtocol)
}

func TestChecksumsAndLimits(t *testing.T) {
	wire := Message{Command: WRTE, Data: []byte("abc")}.Append(nil, false)
	_, err := ReadMessage(bytes.NewReader(wire), 3, true)
	require.ErrorContains(t, err, "wrong checksum")
	_, err = ReadMessage(bytes.NewReader(wire), 2, false)
	require.ErrorContains(t, err, "past the limit")
}

func FuzzReadMessage(f *testing.F) {
	f.Add(Hello{Version: Version, MaxPayload: MaxPayload, Role: "device", Model: "M", Features: []string{"a", "b"}}.Message().Append(nil, true))
	f.Add([]byte("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"))
	f.Fuzz(func(t *testing.T, wire []byte) {
		m, err := ReadMessage(bytes.NewReader(wire), OldMaxPayload, true)
		if err == nil {
			require.True(t, bytes.HasPrefix(wire, m.Append(nil, true)))
		}
	})
}

func FuzzParseHello(f *testing.F) {
	f.Add("device::ro.product.name=a;ro.product.model=b;ro.product.device=c;features=x,y\x00", uint32(1<<31))
	f.Fuzz(func(t *testing.T, banner string, payload uint32) {
		if h, err := ParseHello(Message{Command: CNXN, Arg1: payload, Data: []byte(banner)}); err == nil {
			require.True(t, OldMaxPayload <= h.MaxPayload && h.MaxPayload <= MaxPayload)
			require.NotContains(t, h.Features, "")
		}
	})
}

// No order of messages may hang a connection, or leave a handler running.
func FuzzServe(f *testing.F) {
	f.Add([]byte{0, 1, 1, 0, 2, 1, 1, 3, 1, 1, 1, 4, 3, 1, 1, 0}, true)
	f.Add([]byte{0, 1, 0, 0, 2, 1, 1, 3, 2, 1, 1, 3, 3, 0, 1, 0}, false)
	f.Fuzz(func(t *testing.T, plan []byte, windowed bool) {
		hello := hellos()[map[bool]string{true: "windowed", false: "plain"}[windowed]]
		var wire []byte
		for ; len(plan) >= 4; plan = plan[4:] {
			command := [...]Command{OPEN, OKAY, WRTE, CLSE}[plan[0]%4]
			wire = Message{command, uint32(plan[1] % 4), uint32(plan[2] % 4), bytes.Repeat(plan[3:4], int(plan[3]%8))}.Append(wire, false)
		}
		ours, theirs := net.Pipe()
		go func() {
			defer theirs.Close()
			_, _ = theirs.Write(wire)
		}()
		conn := NewConn(ours, hello, hello)
		require.Error(t, conn.Serve(func(_ string, s *Stream) {
			s.Accept()
			_, _ = io.Copy(s, s)
		}))
		require.True(t, conn.Ended())
	})
}
