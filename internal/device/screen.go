package device

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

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
)

// screenState is what the bridge reads from one UI tree.
type screenState struct {
	place        place
	pkg          string
	view         action.View
	marker       marker
	dialogButton uitree.Rect
	// busy is the id of a view that shows only while the app works.
	busy string
}

// signature is equal for two screens that an agent could not tell apart.
func (s screenState) signature() string { return fmt.Sprint(s.view.Elements) }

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
	// A resident server also dumps the system bars, whose clock is not part of a task.
	front := &uitree.Tree{Roots: slices.DeleteFunc(slices.Clone(tree.Roots), func(root *uitree.Node) bool { return root.Package != seen.pkg })}
	var markerNode *uitree.Node
	if m := b.profile.Marker; m != nil && seen.place == inApp {
		if markerNode = front.First(uitree.Selector{ID: m.ResourceID}); markerNode != nil {
			seen.marker = readMarker(m, markerNode.Description)
		}
	}
	for _, id := range b.profile.Settle.Busy {
		if front.First(uitree.Selector{ID: id}) != nil {
			seen.busy = id
		}
	}
	seen.view = action.View{Size: b.size, Window: window(front, markerNode), Elements: front.Elements(markerNode)}
	if tree.Rotation%2 == 1 {
		seen.view.Size = action.Size{Width: b.size.Height, Height: b.size.Width}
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

// window returns the part of the screen in which a touch reaches the app.
func window(front *uitree.Tree, markerNode *uitree.Node) uitree.Rect {
	if markerNode != nil && len(markerNode.Children) > 0 {
		return markerNode.Bounds
	}
	return cmp.Or(front.First(uitree.Selector{ID: "android:id/content"}), front.Roots[0]).Bounds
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
