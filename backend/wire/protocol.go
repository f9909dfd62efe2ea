package wire

import "fmt"

// How the bridge finds and starts the app.
const (
	Package    = "com.cartproof.store"
	Activity   = ".MainActivity"
	Label      = "Cartproof Store"
	Database   = "store.db"
	TokenExtra = "token"
	RootID     = "root"
	DevicePort = 8471
)

// AppVersion is the app's versionCode. It rises when an older app would draw a screen wrongly.
const AppVersion = 2

// The storefront's two calls. Both are POSTs and answer with a Reply.
const (
	// BootstrapPath has no body, changes nothing, and gives every row.
	BootstrapPath = "/app/bootstrap"
	// OperationsPath takes a Request.
	OperationsPath = "/app/operations"
)

// FontPath, followed by a [Screen.Face] and "-regular" or "-bold", is where a GET
// with no token finds that font's file.
const FontPath = "/app/fonts/"

// Request is one row of the outbox. The backend applies each ID once, and
// refuses an operation that the session's current screen does not offer.
type Request struct {
	ID   string `json:"id"`
	Op   string `json:"op"`
	Text string `json:"text,omitempty"`
}

// Reply is the outcome of a request. Every request, even a refused one, raises
// the revision by one.
type Reply struct {
	Revision int64    `json:"revision"`
	Refused  bool     `json:"refused,omitempty"`
	Changes  []Change `json:"changes,omitempty"`
	Screen   Screen   `json:"screen"`
}

// Change inserts or replaces a whole row or, with Delete, removes the row whose
// primary key is in Row. Values are integers, text and nulls.
type Change struct {
	Table  string         `json:"table"`
	Row    map[string]any `json:"row"`
	Delete bool           `json:"delete,omitempty"`
}

// Marker is how the app reports whether its screen may be judged.
type Marker struct {
	Busy bool
	// Revision is that of the screen being shown.
	Revision int64
	// Inputs counts what this process has handled, whether or not it did
	// anything: fingers lifted or cancelled, and releases of keys other than
	// modifiers. It tells the state after an action from the state before it.
	Inputs int
	// Run is random hexadecimal for each process, as Inputs restarts with it.
	Run string
}

// String returns the root view's description.
func (m Marker) String() string {
	state := "idle"
	if m.Busy {
		state = "busy"
	}
	return fmt.Sprintf("%s rev=%d inputs=%d run=%s", state, m.Revision, m.Inputs, m.Run)
}
