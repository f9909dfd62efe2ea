// Package phone is a simulated phone's system server: it installs apps, runs
// their processes, routes input to them and shows their windows. The commands
// that drive it from a shell are in package tools.
package phone

import (
	"context"
	"crypto/rand"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/sim/logd"
	"github.com/cartproof/cartproof/internal/sim/shell"
	"github.com/cartproof/cartproof/internal/sim/sysui"
	"github.com/cartproof/cartproof/internal/sim/vfs"
	"github.com/cartproof/cartproof/internal/tempdir"
)

// What the phone says it is.
const (
	Product = "cartproof_sim"
	Model   = "Cartproof Simulator"
	Device  = "sim"
)

// The processes that run from boot.
const (
	systemServerPID = 500
	systemUIPID     = 700
)

// Config says what a phone comes with.
type Config struct {
	Spec Spec
	// Apps are installed, and are the only ones that can be installed again.
	Apps []app.App
	// Storage, if set, has the phone's folder, and may have many others. Otherwise it makes one of its own.
	Storage *tempdir.Dir
	// Tunnel connects to the host through a port's reverse tunnel.
	Tunnel func(ctx context.Context, port int) (net.Conn, error)
}

// Phone is a running system. It is safe for concurrent use.
type Phone struct {
	Machine  *shell.Machine
	Log      logd.Log
	Failures failures.Board

	spec        Spec
	life        context.Context
	end         context.CancelFunc
	storage     *tempdir.Dir
	ownsStorage bool
	// dir is the phone's folder in storage.
	dir    string
	tunnel func(ctx context.Context, port int) (net.Conn, error)
	bars   []app.Process
	// packages has every app that the phone can run. The map never changes.
	packages map[string]*installation

	touches, keys, user atomic.Int64
	// routed counts the injections that were not dropped.
	routed atomic.Int64

	inputs  queue
	gesture gesture // belongs to the goroutine of inputs

	mu        sync.Mutex
	front     *process // nil stands for the launcher, until it is needed
	dialog    *dialog
	settings  map[setting]string
	clipboard string
	copied    time.Time         // when the clipboard's preview came up
	typing    *process          // the one that asked for the keyboard
	orphan    *installation     // an app whose activity is in front with no process
	scales    map[string]string // the animation scales in force
	listeners map[int]*listener
	automated bool
	lastDump  dump
}

// Boot starts a phone, whose apps keep their data in a new temporary folder until Close.
func Boot(cfg Config) (*Phone, error) {
	if err := cfg.Spec.Check(); err != nil {
		return nil, err
	}
	storage := cfg.Storage
	if storage == nil {
		var err error
		if storage, err = tempdir.New(tempdir.Phone); err != nil {
			return nil, fmt.Errorf("make the simulated phone's storage: %w", err)
		}
	}
	p := &Phone{
		storage: storage, ownsStorage: cfg.Storage == nil, dir: filepath.Join(storage.Path, rand.Text()),
		tunnel: cfg.Tunnel, spec: cfg.Spec.withDefaults(), scales: map[string]string{},
		packages: map[string]*installation{}, settings: defaultSettings(), listeners: map[int]*listener{},
	}
	p.bars = sysui.Bars(p.Screen(), p.Window())
	p.life, p.end = context.WithCancel(context.Background())
	p.Machine = shell.NewMachine(p.life, layOutFiles())
	p.Machine.Register(shell.Task{PID: systemServerPID, Name: "system_server", User: systemUser(), Kill: func() {}})
	p.Machine.Register(shell.Task{PID: systemUIPID, Name: sysui.BarsPackage, User: systemUser(), Kill: func() {}})
	builtins := []app.App{sysui.Launcher(p), sysui.Settings(p)}
	for i, program := range append(builtins, cfg.Apps...) {
		if err := p.add(program, i < len(builtins)); err != nil {
			p.Close()
			return nil, err
		}
	}
	return p, nil
}

// Close ends every process and deletes the apps' data.
func (p *Phone) Close() error {
	p.mu.Lock()
	p.end()
	p.mu.Unlock()
	p.Machine.Wait()
	p.inputs.drain()
	for _, inst := range p.packages {
		_ = p.whileStopped(inst, "shutdown", nil) // no work, so no error
	}
	if p.ownsStorage {
		return p.storage.Remove()
	}
	return os.RemoveAll(p.dir)
}

func systemUser() vfs.User { return vfs.User{ID: 1000, Name: "system"} }

func layOutFiles() *vfs.FS {
	const dir = fs.ModeDir
	files := vfs.New()
	files.Put(
		vfs.Entry{Path: "/data", Mode: dir | 0o771, Owner: systemUser()},
		vfs.Entry{Path: "/data/app", Mode: dir | 0o771, Owner: systemUser()},
		vfs.Entry{Path: "/data/data", Mode: dir | 0o771, Owner: systemUser()},
		vfs.Entry{Path: "/data/user", Mode: dir | 0o511, Owner: systemUser()},
		vfs.Entry{Path: "/data/user/0", Target: "/data/data"},
		vfs.Entry{Path: "/data/local", Mode: dir | 0o751},
		vfs.Entry{Path: "/data/local/tmp", Mode: dir | 0o771, Owner: vfs.Shell()},
		vfs.Entry{Path: "/storage/emulated/0", Mode: dir | 0o770, Owner: vfs.Shell()},
		vfs.Entry{Path: "/storage/emulated/0/Download", Mode: dir | 0o770, Owner: vfs.Shell()},
		vfs.Entry{Path: "/sdcard", Target: "/storage/emulated/0"},
		vfs.Entry{Path: "/bin", Target: shell.Bin},
		vfs.Entry{Path: "/dev/null", Mode: 0o666, Device: vfs.Null()},
		vfs.Entry{Path: "/dev/urandom", Mode: 0o666, Device: vfs.Device(rand.Read)},
		vfs.Entry{Path: "/dev/zero", Mode: 0o666, Device: vfs.Device(func(p []byte) (int, error) {
			clear(p)
			return len(p), nil
		})},
	)
	return files
}
