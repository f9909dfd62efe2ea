package tools

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/cartproof/cartproof/internal/rollout/fastpng"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/sim/hierarchy"
	"github.com/cartproof/cartproof/internal/sim/paint"
	"github.com/cartproof/cartproof/internal/sim/phone"
	"github.com/cartproof/cartproof/internal/sim/shell"
)

// A dump waits for a busy app, as Android's waits for a second of quiet. It waits less,
// so that a slow reply or a slowed write still shows the bridge a busy screen.
const (
	idleWait         = 100 * time.Millisecond
	idleWaitIfSlowed = 5 * time.Millisecond
)

const (
	defaultDumpFile = "/sdcard/window_dump.xml"
	notIdle         = "ERROR: could not get idle state."
	nullRoot        = "ERROR: null root node returned by UiTestAutomationBridge."
	displaysWarning = "[Warning] Multiple displays were found, but no display id was specified! " +
		"Defaulting to the first display found, however this default is not guaranteed to be consistent across captures.\n"
)

func (t *tools) uiautomator(p *shell.Process) int {
	if len(p.Args) < 2 || p.Args[1] != "dump" {
		return p.Failf("usage: uiautomator dump [--compressed] [FILE]")
	}
	file, style := defaultDumpFile, hierarchy.Style{}
	for _, arg := range p.Args[2:] {
		switch {
		case arg == "--compressed":
			style.Compressed = true
		case strings.HasPrefix(arg, "-"):
			return p.Failf("unknown option %s", arg)
		default:
			file = arg
		}
	}
	if t.phone.API() < 34 {
		style.Clip.Max = t.phone.AppSize()
	}
	release, err := t.phone.ConnectAutomation()
	if err != nil {
		return t.uncaught(p, err.Error())
	}
	defer release()
	return t.dump(p, style, file)
}

func (t *tools) dump(p *shell.Process, style hierarchy.Style, file string) int {
	board := &t.phone.Failures
	if !p.Sleep(board.Delays().Dump) {
		return shell.ExitHangUp
	}
	if board.Fires(failures.DumpNotIdle) {
		p.Sleep(board.Delays().Idle)
		fmt.Fprintln(p.Stderr, notIdle)
		return 0
	}
	if board.Fires(failures.DumpCrash) {
		return t.uncaught(p, "java.lang.NullPointerException: a null child in AccessibilityNodeInfoDumper.childNafCheck")
	}
	wait := idleWait
	if board.Delays().Write > 0 {
		wait = idleWaitIfSlowed
	}
	t.phone.AwaitIdle(p.Ctx, wait)
	xml, err := t.phone.Dump(p.Ctx, style, false)
	switch {
	case errors.Is(err, phone.ErrNullRoot):
		fmt.Fprintln(p.Stderr, nullRoot)
		return 0
	case err != nil:
		return t.uncaught(p, err.Error())
	case board.Fires(failures.DumpKilled):
		_ = writeFile(p, file, xml[:len(xml)/2])
		return killed(p)
	case board.Fires(failures.DumpErrorText):
		xml = []byte(nullRoot + "\n")
	}
	if !board.Fires(failures.DumpUnwritten) {
		_ = writeFile(p, file, xml) // Android reports success either way
	}
	return p.Printf("UI hierchary dumped to: %s\n", file)
}

// uncaught ends a Java tool as an exception does: the log has the cause, and the terminal has not.
func (t *tools) uncaught(p *shell.Process, exception string) int {
	t.phone.Log.Write(phone.FatalException(p.Machine.NewPID(), "", exception))
	return killed(p)
}

func killed(p *shell.Process) int {
	fmt.Fprintln(p.Stderr, "Killed")
	return shell.ExitKilled
}

func writeFile(p *shell.Process, name string, content []byte) error {
	file, err := p.Open(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

func (t *tools) screencap(p *shell.Process) int {
	w := &words{Process: p, rest: p.Args[1:]}
	asPNG, file := false, "/dev/stdout"
	for len(w.rest) > 0 {
		switch arg := w.next(); {
		case arg == "-p":
			asPNG = true
		case arg == "-d":
			if w.next() != displayID {
				return p.Failf("Failed to take screenshot. Status: -2")
			}
		case strings.HasPrefix(arg, "-"):
			return p.Failf("usage: screencap [-p] [-d display-id] [FILENAME]")
		default:
			asPNG, file = asPNG || strings.HasSuffix(arg, ".png"), arg
		}
	}
	if t.phone.Failures.Fires(failures.ScreencapWarning) {
		fmt.Fprint(p.Stderr, displaysWarning)
	}
	var picture []byte
	t.phone.Screenshot(p.Ctx, func(frame paint.Frame) {
		if asPNG {
			picture = fastpng.AppendBands(make([]byte, 0, 128<<10), frame.Size(), frame.Bands())
			return
		}
		const rgba8888, sRGB = 1, 1
		for _, word := range []uint32{uint32(frame.Size().X), uint32(frame.Size().Y), rgba8888, sRGB} {
			picture = binary.LittleEndian.AppendUint32(picture, word)
		}
		picture = append(picture, frame.Picture().Pix...)
	})
	return p.Check(file, writeFile(p, file, picture))
}

func (t *tools) wm(p *shell.Process) int {
	w := newWords(p)
	switch {
	case t.phone.Failures.Armed(failures.Booting):
		p.Failf("Can't find service: window")
		return 20
	case w.verb == "dismiss-keyguard":
		return 0 // this phone is never locked
	case w.verb != "size" && w.verb != "density":
		return w.unknownCommand()
	case len(w.rest) > 0:
		return w.illegal("this display's %s cannot be changed", w.verb)
	case w.verb == "size":
		return p.Printf("Physical size: %dx%d\n", t.phone.Screen().Dx(), t.phone.Screen().Dy())
	}
	return p.Printf("Physical density: %d\n", t.phone.Density())
}
