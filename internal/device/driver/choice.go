package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/cartproof/cartproof/adb"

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

// Reading is one tree, and the driver that read it.
type Reading struct {
	Tree   *uitree.Tree
	Driver string
	// Fallback says why Auto did not take the builtin driver's.
	Fallback error
}

// ReadOnce opens a driver for one tree. For Auto it compares the two, if it has the server's jar.
func ReadOnce(ctx context.Context, device *adb.Device, name string, serverJar []byte, uiautomator2Jar string) (Reading, error) {
	builtin := NewBuiltin(device, serverJar, nil)
	defer builtin.Close()
	if name == BuiltinName {
		tree, err := ReadTree(ctx, builtin)
		return Reading{Tree: tree, Driver: BuiltinName}, err
	}
	other, err := Open(ctx, device, device, uiautomator2Jar)
	if err != nil {
		return Reading{}, err
	}
	defer other.Close()
	if name == StockName || uiautomator2Jar != "" || serverJar == nil {
		tree, err := ReadTree(ctx, other)
		return Reading{Tree: tree, Driver: other.Name()}, err
	}
	c, err := Compare(ctx, builtin, other)
	switch {
	case err != nil:
		return Reading{}, err
	case c.Unfit != nil:
		return Reading{Tree: c.Stock, Driver: StockName, Fallback: c.Unfit}, nil
	}
	return Reading{Tree: c.Builtin, Driver: BuiltinName}, nil
}

// Comparison is one screen as both drivers have read it, with the time that each took.
type Comparison struct {
	Stock, Builtin         *uitree.Tree
	StockTime, BuiltinTime time.Duration
	// Unfit says why the builtin driver cannot stand in for the stock one.
	Unfit error
}

// Compare has both drivers read the screen, more than once if they differ, as it may have
// changed between them. It leaves the server running. Its error is the stock driver's,
// or that of a device out of reach.
func Compare(ctx context.Context, builtin *Builtin, stock Driver) (c Comparison, err error) {
	const attempts = 3
	for range attempts {
		_ = builtin.Close() // It has no error, and frees the only UiAutomation connection.
		start := time.Now()
		if c.Stock, err = ReadTree(ctx, stock); err != nil {
			return c, err
		}
		c.StockTime = time.Since(start)
		if c.Unfit = builtin.Start(ctx); c.Unfit == nil {
			start = time.Now()
			c.Builtin, c.Unfit = ReadTree(ctx, builtin)
			c.BuiltinTime = time.Since(start)
		}
		if _, lost := errors.AsType[*adb.Error](c.Unfit); lost && !errors.Is(c.Unfit, adb.ErrRefused) && !errors.Is(c.Unfit, fs.ErrPermission) {
			return c, c.Unfit
		}
		if c.Unfit != nil {
			continue
		}
		difference := Difference(c.Builtin, c.Stock)
		if difference == "" {
			break
		}
		c.Unfit = fmt.Errorf("its tree differs from the stock driver's: %s", difference)
	}
	return c, nil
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
