package rollout

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// Fork is a parent episode, and how many of its steps a new one starts with.
type Fork struct {
	Parent *trajectory.Episode
	Step   int
}

// RequestIn is Request for options that may have From. find reads that episode, and its error is returned as it is.
func (o Options) RequestIn(find func(episodeID string) (*trajectory.Episode, error)) (Request, error) {
	if o.From == nil {
		return o.Request()
	}
	parent, err := find(o.From.EpisodeID)
	if err != nil {
		return Request{}, err
	}
	if problem := cannotFork(parent, o.From.Step); problem != "" {
		return Request{}, &OptionError{"from", problem}
	}
	return o.replaying(Fork{parent, o.From.Step})
}

// cannotFork says why no episode can go on from a step, or is "".
func cannotFork(parent *trajectory.Episode, number int) string {
	last := len(parent.Steps) - 1
	if number < 0 || number > last {
		return fmt.Sprintf("the episode has the steps 0 to %d, and no step %d", last, number)
	}
	step := parent.Steps[number]
	if step.Fault != nil || step.Observation == nil {
		return fmt.Sprintf("the episode faulted at step %d, so its state there is unknown; choose an earlier step", number)
	}
	if endsAt(parent, number) {
		return fmt.Sprintf("the episode ended at step %d; choose an earlier step", number)
	}
	return ""
}

// endsAt also asks the gate, as a step is on disk before its verdict is.
func endsAt(stored *trajectory.Episode, number int) bool {
	if stored.Metadata.TerminalReward != nil {
		return number == stored.Metadata.Steps
	}
	verdict, _ := hybrid.Gate(stored.Steps[number].Verifiers, stored.Steps[number].Situation)
	return verdict != nil
}

// replaying returns the request of a fork, whose options are its parent's unless they are given.
func (o Options) replaying(fork Fork) (Request, error) {
	meta := fork.Parent.Metadata
	switch {
	case o.inlineTask() != nil:
		return Request{}, &OptionError{"task", "a fork keeps its parent's task; leave out task or from"}
	case o.StepsLeft != 0:
		return Request{}, &OptionError{"steps_left", "a fork starts where its parent stood; leave out steps_left or from"}
	case o.MaxTurns != 0 && o.MaxTurns != meta.MaxTurns:
		return Request{}, &OptionError{"max_turns", fmt.Sprintf("a fork keeps its parent's, which is %d", meta.MaxTurns)}
	}
	if err := o.keepShop(meta); err != nil {
		return Request{}, err
	}
	// Another dialect brings defaults of its own.
	if o.Dialect == "" || o.Dialect == meta.Dialect.Name() {
		o.inherit(fork.Parent)
		if o.SystemPrompt == "" && meta.SystemPromptDigest != "" {
			return Request{}, &OptionError{"system_prompt", "the parent had one, which a compact record does not keep; give it again"}
		}
	}
	o.From = nil
	request, err := o.Request()
	request.TaskID, request.MaxTurns, request.Fork = meta.ID, meta.MaxTurns, &fork
	return request, err
}

// keepShop takes the parent's ui, level and hazards. They may be given again, as they were or as they turned out.
func (o *Options) keepShop(parent trajectory.Metadata) error {
	given, err := o.Variation()
	ui, hazards := cmp.Or(parent.Shop.UI, api.Classic), cmp.Or(strings.Join(parent.Shop.Hazards, ","), api.NoHazards)
	switch {
	case err != nil:
		return err
	case !slices.Contains([]string{"", ui, parent.Shop.Name}, given.UI):
		return &OptionError{"ui", "a fork keeps its parent's, which is " + ui}
	case !slices.Contains([]string{"", hazards, parent.Hazards}, given.Hazards):
		return &OptionError{"hazards", "a fork keeps its parent's: " + hazards}
	case o.Level != 0 && o.Level != parent.Level:
		return &OptionError{"level", "a fork keeps its parent's task, which is not of that level"}
	}
	o.UI, o.Level, o.Hazards = parent.UI, parent.AskedLevel, parent.Hazards
	return nil
}

// inherit fills in how the parent was shown and prompted.
func (o *Options) inherit(parent *trajectory.Episode) {
	meta := parent.Metadata
	// A grid that is not normalised may be just the size of the parent's pictures.
	if space, _ := action.ParseSpace(meta.CoordSpace); o.ScreenshotMaxSide == 0 || space.Width == space.Height {
		o.CoordSpace = cmp.Or(o.CoordSpace, meta.CoordSpace)
	}
	picture := pictureOf(parent)
	if picture.JPEGQuality > 0 && o.ScreenshotFormat != "png" {
		o.ScreenshotFormat, o.ScreenshotQuality = "jpeg", cmp.Or(o.ScreenshotQuality, picture.JPEGQuality)
	}
	o.ScreenshotMaxSide, o.Marks = cmp.Or(o.ScreenshotMaxSide, picture.MaxSide), o.Marks || meta.Marks
	o.Dialect, o.Mode = string(meta.Dialect), cmp.Or(o.Mode, string(meta.Mode))
	o.History, o.SystemPrompt = cmp.Or(o.History, meta.History), cmp.Or(o.SystemPrompt, parent.SystemPrompt)
}

// pictureOf returns how an episode's screenshots were served. If its release did not store that, the first one tells.
func pictureOf(stored *trajectory.Episode) action.Picture {
	meta, first := stored.Metadata, stored.Steps[0]
	picture := action.Picture{JPEGQuality: meta.ScreenshotQuality, MaxSide: meta.ScreenshotMaxSide}
	if first.StateDigest != "" {
		return picture
	}
	file, _ := stored.Screenshot(0) // Without one, the defaults will do.
	config, format, err := image.DecodeConfig(bytes.NewReader(file))
	if format == "jpeg" {
		labelled, _ := strconv.Atoi(meta.Labels["agent.screenshot-quality"])
		picture.JPEGQuality = cmp.Or(labelled, defaultQuality)
	}
	if err == nil && config.Height < first.Pixels.Height {
		picture.MaxSide = max(config.Width, config.Height)
	}
	return picture
}

// Played returns the episode so far, as a parent for forks. Without a folder it has no screens.
func (e *Episode) Played() (*trajectory.Episode, error) {
	if e.worker.Out != "" {
		return trajectory.Find(e.worker.Out, e.meta.EpisodeID)
	}
	return &trajectory.Episode{Metadata: e.meta, Task: e.session.Task, SystemPrompt: e.request.SystemPrompt, Steps: e.unrecorded, ScreensDropped: true}, nil
}
