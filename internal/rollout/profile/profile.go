// Package profile describes one app and its backend to the bridge and the gate.
// Our own store is the default profile, and takes no other path.
package profile

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Builtin, as a backend's URL or an app's APK, names the one inside cartproof.
const Builtin = "builtin"

// None, as the database, says that there is no second witness.
const None = "none"

// Profile is one environment. It is read-only once loaded.
type Profile struct {
	// EnvID chooses among several profiles on one server.
	EnvID    string    `yaml:"env_id,omitempty"`
	Backend  Backend   `yaml:"backend,omitempty"`
	App      App       `yaml:"app,omitempty"`
	Database *Database `yaml:"database,omitempty"`
	Marker   *Marker   `yaml:"marker,omitempty"`
	Settle   Settle    `yaml:"settle,omitempty"`
}

// Backend says where the private API is.
type Backend struct {
	URL string `yaml:"url,omitempty"`
	// KeyEnv names the environment variable that holds the bearer key. Without
	// it, cartproof's own key is sent.
	KeyEnv string `yaml:"key_env,omitempty"`
}

// App says how to start the app in a session.
type App struct {
	Package  string `yaml:"package,omitempty"`
	Activity string `yaml:"activity,omitempty"`
	// Names are what an agent may call the app in open_app. The first is its label.
	Names []string `yaml:"names,omitempty"`
	// APK is installed when the device has another build, or none.
	APK string `yaml:"apk,omitempty"`
	// Extras hand over the session: {token}, {sid} and {port} are filled in.
	Extras map[string]string `yaml:"extras,omitempty"`
	// ReversePort is the device's port that leads to the storefront.
	ReversePort int   `yaml:"reverse_port,omitempty"`
	Reset       Reset `yaml:"reset,omitempty"`
	// Permissions are granted at each reset. A name with no dot is one of android.permission.
	Permissions []string `yaml:"permissions,omitempty"`
	// MaxText is how many UTF-16 units a field holds. More is refused, not cut.
	MaxText int `yaml:"max_text,omitempty"`
}

// Reset is the way to bring the app to a task's start.
type Reset string

// The ways to reset.
const (
	// ResetClear wipes the app's data. It is the default.
	ResetClear Reset = "clear"
	// ResetRestart keeps it, for an app that starts afresh from its extras.
	ResetRestart Reset = "restart"
)

// Database says how to read the second witness.
type Database struct {
	Name string `yaml:"name,omitempty"`
	// IdentityHash is Room's hash of the schema that the queries were written for.
	IdentityHash string            `yaml:"identity_hash,omitempty"`
	Mirrors      map[string]Mirror `yaml:"mirrors,omitempty"`
	// Outbox selects the columns id and pending.
	Outbox string `yaml:"outbox,omitempty"`
	// Pending, for a queue that forgets what it has sent, selects how much it holds.
	Pending string `yaml:"pending,omitempty"`
	// Revision selects the one integer that the marker must show.
	Revision string `yaml:"revision,omitempty"`
}

// Mirror is the query for one of the backend's mirror names.
type Mirror struct {
	Query   string  `yaml:"query,omitempty"`
	Compare Compare `yaml:"compare,omitempty"`
	// OnDemand is for a subset that need not get the rows that a step adds.
	OnDemand bool `yaml:"on_demand,omitempty"`
	// Optional is for a mirror that the backend may leave out, which then means no rows.
	Optional bool `yaml:"optional,omitempty" json:",omitempty"`
}

// Compare says how a mirror's rows must relate to the backend's.
type Compare string

// The comparisons.
const (
	// Equal is the default.
	Equal Compare = "equal"
	// Subset lets the device hold only a part.
	Subset Compare = "subset"
)

// Marker says where the app reports on its own screen.
type Marker struct {
	ResourceID string `yaml:"resource_id,omitempty"`
	// Pattern matches the view's description, with the named groups state ("idle"
	// when at rest), and optionally revision, inputs and run.
	Pattern *regexp.Regexp `yaml:"pattern"`
}

// Settle bounds the wait for a step to come to rest.
type Settle struct {
	Deadline time.Duration `yaml:"deadline,omitempty"`
	// Quiet is how long the screen must stand still when no count of inputs can
	// prove that an action has landed.
	Quiet time.Duration `yaml:"quiet,omitempty"`
	// Grace is how long such an action may take to show, or to reach the backend.
	Grace time.Duration `yaml:"grace,omitempty"`
	// Busy are the ids of views, such as spinners, that show only while the app works.
	Busy []string `yaml:"busy,omitempty"`
}

// CountsInputs reports whether the app can prove that an action has landed.
func (p *Profile) CountsInputs() bool { return p.Marker.has("inputs") }

func (m *Marker) has(group string) bool {
	return m != nil && m.Pattern != nil && m.Pattern.SubexpIndex(group) >= 0
}

// Label returns the app's name for messages to the agent.
func (a App) Label() string {
	if len(a.Names) == 0 {
		return a.Package
	}
	return a.Names[0]
}

// IsCalled reports whether an agent means this app.
func (a App) IsCalled(name string) bool {
	name = strings.TrimSpace(name)
	return name == a.Package || slices.ContainsFunc(a.Names, func(own string) bool { return strings.EqualFold(own, name) })
}

// Subsets names the mirrors that are compared as subsets.
func (d *Database) Subsets() []string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(d.Mirrors)) {
		if d.Mirrors[name].Compare == Subset {
			names = append(names, name)
		}
	}
	return names
}

// Version is a hash of all that moves verdicts. Where the backend runs does not.
func (p *Profile) Version() string {
	text, _ := json.Marshal([]any{p.App.Extras, p.App.Reset, p.Database, p.Marker, p.Settle}) // These always encode.
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:6])
}
