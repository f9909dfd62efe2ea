package tools

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/sim/phone"
	"github.com/cartproof/cartproof/internal/sim/shell"
)

const displayID = "0"

func (t *tools) getprop(p *shell.Process) int {
	build, debuggable := "user", "0"
	if t.userdebug {
		build, debuggable = "userdebug", "1"
	}
	props := map[string]string{
		"dev.bootcomplete": "1", "sys.boot_completed": "1", "init.svc.bootanim": "stopped",
		"persist.sys.locale": "en-US", "persist.sys.timezone": "UTC",
		"ro.build.fingerprint": fmt.Sprintf("cartproof/%s/%s:%s/SIM/1:%s/test-keys", phone.Product, phone.Device, t.phone.Release(), build),
		"ro.build.type":        build, "ro.debuggable": debuggable,
		"ro.build.version.release": t.phone.Release(), "ro.build.version.sdk": strconv.Itoa(t.phone.API()),
		"ro.product.brand": "cartproof", "ro.product.manufacturer": "cartproof", "ro.product.cpu.abi": "x86_64",
		"ro.product.name": phone.Product, "ro.product.model": phone.Model, "ro.product.device": phone.Device,
		"ro.boot.qemu": "1", "ro.serialno": "SIMULATED", "ro.sf.lcd_density": strconv.Itoa(t.phone.Density()),
	}
	w := newWords(p)
	if strings.HasPrefix(w.verb, "-") {
		return p.Failf("invalid option %s", w.verb)
	}
	if w.verb == "sys.boot_completed" && t.phone.Failures.Fires(failures.Booting) {
		delete(props, w.verb)
	}
	if w.verb != "" {
		value, found := props[w.verb]
		if !found {
			value = w.next()
		}
		return p.Printf("%s\n", value)
	}
	var all []string
	for _, name := range slices.Sorted(maps.Keys(props)) {
		all = append(all, fmt.Sprintf("[%s]: [%s]", name, props[name]))
	}
	return lines(p, all)
}

func (t *tools) settings(p *shell.Process) int {
	w := newWords(p)
	count, known := map[string]int{"list": 1, "get": 2, "delete": 2, "put": 3}[w.verb]
	if !known {
		return w.unknownCommand()
	}
	if option := w.option(); option != "" {
		return w.unknownOption(option)
	}
	if len(w.rest) != count {
		return w.invalid()
	}
	namespace, key := w.next(), w.next()
	if !slices.Contains([]string{"global", "secure", "system"}, namespace) {
		return w.illegal("Invalid namespace '%s'", namespace)
	}
	switch w.verb {
	case "list":
		return lines(p, t.phone.Settings(namespace))
	case "put":
		t.phone.PutSetting(namespace, key, w.next())
		return 0
	case "delete":
		rows := 0
		if t.phone.DeleteSetting(namespace, key) {
			rows = 1
		}
		return p.Printf("Deleted %d rows\n", rows)
	}
	value, found := t.phone.Setting(namespace, key)
	if !found {
		value = "null"
	}
	return p.Printf("%s\n", value)
}

// dumpsys prints, of each service, the few lines that tools search for.
func (t *tools) dumpsys(p *shell.Process) int {
	w := newWords(p)
	focus := t.phone.Focus()
	record := fmt.Sprintf("ActivityRecord{%x u0 %s t%d}", focus.PID, focus.Package.Component(), focus.Package.User.ID%100)
	switch w.verb {
	case "", "-l":
		return p.Printf("Currently running services:\n  SurfaceFlinger\n  activity\n  display\n  package\n  power\n  window\n")
	case "window":
		return p.Printf("%s  mCurrentFocus=Window{%x u0 %s}\n  mFocusedApp=%s\n", t.displayContents(), focus.PID, focus.Window, record)
	case "activity":
		if section := w.next(); section != "" && section != "top" && section != "activities" {
			return p.Printf("Bad activity command, or no activities match: %s\n", section)
		}
		return p.Printf("ACTIVITY MANAGER ACTIVITIES (dumpsys activity activities)\n  topResumedActivity=%s\n  ACTIVITY %s %x pid=%[3]d\n",
			record, focus.Package.Component(), focus.PID)
	case "display":
		return p.Printf("DISPLAY MANAGER (dumpsys display)\n  mViewports=[DisplayViewport{type=INTERNAL, valid=true, "+
			"displayId=0, orientation=0, deviceWidth=%d, deviceHeight=%d}]\n", t.phone.Screen().Dx(), t.phone.Screen().Dy())
	case "SurfaceFlinger":
		return p.Printf("Display %s (HWC display 0): port=0\n", displayID)
	case "power":
		return p.Printf("POWER MANAGER (dumpsys power)\n  mWakefulness=Awake\n  mHoldingDisplaySuspendBlocker=true\n")
	case "package":
		return t.dumpPackage(p, w.next())
	}
	fmt.Fprintf(p.Stderr, "Can't find service: %s\n", w.verb)
	return 0
}

// displayContents says where the bars and the keyboard are, in each level's words.
func (t *tools) displayContents() string {
	screen, window, keyboard, appSize := t.phone.Screen(), t.phone.Window(), t.phone.Keyboard(), t.phone.AppSize()
	text := fmt.Sprintf("WINDOW MANAGER DISPLAY CONTENTS (dumpsys window displays)\n  Display: mDisplayId=0\n"+
		"    init=%dx%d %ddpi cur=%[1]dx%[2]d app=%[4]dx%[5]d\n  Animation settings: disabled=false window=%s transition=%s animator=%s\n",
		screen.Dx(), screen.Dy(), t.phone.Density(), appSize.X, appSize.Y, t.phone.AnimationScale("window_animation_scale"),
		t.phone.AnimationScale("transition_animation_scale"), t.phone.AnimationScale("animator_duration_scale"))
	if t.phone.API() < 30 {
		current := window
		current.Max.Y = cmp.Or(keyboard.Min.Y, window.Max.Y)
		return text + fmt.Sprintf("    mStable=%v\n    mCur=%v\n", window, current)
	}
	kinds := []string{"id=1 type=statusBars", "id=2 type=navigationBars", "id=3 type=ime"}
	if t.phone.API() < 34 {
		kinds = []string{"type=ITYPE_STATUS_BAR", "type=ITYPE_NAVIGATION_BAR", "type=ITYPE_IME"}
	}
	for i, frame := range []image.Rectangle{image.Rect(0, 0, screen.Dx(), window.Min.Y), image.Rect(0, window.Max.Y, screen.Dx(), screen.Dy()), keyboard} {
		text += fmt.Sprintf("    InsetsSource %s frame=[%d,%d][%d,%d] visible=%t\n", kinds[i], frame.Min.X, frame.Min.Y, frame.Max.X, frame.Max.Y, !frame.Empty())
	}
	return text
}

func (t *tools) dumpPackage(p *shell.Process, name string) int {
	pkg, found := t.phone.Package(name)
	if !found {
		return p.Printf("Unable to find package: %s\n", name)
	}
	flags := "HAS_CODE"
	if pkg.System {
		flags = "SYSTEM " + flags
	} else if pkg.Debuggable {
		flags = "DEBUGGABLE " + flags
	}
	return p.Printf("Packages:\n  Package [%s] (%x):\n    appId=%[2]d\n    versionCode=%d minSdk=26 targetSdk=%d\n"+
		"    versionName=%s\n    dataDir=/data/user/0/%[1]s\n    pkgFlags=[ %[6]s ]\n",
		name, pkg.User.ID, pkg.VersionCode, t.phone.API(), pkg.VersionName, flags)
}
