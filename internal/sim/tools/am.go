package tools

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/sim/phone"
	"github.com/cartproof/cartproof/internal/sim/shell"
	"github.com/cartproof/cartproof/internal/sim/sysui"
)

const (
	actionMain     = "android.intent.action.MAIN"
	actionSettings = "android.settings.SETTINGS"
	actionDismiss  = "android.intent.action.CLOSE_SYSTEM_DIALOGS"
	categoryHome   = "android.intent.category.HOME"
	categoryLaunch = "android.intent.category.LAUNCHER"
)

type intent struct {
	action, data, pkg, class string
	categories               []string
	extras                   map[string]string
	// switches are the options that belong to the command and not to the intent.
	switches []string
}

// intent reads the rest of the words, or returns an exit code.
func (w *words) intent(switches ...string) (intent, int) {
	in := intent{extras: map[string]string{}}
	component := ""
	for option := w.option(); option != ""; option = w.option() {
		if slices.Contains(switches, option) {
			in.switches = append(in.switches, option)
			continue
		}
		left, value := len(w.rest), w.next()
		switch option {
		case "-a":
			in.action = value
		case "-c":
			in.categories = append(in.categories, value)
		case "-d":
			in.data = value
		case "-n":
			component = value
		case "-p":
			in.pkg = value
		case "-f": // flags arrange tasks, and an app here has one activity
		case "-e", "--es", "--ei", "--el", "--ez":
			left, in.extras[value] = left-1, w.next()
		default:
			return in, w.unknownOption(option)
		}
		if left < 1 {
			return in, w.illegal("Argument expected after %q", option)
		}
	}
	if last := w.next(); strings.Contains(last, "/") {
		component = last
	} else if last != "" {
		in.pkg = last
	}
	if component != "" {
		if in.pkg, in.class, _ = strings.Cut(component, "/"); in.class == "" {
			return in, w.illegal("Bad component name: %s", component)
		}
	}
	if in.pkg == "" && in.action == "" {
		return in, w.illegal("No intent supplied")
	}
	return in, 0
}

func (in intent) String() string {
	text := "Intent {"
	add := func(format, value string) {
		if value != "" {
			text += fmt.Sprintf(format, value)
		}
	}
	add(" act=%s", in.action)
	add(" cat=[%s]", strings.Join(in.categories, ","))
	add(" dat=%s", in.data)
	if in.class != "" {
		add(" cmp=%s", in.pkg+"/"+in.class)
	} else {
		add(" pkg=%s", in.pkg)
	}
	if len(in.extras) > 0 {
		text += " (has extras)"
	}
	return text + " }"
}

func (in intent) fullClass() string {
	return phone.Package{Manifest: app.Manifest{Package: in.pkg, Activity: in.class}}.Class()
}

func (t *tools) resolve(in intent) (phone.Package, bool) {
	switch {
	case in.class != "":
		pkg, found := t.phone.Package(in.pkg)
		return pkg, found && pkg.Class() == in.fullClass()
	case in.action == actionSettings:
		return t.phone.Package(sysui.SettingsPackage)
	case in.action != actionMain && in.action != "":
		return phone.Package{}, false
	case slices.Contains(in.categories, categoryHome):
		return t.phone.Package(sysui.LauncherPackage)
	}
	return t.phone.Package(in.pkg)
}

func (t *tools) am(p *shell.Process) int {
	w := newWords(p)
	switch w.verb {
	case "start", "start-activity":
		return t.start(w)
	case "get-current-user":
		return w.Printf("%d\n", t.phone.CurrentUser())
	case "broadcast":
		return t.broadcast(w)
	case "force-stop", "kill", "crash":
	default:
		return w.unknownCommand()
	}
	name, status := w.operand()
	// None of these says that the app was not running.
	switch {
	case status != 0:
	case w.verb == "force-stop":
		t.phone.ForceStop(name)
	case w.verb == "crash":
		_ = t.phone.CrashApp(name)
	case t.phone.Focus().Package.Package != name:
		_ = t.phone.KillApp(name)
	}
	return status
}

func (t *tools) start(w *words) int {
	in, status := w.intent("-W", "-S")
	if status != 0 {
		return status
	}
	wait := slices.Contains(in.switches, "-W")
	pkg, found := t.resolve(in)
	if found && slices.Contains(in.switches, "-S") {
		w.Printf("Stopping: %s\n", pkg.Package)
		t.phone.ForceStop(pkg.Package)
	}
	w.Printf("Starting: %s\n", in)
	complaints, began := w.Stderr, time.Now()
	if wait {
		complaints = w.Stdout
	}
	var launch phone.Launch
	err := phone.ErrUnknownPackage
	if found && !t.phone.Failures.Fires(failures.MissingActivity) {
		launch, err = t.phone.Launch(pkg.Package, in.extras)
	}
	switch {
	case err != nil && in.class != "":
		fmt.Fprintf(complaints, "Error type 3\nError: Activity class {%s/%s} does not exist.\n", in.pkg, in.fullClass())
	case err != nil:
		fmt.Fprintf(complaints, "Error: Activity not started, unable to resolve %s\n", in)
	case launch.WasInFront:
		fmt.Fprintln(complaints, "Warning: Activity not started, intent has been delivered to currently running top-most instance.")
	case !launch.Cold:
		fmt.Fprintln(complaints, "Warning: Activity not started, its current task has been brought to the front")
	}
	if err == nil && t.phone.Failures.Fires(failures.LostLaunch) {
		t.phone.LoseLaunch(launch)
	}
	if err != nil || !wait {
		return 0
	}
	// An app that crashed as it started is still "ok".
	if errors.Is(launch.Wait(w.Ctx), phone.ErrNotResponding) || t.phone.Failures.Fires(failures.LaunchTimeout) {
		return w.Printf("Status: timeout\nLaunchState: UNKNOWN (-1)\nActivity: %s\nWaitTime: 10000\nComplete\n", pkg.Component())
	}
	took := time.Since(began).Milliseconds()
	if t.phone.API() < 29 {
		return w.Printf("Status: ok\nActivity: %s\nThisTime: %d\nTotalTime: %[2]d\nWaitTime: %[2]d\nComplete\n", pkg.Component(), took)
	}
	state := "HOT"
	if launch.Cold {
		state = "COLD"
	} else if launch.WasInFront {
		state = "UNKNOWN (0)"
	}
	return w.Printf("Status: ok\nLaunchState: %s\nActivity: %s\nTotalTime: %d\nWaitTime: %[3]d\nComplete\n",
		state, pkg.Component(), took)
}

// broadcast has no receivers but the system's dialogs.
func (t *tools) broadcast(w *words) int {
	in, status := w.intent()
	if status != 0 {
		return status
	}
	if in.action == actionDismiss {
		t.phone.CloseDialogs()
	}
	return w.Printf("Broadcasting: %s\nBroadcast completed: result=0\n", in)
}

// monkey does only what it is mostly used for, which is to open an app.
func (t *tools) monkey(p *shell.Process) int {
	args := p.Args[1:]
	if len(args) < 3 || args[0] != "-p" ||
		!slices.Equal(args[2:], []string{"1"}) && !slices.Equal(args[2:], []string{"-c", categoryLaunch, "1"}) {
		return p.Failf("usage: monkey -p PACKAGE [-c %s] 1", categoryLaunch)
	}
	if _, err := t.phone.Launch(args[1], nil); err != nil {
		p.Printf("** No activities found to run, monkey aborted.\n")
		return 252
	}
	return p.Printf("Events injected: 1\n")
}
