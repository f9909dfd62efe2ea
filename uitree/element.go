package uitree

import "slices"

// Element is a node that an agent can read or act on. Its rarer fields are left
// out of JSON while they are false or empty.
type Element struct {
	// Index is the element's place in the list, from 0.
	Index       int    `json:"index"`
	Text        string `json:"text"`
	Description string `json:"description"`
	ResourceID  string `json:"resource_id"`
	Class       string `json:"class"`
	// Bounds are cut to the element's window.
	Bounds     Rect `json:"bounds"`
	Clickable  bool `json:"clickable"`
	Editable   bool `json:"editable"`
	Focused    bool `json:"focused"`
	Scrollable bool `json:"scrollable"`
	Checked    bool `json:"checked"`

	Hint          string `json:"hint,omitempty"`
	Checkable     bool   `json:"checkable,omitempty"`
	LongClickable bool   `json:"long_clickable,omitempty"`
	Selected      bool   `json:"selected,omitempty"`
	Password      bool   `json:"password,omitempty"`
	Disabled      bool   `json:"disabled,omitempty"`
}

// ID returns the resource id without its package, such as "search".
func (e Element) ID() string { return shortID(e.ResourceID) }

// Elements numbers, in document order, the nodes on the screen that have a label
// or take input. It leaves out the nodes in except, but not their children.
func (t *Tree) Elements(except ...*Node) []Element {
	count := 0
	t.eachElement(except, func(*Node, Rect) { count++ })
	elements := make([]Element, 0, count)
	t.eachElement(except, func(n *Node, bounds Rect) {
		elements = append(elements, Element{
			Index: len(elements), Text: n.Text, Description: n.Description, Hint: n.Hint,
			ResourceID: n.ResourceID, Class: n.Class, Bounds: bounds,
			Clickable: n.Clickable, LongClickable: n.LongClickable, Editable: n.Editable(),
			Focused: n.Focused, Scrollable: n.Scrollable, Checkable: n.Checkable, Checked: n.Checked,
			Selected: n.Selected, Password: n.Password, Disabled: !n.Enabled,
		})
	})
	return elements
}

func (t *Tree) eachElement(except []*Node, visit func(*Node, Rect)) {
	for i, window := range t.Roots {
		walk(t.Roots[i:i+1], func(n *Node) bool {
			bounds := n.Bounds
			if !window.Bounds.Empty() {
				bounds = bounds.Intersect(window.Bounds)
			}
			if n.Visible && !bounds.Empty() && n.matters() && !slices.Contains(except, n) {
				visit(n, bounds)
			}
			return true
		})
	}
}

func (n *Node) matters() bool {
	return n.Text != "" || n.Description != "" ||
		n.Clickable || n.LongClickable || n.Checkable || n.Scrollable || n.Editable()
}
