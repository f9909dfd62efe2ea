package device

import (
	"cmp"
	"context"

	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/uitree"
)

// keyboardLabel stands in the list for what the keyboard covers.
const keyboardLabel = "Keyboard (navigate_back hides it)"

// outline is the part of a tree that changes when the system bars do.
type outline struct {
	rotation      int
	root, content uitree.Rect
}

// readFrames finds the system bars and the keyboard, which a dump does not show. It
// asks again only when they may have moved.
func (b *Bridge) readFrames(ctx context.Context, front *uitree.Tree) error {
	if framer, ok := b.driver.(driver.Framer); ok {
		b.frames = framer.Frames()
		return nil
	}
	now := outline{front.Rotation, front.Roots[0].Bounds, content(front)}
	if stock, ok := b.driver.(*driver.Stock); ok && stock.FramesOfTree() != nil {
		b.frames, b.framed = *stock.FramesOfTree(), now
		return nil
	}
	typing := front.First(uitree.Selector{Where: func(n *uitree.Node) bool { return n.Focused && n.Editable() }}) != nil
	if now == b.framed && !typing && b.frames.Keyboard.Empty() {
		return nil
	}
	frames, err := driver.ReadFrames(ctx, b.run)
	if err == nil {
		b.frames, b.framed = frames, now
	}
	return err
}

func content(front *uitree.Tree) uitree.Rect {
	return cmp.Or(front.First(uitree.Selector{ID: "android:id/content"}), front.Roots[0]).Bounds
}

// view returns what the agent is shown of a tree.
func (b *Bridge) view(tree *uitree.Tree, seen screenState) action.View {
	frames, root := b.frames, seen.front.Roots[0].Bounds
	view := action.View{Size: b.size, Window: frames.Usable, Keyboard: cmp.Or(frames.Keyboard, keyboardWindow(tree, seen.pkg, root))}
	if tree.Rotation%2 == 1 {
		view.Size = action.Size{Width: b.size.Height, Height: b.size.Width}
	}
	scope := uitree.Scope{Package: seen.pkg, Area: frames.Usable, Except: []*uitree.Node{seen.markerNode}}
	if frames.Usable.Empty() || root.Intersect(frames.Screen) != root {
		view.Window = windowByTree(seen.front)
	} else {
		if _, stock := b.driver.(*driver.Stock); stock && b.api < firstUncutAPI {
			scope.Cut = frames.Dumped
		}
		if seen.marker.counts {
			// A touch beside its window would never be counted.
			view.Window = view.Window.Intersect(scope.Uncut(root))
		}
	}
	view.Window = view.Window.Without(view.Keyboard)
	scope.Area = view.Window
	view.Elements = tree.ElementsIn(scope)
	if !view.Keyboard.Empty() {
		view.Elements = append(view.Elements, uitree.Element{Index: len(view.Elements), Description: keyboardLabel, Bounds: view.Keyboard})
	}
	return view
}

// keyboardWindow finds the keyboard in a dump of all windows: another app's, along the bottom of this one's.
func keyboardWindow(tree *uitree.Tree, pkg string, app uitree.Rect) uitree.Rect {
	for _, window := range tree.Roots {
		r := window.Bounds
		if window.Package != pkg && window.Package != systemUI && r.Width() >= app.Width() && r.Top > app.Top && r.Bottom >= app.Bottom {
			return r
		}
	}
	return uitree.Rect{}
}

// windowByTree is for a window manager whose words are unknown: it returns the app's
// content and every element around that, such as an action bar's.
func windowByTree(front *uitree.Tree) uitree.Rect {
	window := content(front)
	for _, element := range front.Elements() {
		window = window.Union(element.Bounds)
	}
	for _, id := range []string{"android:id/statusBarBackground", "android:id/navigationBarBackground"} {
		if bar := front.First(uitree.Selector{ID: id}); bar != nil {
			window = window.Without(bar.Bounds)
		}
	}
	return window
}
