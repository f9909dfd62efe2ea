package uitree

import "strings"

// Selector picks the nodes that match every field that is set. The zero Selector picks all.
type Selector struct {
	Text                string
	TextContains        string
	Description         string
	DescriptionContains string
	// ID is a resource id, whole ("com.example:id/search") or short ("search").
	ID string
	// Class is whole ("android.widget.Button") or short ("Button").
	Class   string
	Package string
	// Where is any further condition.
	Where func(*Node) bool
}

// Matches reports whether s picks the node.
func (s Selector) Matches(n *Node) bool {
	return (s.ID == "" || s.ID == n.ResourceID || s.ID == n.ID()) &&
		(s.Text == "" || s.Text == n.Text) &&
		(s.Description == "" || s.Description == n.Description) &&
		(s.Class == "" || s.Class == n.Class || s.Class == shortClass(n.Class)) &&
		(s.Package == "" || s.Package == n.Package) &&
		strings.Contains(n.Text, s.TextContains) &&
		strings.Contains(n.Description, s.DescriptionContains) &&
		(s.Where == nil || s.Where(n))
}

// Find lists the nodes that s picks, in document order.
func (t *Tree) Find(s Selector) []*Node { return find(t.Roots, s) }

// First returns the first node that s picks, or nil.
func (t *Tree) First(s Selector) *Node {
	var first *Node
	walk(t.Roots, func(n *Node) bool {
		if s.Matches(n) {
			first = n
		}
		return first == nil
	})
	return first
}

// Find lists the nodes below n that s picks, in document order.
func (n *Node) Find(s Selector) []*Node { return find(n.Children, s) }

func find(roots []*Node, s Selector) []*Node {
	var found []*Node
	walk(roots, func(n *Node) bool {
		if s.Matches(n) {
			found = append(found, n)
		}
		return true
	})
	return found
}

func shortClass(class string) string { return class[strings.LastIndexByte(class, '.')+1:] }
