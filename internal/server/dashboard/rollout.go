package dashboard

import (
	"fmt"
	"io/fs"
	"net/http"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/server/control"
	"github.com/cartproof/cartproof/internal/server/dashboard/index"
)

// codeUnreadable is the error of an episode whose files are damaged.
const codeUnreadable = "UNREADABLE"

// Rollout is one episode as its page shows it.
type Rollout struct {
	Metadata trajectory.Metadata `json:"metadata"`
	// State is the outcome, running or void.
	State string   `json:"state"`
	Task  api.Task `json:"task"`
	// Steps start at the one that was asked for; step 0 is the reset.
	Steps []Step `json:"steps"`
}

// Step is a stored step with its rows, and with the witnesses compared.
type Step struct {
	trajectory.Step
	Caption string `json:"caption"`
	// Sent is the action as text, which a browser's parser cannot round or reorder.
	Sent   string          `json:"sent"`
	Rows   []hybrid.Result `json:"verifiers"`
	Tables []Table         `json:"tables"`
}

func (d *Dashboard) serveRollout(w http.ResponseWriter, r *http.Request) {
	// Asked before the files are read, so that an episode which ends between the two is not void.
	d.mu.Lock()
	running, isRunning := d.running[r.PathValue("name")]
	d.mu.Unlock()
	episode := d.read(w, r)
	if episode == nil {
		return
	}
	meta := episode.Metadata
	if meta.EndedAt == nil {
		if isRunning {
			meta = running
		}
		meta.Steps = len(episode.Steps) - 1
	}
	from, _ := strconv.Atoi(r.URL.Query().Get("from")) // Without a number, every step.
	shown := Rollout{Metadata: meta, State: index.StateOf(meta), Task: episode.Task, Steps: []Step{}}
	for i := max(from, 0); i < len(episode.Steps); i++ {
		step := episode.Steps[i]
		tables := compare(step.Witnesses, episode.Steps[max(i-1, 0)].Witnesses)
		step.Witnesses = nil
		shown.Steps = append(shown.Steps, Step{
			Step: step, Caption: step.Caption(), Sent: string(step.Action), Rows: append([]hybrid.Result{}, step.Verifiers...), Tables: tables,
		})
	}
	writeJSON(w, http.StatusOK, shown)
}

func (d *Dashboard) serveScreenshot(w http.ResponseWriter, r *http.Request) {
	episode := d.read(w, r)
	if episode == nil {
		return
	}
	var file []byte
	step, err := strconv.Atoi(r.PathValue("step"))
	if err == nil {
		file, err = episode.Screenshot(step)
	}
	// A folder from elsewhere may hold anything under a picture's name.
	kind := http.DetectContentType(file)
	if err != nil || !strings.HasPrefix(kind, "image/") {
		refuse(w, http.StatusNotFound, control.CodeNotFound, "that step has no screenshot that can be read")
		return
	}
	w.Header().Set("Content-Type", kind)
	_, _ = w.Write(file) // A page that has gone will ask again.
}

// read returns the episode that a request names. If it cannot, it has answered, and returns nil.
func (d *Dashboard) read(w http.ResponseWriter, r *http.Request) (episode *trajectory.Episode) {
	name, err := r.PathValue("name"), fs.ErrNotExist
	if path, ok := d.folder.Path(name); ok {
		episode, err = trajectory.Read(path)
	}
	switch {
	case index.IsAbsent(err):
		refuse(w, http.StatusNotFound, control.CodeNotFound, fmt.Sprintf("there is no whole episode %.80q in %s", name, d.folder))
	case err != nil:
		refuse(w, http.StatusUnprocessableEntity, codeUnreadable, err.Error())
	}
	return episode
}
