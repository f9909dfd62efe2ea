package uitree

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

	// The point to touch is so far from the centre, unless its place is lost.
	offX, offY int
	lost       bool
	// end, unless it is zero, is the index of an element that lies within its bounds but is not its own.
	end int
}

// ID returns the resource id without its package, such as "search".
func (e Element) ID() string { return shortID(e.ResourceID) }

// Aim returns the point at which to touch the element: its centre, unless another
// control or window lies there. In a cut dump, an element's place may not be known.
func (e Element) Aim() (x, y int, known bool) {
	x, y = e.Bounds.Center()
	return x + e.offX, y + e.offY, !e.lost
}

// Elements numbers, in document order, the nodes on the screen that have a label or take
// input, and are not wholly covered. It leaves out the nodes in except, but not their children.
func (t *Tree) Elements(except ...*Node) []Element { return t.ElementsIn(Scope{Except: except}) }

// ElementsIn is [Tree.Elements] for a part of the screen.
func (t *Tree) ElementsIn(scope Scope) []Element {
	l := t.layOut(scope)
	elements := make([]Element, 0, len(l.nodes))
	type holder struct {
		*Node
		index int
	}
	var holders []holder
	for i, n := range l.nodes {
		reach, hidden := l.reach(i)
		if hidden {
			continue
		}
		for ; len(holders) > 0 && !holders[len(holders)-1].holds(n.Node); holders = holders[:len(holders)-1] {
			if e := &elements[holders[len(holders)-1].index]; e.Bounds.Intersect(n.bounds) == n.bounds {
				e.end = len(elements)
			}
		}
		e := Element{
			Index: len(elements), Text: n.Text, Description: n.Description, Hint: n.Hint,
			ResourceID: n.ResourceID, Class: n.Class, Bounds: n.bounds,
			Clickable: n.Clickable, LongClickable: n.LongClickable, Editable: n.Editable(),
			Focused: n.Focused, Scrollable: n.Scrollable, Checkable: n.Checkable, Checked: n.Checked,
			Selected: n.Selected, Password: n.Password, Disabled: !n.Enabled, lost: reach.Empty(),
		}
		if !e.lost {
			x, y := n.bounds.Center()
			toX, toY := reach.Center()
			e.offX, e.offY = toX-x, toY-y
		}
		if e.role() != "" {
			holders = append(holders, holder{n.Node, e.Index})
		}
		elements = append(elements, e)
	}
	return elements
}

func (n *Node) matters() bool {
	return n.Text != "" || n.Description != "" || n.Scrollable || n.takesTouch()
}
