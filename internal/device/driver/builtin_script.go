package driver

import (
	"crypto/rand"
	"slices"
	"time"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/device/driver/protocol"
)

// Script only reads, and is for the device server to run once the screen is as awaited. Under
// and Setup are as in [adb.Device.NewSession], and stay the same for an episode.
type Script struct {
	Under, Setup []string
	Text         string
	Limit        time.Duration
}

// serverShell is what is known, in one episode, of the shell that the server keeps.
type serverShell struct {
	open bool
	// refused is set once a new shell has failed, so that no step starts another in vain.
	refused bool
}

func (s *serverShell) request(script *Script) protocol.Script {
	if script == nil || s.refused {
		return protocol.Script{}
	}
	request := protocol.Script{Text: script.Text, Mark: rand.Text(), Limit: script.Limit}
	if !s.open {
		request.Shell = "exec " + adb.Quote(append(slices.Clip(script.Under), "sh")...)
		for _, setup := range script.Setup {
			request.Setup += adb.Quote("eval", setup) + "\n"
		}
	}
	return request
}

func (s *serverShell) note(status protocol.Status) {
	switch status {
	case protocol.Ran:
		s.open = true
	case protocol.Failed:
		s.open, s.refused = false, !s.open
	default:
	}
}

// ScriptOutput returns what the latest script printed, if it was run after the last tree was read.
func (b *Builtin) ScriptOutput() (out adb.Output, ran bool) {
	output := b.output
	b.output = protocol.Output{}
	return adb.Output{Stdout: output.Stdout, Stderr: output.Stderr}, output.Status == protocol.Ran
}
