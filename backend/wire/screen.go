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
	// Root fills the window, and has at most one scroll node below it.
	Root Node `json:"root"`
	// Overlay is a modal pop-up, drawn over a dimmed Root. While there is one,
	// Root takes no input and is not in the accessibility tree.
	Overlay *Node `json:"overlay,omitempty"`
}

// Kind says which view draws a node.
type Kind string

// The kinds of node, each with the class that it has in a UI tree.
const (
	Group  Kind = "group"  // android.widget.FrameLayout
	Scroll Kind = "scroll" // android.widget.ScrollView; scrollable if its children overflow
	Text   Kind = "text"   // android.widget.TextView
	Button Kind = "button" // android.widget.Button
	Toggle Kind = "toggle" // android.widget.ToggleButton: a checkable button
	Field  Kind = "field"  // android.widget.EditText, of one line
	Image  Kind = "image"  // android.widget.ImageView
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
// Only groups and scroll nodes have children, which do not overlap and are in
// reading order.
type Node struct {
	Kind Kind `json:"kind"`
	// ID becomes the resource id, Package + ":id/" + ID. Rows of a list share one.
	ID          string `json:"id,omitempty"`
	Box         Box    `json:"box"`
	Text        string `json:"text,omitempty"`
	Description string `json:"desc,omitempty"`
	// Hint is drawn, faintly, in an empty field. Android reports it as the text.
	Hint    string `json:"hint,omitempty"`
	Heading bool   `json:"heading,omitempty"`

	// Tap and Submit are operations, which mean nothing to a front end.
	Tap    string `json:"tap,omitempty"`
	Submit string `json:"submit,omitempty"`

	Checked  bool `json:"checked,omitempty"`
	Disabled bool `json:"disabled,omitempty"`
	Focused  bool `json:"focused,omitempty"`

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

	// Art is drawn in order, in the largest square that is centred in the box.
	Art      []Shape `json:"art,omitempty"`
	Children []Node  `json:"children,omitempty"`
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
