package wire

// The window's size in units.
const (
	Width  = 360
	Height = 760
)

// TouchSlop is how many units a finger may move and still tap.
const TouchSlop = 8

// Screen is all that a front end needs to draw a page and react to input.
type Screen struct {
	// Name is the kind of page, such as "results".
	Name string `json:"name"`
	// Key tells a new page from a new state of the same page.
	Key string `json:"key"`
	// Back is the operation that the Back key sends.
	Back string `json:"back,omitempty"`
	// Face names the typeface of all text: see [FontPath]. Empty is the front end's own.
	Face string `json:"face,omitempty"`
	// Rigid forbids a front end with a window of another shape, such as a desktop's browser, to
	// rearrange the screen. Otherwise Root's children are bands, and Overlay is a centred dialog.
	Rigid bool `json:"rigid,omitempty"`
	// Root fills the window.
	Root Node `json:"root"`
	// Overlay is a dialog, sheet, drawer or drop-down, drawn at its Box over a dimmed Root.
	// While there is one, Root takes no input and is not in the accessibility tree.
	Overlay *Node `json:"overlay,omitempty"`
	// Outside is the operation that a tap beside the Overlay sends.
	Outside string `json:"outside,omitempty"`
	// Undimmed leaves Root as bright as it is, as under a drop-down.
	Undimmed bool `json:"undimmed,omitempty"`
}

// Kind says which view draws a node.
type Kind string

// The kinds of node, each with the class that it has in a UI tree.
const (
	Group  Kind = "group"  // android.widget.FrameLayout
	Scroll Kind = "scroll" // android.widget.ScrollView; scrollable if its children overflow, or it has More
	Strip  Kind = "strip"  // android.widget.HorizontalScrollView: a Scroll that moves sideways
	Text   Kind = "text"   // android.widget.TextView
	Button Kind = "button" // android.widget.Button
	Toggle Kind = "toggle" // android.widget.ToggleButton: a checkable button
	Field  Kind = "field"  // android.widget.EditText, of one line
	Image  Kind = "image"  // android.widget.ImageView

	// These are drawn as a Button is, so their box, dot, knob or arrow is their Art.
	Check  Kind = "check"  // android.widget.CheckBox
	Radio  Kind = "radio"  // android.widget.RadioButton
	Switch Kind = "switch" // android.widget.Switch
	Select Kind = "select" // android.widget.Spinner: a closed drop-down, whose Text is its choice
)

// Scrolls reports whether a drag moves the children of such a node.
func (k Kind) Scrolls() bool { return k == Scroll || k == Strip }

// Checkable reports whether the tree tells such a node's Checked.
func (k Kind) Checkable() bool { return k == Toggle || k == Check || k == Radio || k == Switch }

// The values of [Node.Types] that are not text.
const (
	TypesDelete = "\b"
	TypesEnter  = "\n"
)

// Align places text across its box. Text is always centred vertically.
type Align string

// The alignments.
const (
	Start  Align = ""
	Center Align = "center"
	End    Align = "end"
)

// Color is 0xAARRGGBB. Zero draws nothing.
type Color uint32

// Box is x, y, width and height in units, from the parent's top left corner.
type Box [4]int

// Node is one component. The backend has done the layout and applied the theme.
// Only groups, scroll nodes and strips have children, which do not overlap and are in
// reading order. A strip may lie in a scroll node; no other two that scroll are nested.
type Node struct {
	Kind Kind `json:"kind"`
	// ID becomes the resource id, Package + ":id/" + ID. Rows of a list share one,
	// and any node may have none.
	ID string `json:"id,omitempty"`
	// Name is never shown. It tells a field, scroll node or strip from the others of its
	// layer, and finds it again in the next screen. One scroll node in a layer may have none.
	Name        string `json:"name,omitempty"`
	Box         Box    `json:"box"`
	Text        string `json:"text,omitempty"`
	Description string `json:"desc,omitempty"`
	// Hint is drawn, faintly, in an empty field. Android reports it as the text.
	Hint    string `json:"hint,omitempty"`
	Heading bool   `json:"heading,omitempty"`

	// Tap, Submit and More are operations, which mean nothing to a front end.
	Tap    string `json:"tap,omitempty"`
	Submit string `json:"submit,omitempty"`
	// More is sent by a drag towards the end of a scroll node or strip that leaves it there.
	More string `json:"more,omitempty"`
	// LeastOffset is how far a scroll node that takes over an offset must at least be scrolled, to show what has opened in it.
	LeastOffset int `json:"least_offset,omitempty"`
	// Sends names the fields of this layer whose texts go with Tap or Submit: see [JoinFields].
	Sends []string `json:"sends,omitempty"`
	// Types makes the node a key of a drawn keyboard, and is the text that it types,
	// TypesDelete or TypesEnter. Such a node has no Tap.
	Types string `json:"types,omitempty"`

	Checked  bool `json:"checked,omitempty"`
	Disabled bool `json:"disabled,omitempty"`
	Focused  bool `json:"focused,omitempty"`
	// Selected marks the open tab.
	Selected bool `json:"selected,omitempty"`
	// Repeats marks a control that is meant to be tapped several times in a row. The page
	// that a person plays drops the second click of a double click on any other.
	Repeats bool `json:"repeats,omitempty"`
	// Replace drops what was typed into a named field, even if its Text has not changed.
	Replace bool `json:"replace,omitempty"`

	Fill   Color `json:"fill,omitempty"`
	Border Color `json:"border,omitempty"` // one unit wide, inside the box
	Radius int   `json:"radius,omitempty"`
	Ink    Color `json:"ink,omitempty"`
	Size   int   `json:"size,omitempty"` // the font's em, in units
	Bold   bool  `json:"bold,omitempty"`
	Strike bool  `json:"strike,omitempty"`
	Align  Align `json:"align,omitempty"`
	Pad    int   `json:"pad,omitempty"`   // left and right of the text
	Lines  int   `json:"lines,omitempty"` // text wraps to so many, then ends in an ellipsis; 0 is 1
	// PadStart and PadEnd add to Pad on one side, to leave room for Art.
	PadStart int `json:"pad_start,omitempty"`
	PadEnd   int `json:"pad_end,omitempty"`

	// Art is drawn in order, in the largest square that is centred in ArtBox, which
	// is measured from this node's corner, or else in the whole box.
	ArtBox   *Box    `json:"art_box,omitempty"`
	Art      []Shape `json:"art,omitempty"`
	Children []Node  `json:"children,omitempty"`
}

// Overflow is how many units a scroll node or a strip can move.
func (n *Node) Overflow() int {
	axis := 1
	if n.Kind == Strip {
		axis = 0
	}
	end := n.Box[axis+2]
	for i := range n.Children {
		box := &n.Children[i].Box
		end = max(end, box[axis]+box[axis+2])
	}
	return end - n.Box[axis+2]
}

// Shape is a filled figure on a canvas of 100 by 100: its form, its Color, and
// then the numbers that the form takes.
type Shape []int64

// The forms of a Shape.
const (
	RoundRect = iota // x, y, width, height, corner radius
	Ellipse          // x, y, width, height
	Polygon          // x and y of each corner
	Stroke           // thickness, then x and y of each point; round ends and joins
)
