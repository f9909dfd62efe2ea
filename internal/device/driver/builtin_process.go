package driver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/device/driver/protocol"
	"github.com/cartproof/cartproof/internal/device/logcat"
)

const (
	builtinJar     = "/data/local/tmp/cartproof-server.jar"
	builtinCommand = "export CLASSPATH=" + builtinJar + "; exec app_process / " + protocol.MainClass + " " + logcat.FollowCommand
)

// ErrServerEnded means that the server failed, on a device that is still in reach.
var ErrServerEnded = errors.New("the device server has ended")

// Exchange makes one request of the device server. After an error, the reply has
// what had come by then.
type Exchange func(context.Context, protocol.Request) (Reply, error)

// Reply is the answer to one request.
type Reply struct {
	// Sent is whether the server may have got the request.
	Sent bool
	Done *protocol.Done
	Seen *protocol.Seen
}

// builtinProcess is the server on the device. It never sends a request twice.
type builtinProcess struct {
	device  *adb.Device
	jar     []byte
	running *adb.Process
	lastID  int
	request []byte
}

// start does nothing while the server is ready for a request.
func (p *builtinProcess) start(ctx context.Context) error {
	if p.running != nil && p.running.Ready() {
		return nil
	}
	p.stop()
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	// Each time, as a restored emulator may have another version's, or none.
	if err := p.device.Push(ctx, bytes.NewReader(p.jar), builtinJar, 0o444); err != nil {
		return fmt.Errorf("cannot copy the device server: %w", err)
	}
	running, err := p.device.Start(ctx, builtinCommand)
	if err == nil {
		err = explainServer(running.Exchange(ctx, nil, protocol.ReadHello))
	}
	if err != nil {
		return fmt.Errorf("cannot start the device server: %w", err)
	}
	p.running = running
	return nil
}

func (p *builtinProcess) stop() {
	if p.running == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	p.running.Stop(ctx)
	p.running = nil
}

func (p *builtinProcess) exchange(ctx context.Context, request protocol.Request) (reply Reply, err error) {
	if err := p.start(ctx); err != nil {
		return reply, err
	}
	p.lastID++
	request.ID = p.lastID
	p.request = request.Append(p.request[:0])
	err = p.running.Exchange(ctx, p.request, func(stdout io.Reader) (err error) {
		if len(request.Inputs) > 0 {
			done, err := protocol.ReadDone(stdout, request.ID)
			if err != nil {
				return err
			}
			reply.Done = &done
		}
		reply.Seen, err = protocol.ReadSeen(stdout, request.ID)
		return err
	})
	reply.Sent = !errors.Is(err, adb.ErrNotSent)
	return reply, explainServer(err)
}

// explainServer tells a server that failed from a device that is out of reach.
func explainServer(err error) error {
	exit, exited := errors.AsType[*adb.ExitError](err)
	switch {
	case exited && bytes.Contains(exit.Stderr, []byte("already registered")):
		return ErrAutomationTaken
	case exited:
		return fmt.Errorf("%w with status %d, saying %.400q", ErrServerEnded, exit.ExitCode, bytes.TrimSpace(exit.Stderr))
	case errors.Is(err, protocol.ErrMalformed):
		return fmt.Errorf("%w: %v", ErrServerEnded, err) //nolint:errorlint // It must not match *adb.Error.
	}
	return err
}
