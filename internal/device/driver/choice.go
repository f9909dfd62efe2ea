package driver

import (
	"cmp"
	"fmt"

	"github.com/cartproof/cartproof/uitree"
)

// The values of --driver. The last two are also the drivers' names.
const (
	// Auto is the builtin driver if that passes its self-test, and otherwise the stock one.
	Auto        = "auto"
	BuiltinName = "builtin"
	StockName   = "stock"
)

// CheckChoice refuses a driver's name that is unknown, or at odds with a uiautomator2 jar.
// An empty name is Auto.
func CheckChoice(name, uiautomator2Jar string) error {
	switch name = cmp.Or(name, Auto); {
	case name != Auto && name != BuiltinName && name != StockName:
		return fmt.Errorf("there is no driver %.40q; choose auto, builtin or stock", name)
	case name != Auto && uiautomator2Jar != "":
		return fmt.Errorf("name the driver %s or a uiautomator2 jar, not both", name)
	}
	return nil
}

// Difference names the first node in which the builtin driver's tree differs from the stock
// driver's, or returns "". It allows for the stock dumper's habits: that may report no hints,
// and below API 34 it cuts all bounds short of the screen's bottom.
func Difference(builtin, stock *uitree.Tree) string {
	ours, theirs, clip := builtin.Nodes(), stock.Nodes(), stock.Roots[0].Bounds
	for i := range min(len(ours), len(theirs)) {
		if a, b := factsOf(ours[i], clip), factsOf(theirs[i], clip); a != b {
			return fmt.Sprintf("node %d is %.300s, but %.300s in the stock dump", i, fmt.Sprint(a), fmt.Sprint(b))
		}
	}
	switch {
	case len(ours) != len(theirs):
		return fmt.Sprintf("it has %d nodes, and the stock dump %d", len(ours), len(theirs))
	case builtin.Rotation != stock.Rotation:
		return fmt.Sprintf("its rotation is %d, and the stock dump's %d", builtin.Rotation, stock.Rotation)
	}
	return ""
}

// nodeFacts is what both drivers report of a node.
type nodeFacts struct {
	Depth  int
	Texts  [5]string
	Bounds uitree.Rect
	States [10]bool
}

func factsOf(n *uitree.Node, clip uitree.Rect) nodeFacts {
	bounds := n.Bounds.Intersect(clip)
	if bounds.Empty() {
		bounds = uitree.Rect{}
	}
	return nodeFacts{
		n.Depth, [...]string{n.Class, n.ResourceID, n.Text, n.Description, n.Package}, bounds,
		[...]bool{n.Clickable, n.LongClickable, n.Checkable, n.Checked, n.Enabled, n.Focusable, n.Focused, n.Scrollable, n.Password, n.Selected},
	}
}
