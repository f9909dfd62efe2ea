package eval

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/eval/model"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// A run keeps its settings in each episode's labels, so a folder needs no index,
// and episodes can be moved.
const (
	// AgentPrefix marks a setting of the agent. A report keeps apart episodes that differ in one.
	AgentPrefix = "agent."
	// tasksPrefix marks a setting that chooses the tasks.
	tasksPrefix = "tasks."
	// HistoryLabel is how many earlier screens a model's prompts had.
	HistoryLabel = AgentPrefix + "history"

	runLabel = "run"
	// slotLabel is the episode's place in the run's list of tasks, from 0.
	slotLabel = "slot"
	// repeatLabel counts the episodes of one slot, from 0. The first has none.
	repeatLabel = "repeat"
)

// Settings name what a run or a fingerprint is made of. An empty value counts as a missing one.
type Settings map[string]string

// With returns the labels that begin with a prefix, without it.
func With(labels map[string]string, prefix string) Settings {
	settings := Settings{}
	for name, value := range labels {
		if name, found := strings.CutPrefix(name, prefix); found {
			settings[name] = value
		}
	}
	return settings
}

// Differences names each setting that is not the same in other, with both values.
func (s Settings) Differences(other Settings) []string {
	all := Settings{}
	maps.Copy(all, s)
	maps.Copy(all, other)
	var found []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if s[name] != other[name] {
			found = append(found, fmt.Sprintf("%s (%s, then %s)", name, cmp.Or(s[name], "not set"), cmp.Or(other[name], "not set")))
		}
	}
	return found
}

// request returns each episode's request, without its task. Its labels are the run's
// settings: all that tells one run from another. The numbers of tasks and repeats are not
// among them, so a resumed run may grow. Stored runs are matched by these names and values.
func (p Plan) request() (rollout.Request, error) {
	request, err := p.Options.RequestIn(trajectory.Under(p.Env.Out))
	if err != nil {
		return request, err
	}
	request.Agent = p.Agent
	ofAgent := optionSettings(p.Options, request)
	if p.Model != nil {
		request.Agent = p.Model.Name()
		maps.Copy(ofAgent, p.Model.Settings)
		ofAgent["history"] = strconv.Itoa(request.Prompt().History)
	}
	ofTasks, err := p.taskSettings()
	request.Labels = Settings{"agent": request.Agent, "mode": string(request.Mode), "coord-space": request.Space.String()}
	for prefix, settings := range map[string]Settings{AgentPrefix: ofAgent, tasksPrefix: ofTasks} {
		for name, value := range settings {
			request.Labels[prefix+name] = value
		}
	}
	return request, err
}

// optionSettings returns each reset option that is set, under its flag's name, so a
// new option tells runs apart with no change here.
func optionSettings(options rollout.Options, request rollout.Request) Settings {
	// The first two have labels of their own, and a JPEG is known by its quality.
	options.Mode, options.CoordSpace = "", ""
	options.ScreenshotFormat, options.ScreenshotQuality = "", request.Picture.JPEGQuality
	options.SystemPrompt = request.SystemPromptDigest()
	if request.Dialect.IsDefault() {
		options.Dialect = ""
	}
	options.Task, options.From = nil, nil
	options.UI, options.Hazards = request.Variation.UI, request.Variation.Hazards
	var fields map[string]json.RawMessage
	data, _ := json.Marshal(options) // Options are plain data.
	_ = json.Unmarshal(data, &fields)
	settings := Settings{}
	for name, value := range fields {
		settings[strings.ReplaceAll(name, "_", "-")] = strings.Trim(string(value), `"`)
	}
	if request.Task != nil {
		settings["task"] = model.Digest(request.Task)
	}
	if fork := request.Fork; fork != nil {
		settings["from"] = trajectory.From{EpisodeID: fork.Parent.Metadata.EpisodeID, Step: fork.Step}.String()
	}
	return settings
}

func (p Plan) taskSettings() (Settings, error) {
	settings := Settings{}
	if p.Options.From != nil || p.Options.Task != nil {
		return settings, nil
	}
	if p.Selection.Seed != 0 {
		settings["seed"] = strconv.FormatInt(p.Selection.Seed, 10)
	}
	if kinds := strings.Trim(strings.Join(p.Selection.Families, ",")+"/"+strings.Join(p.Selection.Tiers, ","), "/"); kinds != "" {
		settings["kinds"] = kinds
	}
	if p.TasksFile == "" {
		settings["split"] = cmp.Or(p.Selection.Split, tasks.Eval)
		return settings, nil
	}
	content, err := os.ReadFile(p.TasksFile)
	settings["file"] = model.Digest(content)
	return settings, err
}
