package device

import (
	"io"

	"github.com/cartproof/cartproof/adb"
)

// shells opens a device's shells, each behind Options.WrapShell.
type shells struct {
	device *adb.Device
	wrap   func(adb.Runner) adb.Runner
}

func (s shells) NewSession(under []string, setup ...string) adb.Session {
	return s.wrapped(s.device.NewSession(under, setup...))
}

func (s shells) wrapped(shell adb.Session) adb.Session {
	if s.wrap == nil {
		return shell
	}
	return struct {
		adb.Runner
		io.Closer
	}{s.wrap(shell), shell}
}
