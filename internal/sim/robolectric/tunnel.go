package robolectric

import (
	"context"
	"io"
	"net"
	"strconv"
	"sync"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim/app"
)

// tunnel is a port of the host that stands for the phone's wire.DevicePort, so
// that the JVM's requests go through the phone's reverse tunnel.
type tunnel struct {
	port   int
	cancel context.CancelFunc
	work   sync.WaitGroup
}

func openTunnel(ctx context.Context, sys app.System) (*tunnel, error) {
	listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	t := &tunnel{port: listener.Addr().(*net.TCPAddr).Port, cancel: cancel}
	t.work.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			t.work.Go(func() { t.relay(ctx, sys, conn) })
		}
	})
	return t, nil
}

// relay ends both directions when either ends. The app sees any failure as a closed connection.
func (t *tunnel) relay(ctx context.Context, sys app.System, near net.Conn) {
	defer near.Close()
	far, err := sys.Dial(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(wire.DevicePort)))
	if err != nil {
		return
	}
	defer far.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	t.work.Go(func() { _, _ = io.Copy(far, near); cancel() })
	t.work.Go(func() { _, _ = io.Copy(near, far); cancel() })
	<-ctx.Done()
}

func (t *tunnel) close() {
	t.cancel()
	t.work.Wait()
}
