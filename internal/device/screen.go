package device

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/uitree"
)

const systemUI = "com.android.systemui"

// place is what is in front.
type place int

const (
	elsewhere place = iota
	inApp
	onLauncher
	underDialog
	// underRequest is the dialog in which Android asks whether the app may have a permission.
	underRequest
)

// screenState is what the bridge reads from one UI tree.
type screenState struct {
	place place
	pkg   string
	// front has only the windows of pkg.
	front        *uitree.Tree
	view         action.View
	markerNode   *uitree.Node
	marker       marker
	dialogButton uitree.Rect
	// busy is the id of a view that shows only while the app works.
	busy string
	// asked is when the tree was asked for.
	asked time.Time
}

// signature is equal for two screens that an agent could not tell apart.
func (s screenState) signature() string { return fmt.Sprint(s.view.Elements) }

// mayBeShown is false for a screen that no look accepts.
func (s screenState) mayBeShown() bool {
	return s.place != elsewhere && s.place != underDialog && s.busy == "" && (s.marker.idle || !s.marker.found)
}

// marker is the state that the app reports in the description of one of its views.
type marker struct {
	found, idle bool
	revision    *int64
	// counts is whether the app reports inputs at all.
	counts bool
	inputs int
	// run identifies the app's process.
	run string
}

func (b *Bridge) recognise(tree *uitree.Tree) screenState {
	if button := tree.ErrorDialog(); button != nil {
		return screenState{place: underDialog, dialogButton: button.Bounds}
	}
	seen := screenState{pkg: frontPackage(tree, b.profile.App.Package, b.launcher)}
	switch seen.pkg {
	case b.profile.App.Package:
		seen.place = inApp
	case b.launcher:
		seen.place = onLauncher
	}
	if request := tree.PermissionRequest(); request != nil {
		seen.place, seen.pkg = underRequest, request.Package
	}
	// A resident server also dumps the system bars, whose clock is not part of a task.
	seen.front = &uitree.Tree{Rotation: tree.Rotation, Roots: slices.DeleteFunc(slices.Clone(tree.Roots), func(root *uitree.Node) bool { return root.Package != seen.pkg })}
	if m := b.profile.Marker; m != nil && seen.place == inApp {
		if seen.markerNode = seen.front.First(uitree.Selector{ID: m.ResourceID}); seen.markerNode != nil {
			seen.marker = readMarker(m, seen.markerNode.Description)
		}
	}
	for _, id := range b.profile.Settle.Busy {
		if seen.front.First(uitree.Selector{ID: id}) != nil {
			seen.busy = id
		}
	}
	return seen
}

// frontPackage returns the first of the known packages that has a window, or else any other.
func frontPackage(tree *uitree.Tree, known ...string) string {
	packages := make([]string, len(tree.Roots))
	for i, root := range tree.Roots {
		packages[i] = root.Package
	}
	for _, pkg := range known {
		if slices.Contains(packages, pkg) {
			return pkg
		}
	}
	if i := slices.IndexFunc(packages, func(pkg string) bool { return pkg != systemUI }); i >= 0 {
		return packages[i]
	}
	return systemUI
}

func readMarker(m *profile.Marker, description string) marker {
	groups := m.Pattern.FindStringSubmatch(description)
	if groups == nil {
		return marker{}
	}
	read := marker{found: true}
	for i, name := range m.Pattern.SubexpNames() {
		number, err := strconv.ParseInt(groups[i], 10, 64)
		switch {
		case name == "state":
			read.idle = groups[i] == "idle"
		case name == "run":
			read.run = groups[i]
		case name != "" && err != nil:
			return marker{}
		case name == "revision":
			read.revision = &number
		case name == "inputs":
			read.counts, read.inputs = true, int(number)
		}
	}
	return read
}
