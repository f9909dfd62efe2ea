// Package dashboard serves the pages in which a person follows a fleet and reads
// its rollouts. docs/dashboard.md describes them.
package dashboard

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"sync"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/server/control"
	"github.com/cartproof/cartproof/internal/server/dashboard/index"
)

// Dashboard shows one folder of trajectories. It never writes there.
type Dashboard struct {
	folder index.Folder
	index  *index.Index
	page   page
	// hasFleet is false when only stored episodes are shown.
	hasFleet bool

	mu sync.Mutex
	// running holds the episodes that have not ended, which their files call void.
	running map[string]trajectory.Metadata
}

// New shows a service: its fleet, and the episodes in dir, of which Listen must be told.
func New(dir string) *Dashboard { return newDashboard(dir, true) }

func newDashboard(dir string, hasFleet bool) *Dashboard {
	d := &Dashboard{folder: index.NewFolder(dir), page: newPage(), hasFleet: hasFleet, running: map[string]trajectory.Metadata{}}
	d.index = index.New(d.folder, d.live)
	return d
}

// Close stops reading the folder.
func (d *Dashboard) Close() { d.index.Close() }

// Listen notes which episodes are running. It does not block.
func (d *Dashboard) Listen(event rollout.Event) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if event.Step != nil {
		d.running[event.Episode.EpisodeID] = event.Episode
		return
	}
	d.index.Ended(event.Episode)
	delete(d.running, event.Episode.EpisodeID)
}

// Guard adds the dashboard to a mux, and puts all of that behind the key. A browser
// that comes without one is refused with the page, which holds no data and asks for it.
func (d *Dashboard) Guard(key string, mux *http.ServeMux) http.Handler {
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { d.page.write(w, http.StatusOK) })
	mux.HandleFunc("GET /dashboard/about", d.serveAbout)
	mux.HandleFunc("GET /dashboard/episodes", d.serveList)
	mux.HandleFunc("GET /dashboard/episodes/{name}", d.serveRollout)
	mux.HandleFunc("GET /dashboard/episodes/{name}/screens/{step}", d.serveScreenshot)
	guarded := control.Guard(key, mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet && r.URL.Path == "/" && r.Header.Get("Authorization") == "" {
			w.Header().Set("WWW-Authenticate", "Bearer")
			d.page.write(w, http.StatusUnauthorized)
			return
		}
		guarded.ServeHTTP(w, r)
	})
}

func (d *Dashboard) live() []trajectory.Metadata {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Collect(maps.Values(d.running))
}

func (d *Dashboard) serveAbout(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, map[string]any{"live": d.hasFleet, "folder": d.folder.String()})
}

func (d *Dashboard) serveList(w http.ResponseWriter, r *http.Request) {
	query, err := index.ParseQuery(r.URL.Query())
	if err != nil {
		refuse(w, http.StatusBadRequest, control.CodeInvalid, err.Error())
		return
	}
	writeJSON(w, http.StatusOK, d.index.Search(query))
}

func refuse(w http.ResponseWriter, status int, code, message string) {
	writeJSON(w, status, api.ErrorBody{Error: api.ErrorDetail{Code: code, Message: message}})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // A page that has gone will ask again.
}
