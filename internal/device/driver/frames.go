package driver

import (
	"context"
	"regexp"
	"strconv"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/uitree"
)

// framePattern matches [l,t][r,b], and API 26's (l,t)-(r,b).
const framePattern = `[\[(](-?\d+),(-?\d+)(?:\]\[|\)-\()(-?\d+),(-?\d+)[\])]`

var (
	displaySizes = regexp.MustCompile(`\bcur=(\d+)x(\d+) app=(\d+)x(\d+)`)
	// From API 30 each bar, and the keyboard, is a source of insets.
	insetsSource = regexp.MustCompile(`InsetsSource (?:id=\w+ )?type=(ITYPE_STATUS_BAR|ITYPE_(?:EXTRA_)?NAVIGATION_BAR|ITYPE_IME|statusBars|navigationBars|ime)` +
		` frame=` + framePattern + `.*? visible=(true|false)`)
	// Before that, the stable frame leaves out the bars, and the current one the keyboard too.
	stableFrame  = regexp.MustCompile(`\bmStable=` + framePattern)
	currentFrame = regexp.MustCompile(`\bmCur(?:rent)?=` + framePattern)
)

// Frames say how the screen is shared out, as it is turned now. An empty one is unknown, or absent.
type Frames struct {
	Screen uitree.Rect
	// Usable is the screen without the system bars that are shown.
	Usable   uitree.Rect
	Keyboard uitree.Rect
	// Dumped is what stock uiautomator cuts its bounds to below API 34. It lacks the
	// height of a cutout at the bottom, though the cutout is at the top.
	Dumped uitree.Rect
}

// Framer is a Driver that knows the frames of its latest tree.
type Framer interface{ Frames() Frames }

// ReadFrames asks the window manager.
func ReadFrames(ctx context.Context, sh adb.Runner) (Frames, error) {
	said, err := ask(ctx, sh, "dumpsys", "window")
	return parseFrames(said), cannot("find the system bars", err)
}

func parseFrames(said string) (f Frames) {
	if m := displaySizes.FindStringSubmatch(said); m != nil {
		f.Screen, f.Dumped = rectOf([]string{"0", "0", m[1], m[2]}), rectOf([]string{"0", "0", m[3], m[4]})
	}
	if sources := insetsSource.FindAllStringSubmatch(said, -1); sources != nil {
		f.Usable = f.Screen
		seen := map[string]bool{} // Other displays and windows list them again.
		for _, m := range sources {
			kind, frame := m[1], rectOf(m[2:])
			switch {
			case seen[kind] || m[6] == "false" || frame.Empty():
			case kind == "ITYPE_IME" || kind == "ime":
				f.Keyboard = frame
			default:
				f.Usable = f.Usable.Without(frame)
			}
			seen[kind] = true
		}
		return f
	}
	if m := stableFrame.FindStringSubmatch(said); m != nil {
		f.Usable = rectOf(m[1:])
	}
	if m := currentFrame.FindStringSubmatch(said); m != nil && rectOf(m[1:]).Bottom < f.Usable.Bottom {
		f.Keyboard = f.Usable
		f.Keyboard.Top = rectOf(m[1:]).Bottom
	}
	return f
}

func rectOf(numbers []string) uitree.Rect {
	var sides [4]int
	for i := range sides {
		sides[i], _ = strconv.Atoi(numbers[i]) // The patterns admit only digits.
	}
	return uitree.Rect{Left: sides[0], Top: sides[1], Right: sides[2], Bottom: sides[3]}
}
