// Package dashboard serves the pages in which a person follows a fleet and reads
// its rollouts. docs/fleet.md describes them.
//
// The page is joined at start from web: css/*.css and js/*.js in the order of their names, then
// start.js. The scripts share one scope. The calls under /dashboard/ serve only this page, and may
// change.
//
// Trajectories hold each task's answer, so every call needs the key. A request for / without it
// gets status 401, whose body is the page: it holds no data, and asks for the key. The tab keeps
// the key in sessionStorage, and sends it as a bearer header and as a websocket subprotocol. It is
// never in a URL or a cookie. Cookies ignore ports, so the storefront would be sent them too.
//
// Text from agents and apps only ever becomes text nodes. The page's Content-Security-Policy allows
// its one script and one style sheet by hash, connections to its own origin alone, and no string as
// markup.
package dashboard

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/server/dashboard/index"
)

// Dashboard shows one folder of trajectories. It never writes there.
type Dashboard struct {
	folder index.Folder
	index  *index.Index
	// hasFleet is false when only stored episodes are shown.
	hasFleet bool
}

// The ways in which a call fails.
var (
	ErrBadQuery   = errors.New("bad query")
	ErrNotFound   = errors.New("not found")
	ErrUnreadable = errors.New("the episode's files are damaged")
)

// New shows the episodes in dir, and with hasFleet also the pages that need a running fleet.
func New(dir string, hasFleet bool) *Dashboard {
	folder := index.NewFolder(dir)
	return &Dashboard{folder: folder, index: index.New(folder), hasFleet: hasFleet}
}

// Close stops reading the folder.
func (d *Dashboard) Close() { d.index.Close() }

// Listen keeps the list of episodes as fresh as the stream. It does not block.
func (d *Dashboard) Listen(event rollout.Event) { d.index.Update(event.Episode) }

// Mount adds the calls that the page makes. Each returns a value to send as JSON, or
// the bytes of a picture.
func (d *Dashboard) Mount(handle func(pattern string, call func(*http.Request) (any, error))) {
	handle("GET /dashboard/about", d.about)
	handle("GET /dashboard/episodes", d.list)
	handle("GET /dashboard/episodes/{name}", d.rollout)
	handle("GET /dashboard/episodes/{name}/screens/{step}", d.screenshot)
}

func (d *Dashboard) about(*http.Request) (any, error) {
	return map[string]any{"live": d.hasFleet, "folder": d.folder.String()}, nil
}

func (d *Dashboard) list(r *http.Request) (any, error) {
	query, err := index.ParseQuery(r.URL.Query())
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadQuery, err)
	}
	return d.index.Search(query), nil
}
