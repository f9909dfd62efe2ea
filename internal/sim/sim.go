package sim

import (
	"context"
	"errors"
	"maps"
	"net"
	"sync"
	"time"

	"github.com/cartproof/cartproof/internal/sim/adbd"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/devserver"
	"github.com/cartproof/cartproof/internal/sim/phone"
	"github.com/cartproof/cartproof/internal/sim/shell"
	"github.com/cartproof/cartproof/internal/sim/storeapp"
	"github.com/cartproof/cartproof/internal/sim/tools"
	"github.com/cartproof/cartproof/internal/sim/toybox"
	"github.com/cartproof/cartproof/internal/tempdir"
)

// Options describe a phone. The zero value has the store app, on a free loopback port.
type Options struct {
	// Spec is its API level and its screen.
	Spec phone.Spec
	// Listen is the daemon's address.
	Listen string
	// NoListener opens no port, so that only Connect reaches the phone.
	NoListener bool
	// Apps are installed beside the launcher and Settings; nil is the store app.
	// Phones that share an App share its caches.
	Apps []app.App
	// Storage, if set, is a folder that the phone shares with others, and that outlives it.
	Storage *tempdir.Dir
	// APK is the file of the default store app, so that it need not be installed.
	APK []byte
	// DeviceServer, if set, runs in place of the device server's twin.
	DeviceServer devserver.Serve
	// AllowRoot makes a userdebug build, which has su and on which "adb root" works.
	AllowRoot bool
	// RestartTime is how long the phone is offline after "adb root" or a Restore.
	RestartTime time.Duration
	// OnExec, if set, is told the name of each program that starts, but for the shell's own.
	OnExec func(program string)
}

// Phone is a running phone. It is safe for concurrent use.
type Phone struct {
	*phone.Phone
	daemon      *adbd.Server
	restartTime time.Duration
	unwatch     func() bool
	shutDown    func() error
}

// Start boots a phone, which runs until Close or the end of ctx.
func Start(ctx context.Context, opts Options) (*Phone, error) {
	if opts.Apps == nil {
		opts.Apps = []app.App{storeapp.New(opts.APK)}
	}
	p := &Phone{restartTime: opts.RestartTime}
	started := make(chan struct{})
	defer close(started)
	var err error
	p.Phone, err = phone.Boot(phone.Config{Spec: opts.Spec, Apps: opts.Apps, Storage: opts.Storage, Tunnel: func(ctx context.Context, port int) (net.Conn, error) {
		<-started
		return p.daemon.DialReverse(ctx, port)
	}})
	if err != nil {
		return nil, err
	}
	programs := toybox.Programs()
	maps.Copy(programs, tools.Programs(p.Phone, opts.AllowRoot))
	programs["app_process"] = appProcess(p.Phone, opts.DeviceServer)
	if opts.OnExec != nil {
		for name, program := range programs {
			programs[name] = func(p *shell.Process) int { opts.OnExec(name); return program(p) }
		}
	}
	p.Machine.Install(programs)

	p.daemon, err = adbd.Start(ctx, system{p.Phone}, adbd.Config{
		Listen: opts.Listen, NoListener: opts.NoListener, Product: phone.Product, Model: phone.Model, Device: phone.Device,
		AllowRoot: opts.AllowRoot, RestartTime: opts.RestartTime,
	})
	if err != nil {
		return nil, errors.Join(err, p.Phone.Close())
	}
	p.shutDown = sync.OnceValue(func() error { return errors.Join(p.daemon.Close(), p.Phone.Close()) })
	p.unwatch = context.AfterFunc(ctx, func() { _ = p.shutDown() }) // Close gives the same error again
	return p, nil
}

// Addr is what "adb connect" takes. The phone must have a listener.
func (p *Phone) Addr() string { return p.daemon.Addr() }

// Connect makes a connection to the phone's daemon in memory, for adb.DirectVia.
func (p *Phone) Connect(ctx context.Context) (net.Conn, error) { return p.daemon.Connect(ctx) }

// Close switches the phone off and deletes its files.
func (p *Phone) Close() error {
	p.unwatch()
	return p.shutDown()
}
