package hybrid

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/uitree"
)

// The failure codes of the checks that run at every step.
const (
	InvalidUI  = "INVALID_UI"
	AppCrashed = "APP_CRASHED"
)

// CheckUI returns the VALID_UI row: whether an agent could act on this screen.
func CheckUI(tree *uitree.Tree) Result {
	hasWindow := slices.ContainsFunc(tree.Roots, func(root *uitree.Node) bool { return !root.Bounds.Empty() })
	hasControl := tree.First(uitree.Selector{Where: takesInput}) != nil
	return alwaysOn(ValidUI, InvalidUI,
		condition("tree", true, "a UI tree", ""),
		condition("window", hasWindow, "a window on the screen", "only empty bounds"),
		condition("controls", hasControl, "something to tap, type in or scroll", "nothing"),
		condition("error_dialog", tree.ErrorDialog() == nil, "no crash or ANR dialog", "such a dialog"),
	)
}

// UnreadableUI returns the VALID_UI row of a step whose dumps all failed.
func UnreadableUI(cause error) Result {
	return alwaysOn(ValidUI, InvalidUI, condition("tree", false, "a UI tree", cause.Error()))
}

// CheckCrashes returns the NO_CRASH row, from a description of each crash and ANR
// of the app since the episode began.
func CheckCrashes(crashes []string) Result {
	return alwaysOn(NoCrash, AppCrashed, condition("crash_log", len(crashes) == 0, "no crash or ANR", strings.Join(crashes, "; ")))
}

func takesInput(n *uitree.Node) bool {
	return n.Visible && n.Enabled && !n.Bounds.Empty() && (n.Clickable || n.Checkable || n.Scrollable || n.Editable())
}

func condition(name string, holds bool, expected, otherwise string) Check {
	if holds {
		return Check{Name: name, Passed: true, Expected: expected, Actual: expected}
	}
	return Check{Name: name, Expected: expected, Actual: otherwise}
}

func alwaysOn(verifierID, code string, checks ...Check) Result {
	for _, check := range checks {
		if !check.Passed {
			return NewResult(verifierID, TypeAlwaysOn, Fail, checks...).
				Because(code, fmt.Sprintf("expected %s, found %s", check.Expected, check.Actual))
		}
	}
	return NewResult(verifierID, TypeAlwaysOn, Pass, checks...)
}
