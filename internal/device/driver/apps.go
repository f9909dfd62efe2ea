package driver

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/cartproof/cartproof/adb"
)

// commandTimeout leaves room for a cold start on a slow emulator.
const commandTimeout = 90 * time.Second

var (
	// launchError matches "Error: Activity class {…} does not exist." and its kind.
	launchError = regexp.MustCompile(`(?m)^(Error: |Security exception|Exception occurred|java\.lang\.\w+Exception).*`)
	// launchDone matches a launch that worked. A timeout is only a slow first frame.
	launchDone = regexp.MustCompile(`(?m)^(Status: (ok|timeout)|Warning: Activity not started)`)
)

// StartApp opens an activity as its icon would, with extras as strings. An app that
// is running is brought to the front.
func StartApp(ctx context.Context, sh adb.Runner, pkg, activity string, extras map[string]string) error {
	component := activity
	if !strings.Contains(activity, "/") {
		component = pkg + "/" + activity
	}
	args := []string{"am", "start", "-W", "-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER", "-n", component}
	for _, name := range slices.Sorted(maps.Keys(extras)) {
		args = append(args, "--es", name, extras[name])
	}
	out, err := run(ctx, sh, adb.Quote(args...))
	said := string(out.Stdout) + "\n" + string(out.Stderr)
	switch complaint := launchError.FindString(said); {
	case complaint != "":
		return fmt.Errorf("cannot start %s: %.300q", component, strings.TrimSpace(complaint))
	case err != nil:
		return fmt.Errorf("cannot start %s: %w", component, err)
	case !launchDone.MatchString(said):
		return fmt.Errorf("cannot start %s: %w", component, unexpected(said))
	}
	return nil
}

// LauncherActivity returns the activity that an app's icon opens, or "" if it has not exactly one.
func LauncherActivity(ctx context.Context, sh adb.Runner, pkg string) (string, error) {
	said, err := ask(ctx, sh, "cmd", "package", "resolve-activity", "--brief", "-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER", pkg)
	_, activity, _ := strings.Cut(said, pkg+"/")
	return activity, cannot("find the activity of "+pkg, err)
}

// ClearApp stops an app and wipes its data for the user in front. It stops other
// users' processes of the app too, which would pass for ours by their name.
func ClearApp(ctx context.Context, sh adb.Runner, pkg string) error {
	said, err := askScript(ctx, sh, adb.FindUser+` && { [ "$user" = 0 ] || `+adb.Quote("am", "force-stop", pkg)+`; } && pm clear --user "$user" `+adb.Quote(pkg))
	if err == nil && !strings.HasSuffix(said, "Success") {
		err = unexpected(said)
	}
	return cannot("clear "+pkg, err)
}

// ForceStop ends all of an app's processes, and keeps its data.
func ForceStop(ctx context.Context, sh adb.Runner, pkg string) error {
	_, err := ask(ctx, sh, "am", "force-stop", pkg)
	return cannot("stop "+pkg, err)
}

// Running reports whether an app's main process is alive.
func Running(ctx context.Context, sh adb.Runner, pkg string) (bool, error) {
	pid, err := PID(ctx, sh, pkg)
	return pid != "", err
}

// PID returns the id of an app's main process, or "" if it has none.
func PID(ctx context.Context, sh adb.Runner, pkg string) (string, error) {
	pid, err := ask(ctx, sh, "pidof", pkg)
	if err != nil && !foundNothing(err) {
		return "", fmt.Errorf("cannot tell whether %s is running: %w", pkg, err)
	}
	return pid, nil
}

// foundNothing tells a search without a match from a tool that failed.
func foundNothing(err error) bool {
	exit, exited := errors.AsType[*adb.ExitError](err)
	return exited && exit.ExitCode == 1 && len(exit.Stderr) == 0
}

// ask runs one command and returns its output, trimmed.
func ask(ctx context.Context, sh adb.Runner, args ...string) (string, error) {
	return askScript(ctx, sh, adb.Quote(args...))
}

func askScript(ctx context.Context, sh adb.Runner, script string) (string, error) {
	out, err := run(ctx, sh, script)
	return strings.TrimSpace(string(out.Stdout)), err
}

func run(ctx context.Context, sh adb.Runner, script string) (adb.Output, error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	return sh.Run(ctx, script)
}

// cannot says what failed, and is nil if err is.
func cannot(what string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot %s: %w", what, err)
}

func unexpected(said string) error {
	return fmt.Errorf("the device says %.200q", strings.TrimSpace(said))
}
