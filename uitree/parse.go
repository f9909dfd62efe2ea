package uitree

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Limits on one dump.
const (
	MaxSize  = 16 << 20 // bytes
	MaxDepth = 1000
	MaxNodes = 200_000
)

// Causes of failure, for use with [errors.Is].
var (
	// ErrNoTree means that the dump failed: it has no hierarchy, or an empty one.
	ErrNoTree = errors.New("no UI tree")
	// ErrMalformed means that the XML is broken or cut short.
	ErrMalformed = errors.New("malformed UI tree")
	// ErrTooLarge means that the dump is past one of the limits.
	ErrTooLarge = errors.New("UI tree too large")
)

const (
	rootTag = "hierarchy"
	// usualNodeSize is a little under the bytes that a node takes in real dumps.
	usualNodeSize = 300
	maxBatch      = 1024
)

// Parse reads the first hierarchy in a dump, or all the windows of one made by
// "uiautomator dump --windows". It keeps no reference to data.
func Parse(data []byte) (*Tree, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("%w: the dump is over %d MB", ErrTooLarge, MaxSize>>20)
	}
	// Every string of the tree is a part of this one copy.
	p := parser{scanner: scanner{text: string(data)}}
	if !utf8.ValidString(p.text) {
		p.text = strings.ToValidUTF8(p.text, "\uFFFD")
	}
	if !p.seek(rootTag) {
		return nil, noTree(p.text)
	}
	preamble := p.text[:p.at]
	// A failed dump leaves the old file, which "dump; cat" then prints.
	if strings.HasPrefix(preamble, "ERROR: ") || strings.Contains(preamble, "\nERROR: ") {
		return nil, noTree(preamble[strings.Index(preamble, "ERROR: "):])
	}
	hasWindows := strings.Contains(preamble, "<displays")
	for more := true; more; more = hasWindows && p.seek(rootTag) {
		if err := p.hierarchy(); err != nil {
			return nil, err
		}
	}
	if hasWindows && !strings.Contains(p.text[p.at:], "</displays>") {
		return nil, errCut()
	}
	if len(p.pending) == 0 {
		return nil, fmt.Errorf("%w: the hierarchy is empty", ErrNoTree)
	}
	return &Tree{Rotation: p.rotation, Roots: p.adopt(0)}, nil
}

func noTree(text string) error {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if line == "" {
		return fmt.Errorf("%w: the dump is empty", ErrNoTree)
	}
	return fmt.Errorf("%w: the dump says %.200q", ErrNoTree, strings.TrimSpace(line))
}

// parser builds the tree. Nodes and lists of children are cut from batches, so
// that a usual dump takes a handful of allocations.
type parser struct {
	scanner
	rotation int
	count    int
	nodes    []Node
	lists    []*Node
	// pending holds the nodes whose parent has not ended yet.
	pending []*Node
}

func (p *parser) hierarchy() error {
	for {
		name, value, err := p.attribute()
		switch {
		case err != nil:
			return err
		case name == "rotation":
			p.rotation, _ = strconv.Atoi(value)
		case name == "":
			return p.content(rootTag, nil, 1)
		}
	}
}

// content reads from the end of a start tag to the end of its element.
func (p *parser) content(tag string, parent *Node, depth int) error {
	if isEmpty, err := p.endOfTag(); isEmpty || err != nil {
		return err
	}
	for {
		name, isEnd, err := p.nextTag()
		switch {
		case err != nil:
			return err
		case !isEnd:
			if err := p.node(name, parent, depth); err != nil {
				return err
			}
		case name != tag:
			return p.malformed("%.40q ends inside %.40q", name, tag)
		default:
			return nil
		}
	}
}

func (p *parser) node(tag string, parent *Node, depth int) error {
	switch p.count++; {
	case depth > MaxDepth:
		return fmt.Errorf("%w: it is over %d levels deep", ErrTooLarge, MaxDepth)
	case p.count > MaxNodes:
		return fmt.Errorf("%w: it has over %d nodes", ErrTooLarge, MaxNodes)
	case tag == rootTag:
		return p.malformed("a second hierarchy starts inside the first")
	}
	if len(p.nodes) == 0 {
		p.nodes = make([]Node, p.batch())
	}
	n := &p.nodes[0]
	p.nodes = p.nodes[1:]
	n.Parent, n.Depth, n.Enabled, n.Visible = parent, depth, true, true
	if tag != "node" {
		n.Class = tag
	}
	if err := p.attributes(n); err != nil {
		return err
	}
	p.pending = append(p.pending, n)
	firstChild := len(p.pending)
	if err := p.content(tag, n, depth+1); err != nil {
		return err
	}
	n.Children = p.adopt(firstChild)
	return nil
}

// adopt takes the pending nodes from first on.
func (p *parser) adopt(first int) []*Node {
	count := len(p.pending) - first
	if count == 0 {
		return nil
	}
	if len(p.lists) < count {
		p.lists = make([]*Node, count+p.batch())
	}
	list := p.lists[:count:count]
	copy(list, p.pending[first:])
	p.lists, p.pending = p.lists[count:], p.pending[:first]
	return list
}

func (p *parser) batch() int { return min(maxBatch, (len(p.text)-p.at)/usualNodeSize+16) }

func (p *parser) attributes(n *Node) error {
	for {
		name, value, err := p.attribute()
		if name == "" {
			return err
		}
		if name != "bounds" {
			n.set(name, value)
			continue
		}
		var ok bool
		if n.Bounds, ok = parseRect(value); !ok {
			return p.malformed("bad bounds %.60q", value)
		}
	}
}

func (n *Node) set(name, value string) {
	switch on := value == "true"; name {
	case "text":
		n.Text = unescape(value)
	case "content-desc":
		n.Description = unescape(value)
	case "hint":
		n.Hint = unescape(value)
	case "resource-id":
		n.ResourceID = unescape(value)
	case "class":
		n.Class = unescape(value)
	case "package":
		n.Package = unescape(value)
	case "clickable":
		n.Clickable = on
	case "long-clickable":
		n.LongClickable = on
	case "checkable":
		n.Checkable = on
	case "checked":
		n.Checked = on
	case "enabled":
		n.Enabled = on
	case "focusable":
		n.Focusable = on
	case "focused":
		n.Focused = on
	case "scrollable":
		n.Scrollable = on
	case "password":
		n.Password = on
	case "selected":
		n.Selected = on
	case "drawing-order":
		n.drawingOrder, _ = strconv.Atoi(value) // Without it, the document's order counts.
	case "displayed", "visible-to-user":
		n.Visible = on
	}
}
