package chaos

import (
	"context"
	"errors"
	"sync"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/device/adbserver"
)

// relay is a real adb server before one phone. It does what an emulator does, and
// a simulated phone does not: it comes back to a server that has lost it.
type relay struct {
	server *adbserver.Server
	phone  string

	mu   sync.Mutex
	down bool
	// err is why the server could not be started again.
	err error
}

func startRelay(ctx context.Context, home, phone string) (*relay, error) {
	server, err := adbserver.New(home)
	if err != nil {
		return nil, err
	}
	r := &relay{server: server, phone: phone, down: true}
	r.restart(ctx)
	if r.err != nil {
		r.kill()
		return nil, r.err
	}
	return r, nil
}

func (r *relay) kill() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.server.Stop()
	r.down = true
}

func (r *relay) restart(ctx context.Context) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.down && r.err == nil {
		r.down, r.err = false, r.server.Start(ctx)
	}
}

// repair is called after a failed script. adb itself can die of a device that comes and goes.
func (r *relay) repair(ctx context.Context) {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, err := r.server.Client().Device(r.phone).Features(ctx)
	if errors.Is(err, adb.ErrNoServer) && ctx.Err() == nil && !r.down && r.err == nil {
		r.server.Stop()
		r.err = r.server.Start(context.WithoutCancel(ctx))
	}
	if err != nil {
		_ = r.server.Attach(ctx, r.phone) // The phone may be offline still; the next script will tell.
	}
}

// startError is nil for a nil relay.
func (r *relay) startError() error {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.err
}
