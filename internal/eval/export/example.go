package export

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strconv"

	"github.com/cartproof/cartproof/internal/eval"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/prompt"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/uitree"
)

// Example is one line: a prompt, and the action that followed it.
type Example struct {
	// Messages end with the action. Earlier actions have weight 0, as each has a line of its own.
	Messages       []prompt.Message `json:"messages"`
	EpisodeID      string           `json:"episode_id"`
	TaskID         string           `json:"task_id"`
	Split          string           `json:"split"`
	Step           int              `json:"step"`
	TerminalReward float64          `json:"terminal_reward"`
	Score          float64          `json:"score"`
	Mode           action.Mode      `json:"mode"`
	CoordSpace     string           `json:"coord_space"`
	// Observation was served before the action, with the picture in ScreenshotFile.
	Observation    action.Observation `json:"observation"`
	ScreenshotFile string             `json:"screenshot_file,omitempty"`
	Action         action.Action      `json:"action"`
	// TargetBox is the box of the element that was acted on, in CoordSpace.
	TargetBox *uitree.Rect `json:"target_box"`
}

// examples calls emit for each action of an episode that is taught.
func (o Options) examples(episode *trajectory.Episode, emit func(Example) error) error {
	meta := episode.Metadata
	mode := cmp.Or(o.Mode, meta.Mode)
	space, err := action.ParseSpace(meta.CoordSpace)
	if err != nil {
		return err
	}
	teacher, err := o.teacher(episode)
	if err != nil {
		return err
	}
	chat := prompt.NewChat(rollout.Request{Dialect: meta.Dialect, Mode: mode, Picture: action.Picture{Marks: meta.Marks}, History: o.history(meta), SystemPrompt: episode.SystemPrompt}.Prompt())
	for n := 1; n < len(episode.Steps); n++ {
		before, step := episode.Steps[n-1], episode.Steps[n]
		if before.AsksShopper() {
			chat.AwaitShopper()
		}
		if step.Continues {
			continue
		}
		if before.Observation == nil {
			return fmt.Errorf("step %d has no observation", n-1)
		}
		example := Example{
			EpisodeID: meta.EpisodeID, TaskID: meta.ID, Split: meta.Split, Step: n, TerminalReward: *meta.TerminalReward, Score: *meta.Score,
			Mode: mode, CoordSpace: meta.CoordSpace, Observation: *before.Observation,
		}
		if mode == action.CUA {
			example.Observation.Elements, example.Observation.Text = nil, ""
		}
		var imageURL string
		if mode.HasScreenshot() {
			if example.ScreenshotFile, imageURL, err = o.screenshot(episode, n-1); err != nil {
				return fmt.Errorf("the screenshot of step %d: %w", n-1, err)
			}
		}
		chat.Show(example.Observation, imageURL)
		reply := step.Action
		reason, taught, err := teacher.teaches(step)
		if err != nil {
			return fmt.Errorf("asking the expert about step %d: %w", n, err)
		}
		// An invalid action, a slip or a prefix stays in later prompts, as it was in the agent's, but is not taught.
		if taught && !step.Prefix && accepted(episode.Steps[n:]) {
			example.Action = *step.Parsed
			if reply, err = example.aim(step, meta, space, before.Pixels); err != nil {
				return err
			}
			example.Messages = withAnswer(chat.Messages(0), reply)
			if o.Reasons {
				example.explain(reason)
			}
			if err := emit(example); err != nil {
				return err
			}
		}
		chat.Answer(reply)
	}
	return nil
}

// accepted reports whether every action of the reply that steps start with was taken.
func accepted(steps []trajectory.Step) bool {
	for len(steps) > 1 && steps[1].Continues {
		steps = steps[1:]
	}
	return steps[0].Parsed != nil && steps[0].InvalidAction == "" && !steps[0].Situation.Truncated
}

// history returns nil for the dialect's own.
func (o Options) history(meta trajectory.Metadata) *int {
	var labelled *int
	if played, err := strconv.Atoi(meta.Labels[eval.HistoryLabel]); err == nil && played >= 0 {
		labelled = &played
	}
	return cmp.Or(o.History, meta.History, labelled)
}

func (o Options) screenshot(episode *trajectory.Episode, step int) (path, imageURL string, err error) {
	// Read even for a link, so that none leads nowhere.
	file, err := episode.Screenshot(step)
	if err != nil {
		return "", "", err
	}
	if len(file) == 0 {
		return "", "", errors.New("it is missing")
	}
	path, err = filepath.Abs(filepath.Join(episode.Dir, episode.Steps[step].ScreenshotFile))
	if o.LinkScreenshots {
		return path, (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String(), err
	}
	return path, prompt.DataURL(file), err
}

// aim sets the target's box, and returns the action's text. A screenshot shows no
// indexes, so in mode cua an index becomes the point that it stood for; and a point
// becomes an index where the screenshot that it was read from is dropped.
func (e *Example) aim(step trajectory.Step, played trajectory.Metadata, space action.Space, pixels action.Size) (json.RawMessage, error) {
	if step.Gesture == nil || step.Gesture.Target == nil {
		return step.Action, nil
	}
	if pixels.Width < 1 || pixels.Height < 1 {
		return nil, fmt.Errorf("step %d does not record the screen's size", step.Number-1)
	}
	e.TargetBox = new(space.Rect(step.Gesture.Target.Bounds, pixels))
	if !played.Dialect.IsDefault() || played.Marks && e.Mode != action.DOM {
		return step.Action, nil // The prompt gives what the action aims by.
	}
	if e.Mode == action.DOM && played.Mode == action.Both && e.Action.X != nil && e.Action.X2 == nil {
		e.Action.Index, e.Action.X, e.Action.Y = &step.Gesture.Target.Index, nil, nil
		return e.Action.JSON(), nil
	}
	if e.Mode != action.CUA || e.Action.Index == nil {
		return step.Action, nil
	}
	x, y := e.TargetBox.Center()
	if at := step.Gesture.At; e.Action.X2 != nil && at != nil {
		x, y = space.Rect(uitree.Rect{Left: at.X, Top: at.Y, Right: at.X, Bottom: at.Y}, pixels).Center()
	}
	e.Action.Index, e.Action.X, e.Action.Y = nil, new(float64(x)), new(float64(y))
	return e.Action.JSON(), nil
}

func withAnswer(messages []prompt.Message, reply json.RawMessage) []prompt.Message {
	for i := range messages {
		if messages[i].Role == "assistant" {
			messages[i].Weight = new(0)
		}
	}
	return append(messages, prompt.Message{Role: "assistant", Content: prompt.ReplyText(reply)})
}
