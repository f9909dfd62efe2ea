// Package uitree parses, searches and compacts Android UI hierarchies.
//
// [Parse] reads the XML of stock uiautomator, Appium and uiautomator2, with the
// noise that real dumps have: text around the XML, a byte order mark, invalid
// UTF-8, several windows and tags named after classes. A failed or cut dump is
// an error, never an empty screen.
//
// A [Tree] has every [Node]. [Tree.Find] picks nodes by [Selector],
// [Tree.Elements] numbers those that an agent can read or act on, and [Compact]
// writes them for a prompt.
package uitree

import "strings"

// Tree is one dump of the screen.
type Tree struct {
	// Rotation counts quarter turns from the display's natural orientation.
	Rotation int
	// Roots has a node for each window. A parsed tree has at least one.
	Roots []*Node
}

// Node is one view.
type Node struct {
	Text        string `json:"text"`
	Description string `json:"description"`
	// Hint is reported only by recent versions of Android. On all of them, Text
	// holds the hint while a field is empty.
	Hint string `json:"hint"`
	// ResourceID is whole, such as "com.example:id/search".
	ResourceID string `json:"resource_id"`
	Class      string `json:"class"`
	Package    string `json:"package"`
	Bounds     Rect   `json:"bounds"`
	// Depth is 1 for a root.
	Depth int `json:"depth"`

	Clickable     bool `json:"clickable"`
	LongClickable bool `json:"long_clickable"`
	Checkable     bool `json:"checkable"`
	Checked       bool `json:"checked"`
	Enabled       bool `json:"enabled"`
	Focusable     bool `json:"focusable"`
	Focused       bool `json:"focused"`
	Scrollable    bool `json:"scrollable"`
	Password      bool `json:"password"`
	Selected      bool `json:"selected"`
	// Visible is false only where the dump says so. Stock dumps omit hidden views.
	Visible bool `json:"visible"`

	Parent   *Node   `json:"-"`
	Children []*Node `json:"-"`

	// drawingOrder ranks siblings from the bottom. Only recent dumps have it.
	drawingOrder int
}

// Nodes lists every node in document order.
func (t *Tree) Nodes() []*Node { return t.Find(Selector{}) }

// walk visits nodes in document order until visit returns false.
func walk(nodes []*Node, visit func(*Node) bool) bool {
	for _, node := range nodes {
		if !visit(node) || !walk(node.Children, visit) {
			return false
		}
	}
	return true
}

// ID returns the resource id without its package, such as "search".
func (n *Node) ID() string { return shortID(n.ResourceID) }

// Editable reports whether the node is a text field. Dumps have no such
// attribute, but Compose, Flutter and WebView all report their fields as EditText.
func (n *Node) Editable() bool {
	return strings.HasSuffix(n.Class, "EditText") || strings.HasSuffix(n.Class, "AutoCompleteTextView") ||
		strings.HasSuffix(n.Class, "SearchAutoComplete")
}

// ErrorDialog returns the button that dismisses Android's "isn't responding" or
// "keeps stopping" dialog, or nil if none is shown. It prefers Wait, which kills nothing.
func (t *Tree) ErrorDialog() *Node {
	for _, id := range []string{"android:id/aerr_wait", "android:id/aerr_close"} {
		if button := t.First(Selector{ID: id, Package: "android"}); button != nil {
			return button
		}
	}
	return nil
}

// PermissionRequest returns the window in which Android asks the user to grant an app a
// permission, or nil if none is shown.
func (t *Tree) PermissionRequest() *Node {
	isAnswer := func(n *Node) bool {
		return strings.HasPrefix(n.ID(), "permission_allow") || strings.HasPrefix(n.ID(), "permission_deny")
	}
	for _, window := range t.Roots {
		// Makers rename these packages, but keep their endings.
		asks := strings.HasSuffix(window.Package, ".permissioncontroller") || strings.HasSuffix(window.Package, ".packageinstaller") ||
			window.Package == "com.lbe.security.miui"
		if asks && len(window.Find(Selector{Where: isAnswer})) > 0 {
			return window
		}
	}
	return nil
}

func shortID(id string) string {
	if _, short, found := strings.Cut(id, ":id/"); found {
		return short
	}
	return id
}
