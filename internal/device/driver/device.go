package driver

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/adb"
)

var (
	displaySize  = regexp.MustCompile(`(?:Physical|Override) size: ([1-9]\d{0,5})x([1-9]\d{0,5})`)
	homeActivity = regexp.MustCompile(`(?m)^\s*([\w.]+)/([\w.$]+)\s*$`)

	focusedWindow = regexp.MustCompile(`mCurrentFocus=Window\{\w+ u\d+ ([\w.]+)/`)
	focusedApp    = regexp.MustCompile(`mFocusedApp=.*ActivityRecord\{\w+ u\d+ ([\w.]+)/`)
	// Windows are listed from the top, and only an activity's is named after one.
	topActivity = regexp.MustCompile(`Window #\d+ Window\{\w+ u\d+ ([\w.]+)/`)
)

// ErrStarting means that Android has no launcher yet.
var ErrStarting = errors.New("the device is still starting, or has not been unlocked since")

// ScreenSize returns the display's pixels in its natural orientation, as input and
// dumps count them.
func ScreenSize(ctx context.Context, sh adb.Runner) (width, height int, err error) {
	said, err := ask(ctx, sh, "wm", "size")
	sizes := displaySize.FindAllStringSubmatch(said, -1)
	if err == nil && sizes == nil {
		err = unexpected(said)
	}
	if err != nil {
		return 0, 0, fmt.Errorf("cannot read the screen's size: %w", err)
	}
	// An override comes last, and is the one in force.
	size := sizes[len(sizes)-1]
	width, _ = strconv.Atoi(size[1])
	height, _ = strconv.Atoi(size[2])
	return width, height, nil
}

// APILevel returns the device's Android API level.
func APILevel(ctx context.Context, sh adb.Runner) (int, error) {
	said, err := ask(ctx, sh, "getprop", "ro.build.version.sdk")
	level, parseErr := strconv.Atoi(said)
	if err == nil && parseErr != nil {
		err = unexpected(said)
	}
	return level, cannot("read the API level", err)
}

// Booted reports whether Android has finished starting.
func Booted(ctx context.Context, sh adb.Runner) (bool, error) {
	said, err := ask(ctx, sh, "getprop", "sys.boot_completed")
	return said == "1", err
}

// Wake turns the screen on, and passes a lock screen that asks for no secret.
func Wake(ctx context.Context, sh adb.Runner) error {
	_, err := run(ctx, sh, "input keyevent KEYCODE_WAKEUP && wm dismiss-keyguard")
	return cannot("wake the device", err)
}

// CloseShade closes the notification shade, which starting an app does not.
func CloseShade(ctx context.Context, sh adb.Runner) error {
	_, err := ask(ctx, sh, "cmd", "statusbar", "collapse")
	return cannot("close the notification shade", err)
}

// HomePackage returns the launcher that the Home key opens.
func HomePackage(ctx context.Context, sh adb.Runner) (string, error) {
	said, err := ask(ctx, sh, "cmd", "package", "resolve-activity", "--brief", "-a", "android.intent.action.MAIN", "-c", "android.intent.category.HOME")
	switch home := homeActivity.FindStringSubmatch(said); {
	case err != nil:
	case home == nil:
		err = unexpected(said)
	case strings.HasSuffix(home[2], "FallbackHome"):
		err = ErrStarting
	case home[1] == "android":
		err = errors.New("none is the default; press Home on the device and choose one")
	default:
		return home[1], nil
	}
	return "", fmt.Errorf("cannot find the launcher: %w", err)
}

// Foreground returns the package of the activity in front.
func Foreground(ctx context.Context, sh adb.Runner) (string, error) {
	said, err := ask(ctx, sh, "dumpsys", "window")
	if err != nil {
		return "", fmt.Errorf("cannot list the windows: %w", err)
	}
	// A popup or a dialog can have the focus, and some versions name no focus at all.
	for _, pattern := range []*regexp.Regexp{focusedWindow, focusedApp, topActivity} {
		if match := pattern.FindStringSubmatch(said); match != nil {
			return match[1], nil
		}
	}
	return "", errors.New("no activity is in front")
}
