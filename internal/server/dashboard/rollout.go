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
	"github.com/cartproof/cartproof/internal/server/dashboard/index"
)

// Rollout is one episode as its page shows it.
type Rollout struct {
	Metadata trajectory.Metadata `json:"metadata"`
	// State is the outcome, running or void.
	State string   `json:"state"`
	Task  api.Task `json:"task"`
	// Steps start at the one that was asked for; step 0 is the reset.
	Steps  []Step      `json:"steps"`
	Expert *ExpertView `json:"expert,omitempty"`
}

// Step is a stored step with its rows, and with the witnesses compared.
type Step struct {
	trajectory.Step
	Caption string `json:"caption"`
	// Sent is the action as text, which a browser's parser cannot round or reorder.
	Sent   string          `json:"sent"`
	Rows   []hybrid.Result `json:"verifiers"`
	Tables []Table         `json:"tables"`
	// ScreenDropped is true in a compact record.
	ScreenDropped bool `json:"screen_dropped,omitempty"`
}

func (d *Dashboard) rollout(r *http.Request) (any, error) {
	episode, err := d.read(r.PathValue("name"))
	if err != nil {
		return nil, err
	}
	from, _ := strconv.Atoi(r.URL.Query().Get("from")) // Without a number, every step.
	shown := Rollout{Metadata: episode.Metadata, State: index.StateOf(episode.Metadata), Task: episode.Task, Steps: []Step{}, Expert: askExpert(episode)}
	for i := max(from, 0); i < len(episode.Steps); i++ {
		step := episode.Steps[i]
		tables := compare(step.Witnesses, episode.Steps[max(i-1, 0)].Witnesses, step.Verifiers)
		step.Witnesses = nil
		shown.Steps = append(shown.Steps, Step{
			Step: step, Caption: step.Caption(), Sent: string(step.Action), Rows: append([]hybrid.Result{}, step.Verifiers...), Tables: tables,
			ScreenDropped: episode.ScreensDropped,
		})
	}
	return shown, nil
}

func (d *Dashboard) screenshot(r *http.Request) (any, error) {
	episode, err := d.read(r.PathValue("name"))
	if err != nil {
		return nil, err
	}
	var file []byte
	step, err := strconv.Atoi(r.PathValue("step"))
	if err == nil {
		file, err = episode.Screenshot(step)
	}
	// A folder from elsewhere may hold anything under a picture's name.
	if err != nil || !strings.HasPrefix(http.DetectContentType(file), "image/") {
		return nil, fmt.Errorf("%w: that step has no screenshot that can be read", ErrNotFound)
	}
	return file, nil
}

func (d *Dashboard) read(name string) (episode *trajectory.Episode, err error) {
	err = fs.ErrNotExist
	if path, ok := d.folder.Path(name); ok {
		episode, err = trajectory.Read(path)
	}
	switch {
	case index.IsAbsent(err):
		return nil, fmt.Errorf("%w: there is no whole episode %.80q in %s", ErrNotFound, name, d.folder)
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	return episode, nil
}
