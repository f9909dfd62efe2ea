// Package sim starts simulated Android phones.
package sim

import (
	"context"
	"errors"
	"time"

	"github.com/cartproof/cartproof/internal/sim/adbd"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/faults"
)

type Options struct {
	Listen      string
	Apps        []app.App
	APK         []byte
	AllowRoot   bool
	RestartTime time.Duration
}
type Phone struct{}
type Snapshot struct{}

func Start(ctx context.Context, opts Options) (*Phone, error)  { return nil, errors.ErrUnsupported }
func (p *Phone) Addr() string                                  { return "" }
func (p *Phone) Close() error                                  { return nil }
func (p *Phone) Transport() *adbd.Server                       { return nil }
func (p *Phone) Inject(kind faults.Kind, times int)            {}
func (p *Phone) Struck(kind faults.Kind) int                   { return 0 }
func (p *Phone) SetDelays(delays faults.Delays)                {}
func (p *Phone) ClearFaults()                                  {}
func (p *Phone) CrashApp(pkg string) error                     { return nil }
func (p *Phone) CrashAppNatively(pkg string) error             { return nil }
func (p *Phone) HangApp(pkg string) error                      { return nil }
func (p *Phone) KillApp(pkg string) error                      { return nil }
func (p *Phone) RestartApp(pkg string) error                   { return nil }
func (p *Phone) HangSystemUI()                                 {}
func (p *Phone) Exec(pkg, statement string) error              { return nil }
func (p *Phone) Checkpoint(pkg string) error                   { return nil }
func (p *Phone) ReplaceFile(path string, content []byte) error { return nil }
func (p *Phone) Save() (*Snapshot, error)                      { return nil, nil }
func (p *Phone) Restore(s *Snapshot) error                     { return nil }
