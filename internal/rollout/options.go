package rollout

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// defaultQuality is that of a JPEG screenshot.
const defaultQuality = 80

// Options are what a user chooses at a reset, as they gave it. The HTTP API, the command
// line and the Go library all fill in this one struct. Its tags are the only place where
// the bounds are written: Request checks them, and the OpenAPI document shows them.
type Options struct {
	Dialect    string `json:"dialect,omitempty" maxLength:"32" doc:"The model's language, such as qwen3-vl or ui-tars-1.5, with its defaults for the other options; by default androidworld."`
	Mode       string `json:"mode,omitempty" enum:"dom,cua,both" doc:"What the agent sees: dom (the default), cua or both."`
	CoordSpace string `json:"coord_space,omitempty" maxLength:"32" doc:"The agent's coordinates: pixels (the default), norm1000, norm999 or WxH."`
	MaxTurns   int    `json:"max_turns,omitempty" minimum:"1" maximum:"1000" doc:"Turns for the episode; by default, the task's own."`

	UI      string `json:"ui,omitempty" maxLength:"32" doc:"The shop's interface: classic, varied, varied:N or unseen. By default varied for families, classic for tiers, and unseen on eval-ood."`
	Level   int    `json:"level,omitempty" minimum:"1" maximum:"5" doc:"Takes only tasks of this level, from 1 to 5, in the families that have levels."`
	Hazards string `json:"hazards,omitempty" maxLength:"256" doc:"none, all, or a comma list of slipped-item, preselected, price-change, injection and fake-dialog. By default the task's own."`

	ScreenshotFormat  string `json:"screenshot_format,omitempty" enum:"png,jpeg" doc:"png (the default) or jpeg."`
	ScreenshotQuality int    `json:"screenshot_quality,omitempty" minimum:"1" maximum:"100" doc:"Of a JPEG, from 1 to 100; by default 80."`
	ScreenshotMaxSide int    `json:"screenshot_max_side,omitempty" minimum:"64" maximum:"100000" doc:"Shrinks screenshots to fit. Pixels are then those of the smaller picture."`
	Marks             bool   `json:"marks,omitempty" doc:"Draws a box and the index of each element on the screenshot."`

	History      *int   `json:"history,omitempty" minimum:"0" maximum:"100" doc:"How many earlier screens a prompt keeps; by default the dialect's, 4 in androidworld."`
	SystemPrompt string `json:"system_prompt,omitempty" maxLength:"65536" doc:"Replaces the system message of the prompts."`

	Task      json.RawMessage  `json:"task,omitempty" maxLength:"65536" doc:"A task of your own, as one line of a file of tasks."`
	From      *trajectory.From `json:"from,omitempty" doc:"Starts where another episode stood after a step. Options that are left out are that episode's."`
	StepsLeft int              `json:"steps_left,omitempty" minimum:"1" maximum:"1000" doc:"The expert plays until so many steps remain, the finish included. Refused on evaluation tasks."`
}

// OptionError is a reset option that cannot be used.
type OptionError struct {
	// Option is its name in JSON. Its flag has dashes for the underscores.
	Option  string
	Problem string
}

func (e *OptionError) Error() string { return e.Option + ": " + e.Problem }

// Request checks the options and applies their defaults. Its error is an *OptionError.
func (o Options) Request() (Request, error) {
	if err := o.checkBounds(); err != nil {
		return Request{}, err
	}
	if o.From != nil {
		return Request{}, &OptionError{"from", "there is no episode to fork here"}
	}
	if task := o.inlineTask(); task != nil && (task[0] != '{' || !json.Valid(task)) {
		return Request{}, &OptionError{"task", "it must be one JSON object; 'cartproof tasks --editable' prints some to start from"}
	}
	variation, err := o.Variation()
	if err != nil {
		return Request{}, err
	}
	dialect, err := action.ParseDialect(o.Dialect)
	if err != nil {
		return Request{}, &OptionError{"dialect", err.Error()}
	}
	defaults := dialect.Defaults()
	space, err := action.ParseSpace(o.CoordSpace)
	if err != nil {
		return Request{}, &OptionError{"coord_space", err.Error()}
	}
	if o.CoordSpace == "" {
		space = defaults.Space
	}
	request := Request{
		Mode: cmp.Or(action.Mode(o.Mode), defaults.Mode), Space: space, MaxTurns: o.MaxTurns,
		Picture: action.Picture{MaxSide: cmp.Or(o.ScreenshotMaxSide, defaults.MaxSide), Marks: o.Marks},
		Dialect: dialect, History: o.History, SystemPrompt: o.SystemPrompt,
		Task: o.inlineTask(), StepsLeft: o.StepsLeft, Variation: variation, Level: o.Level,
	}
	if o.ScreenshotFormat == "jpeg" {
		request.Picture.JPEGQuality = cmp.Or(o.ScreenshotQuality, defaultQuality)
	}
	return request, nil
}

// Variation checks ui and hazards, and spells each in its one way, so that runs and groups can be
// told apart by it. Its error is an *OptionError.
func (o Options) Variation() (v api.Variation, err error) {
	if v.UI, err = api.ParseUI(o.UI); err != nil {
		return v, &OptionError{"ui", err.Error()}
	}
	if v.Hazards, _, err = api.ParseHazards(o.Hazards); err != nil {
		return v, &OptionError{"hazards", err.Error()}
	}
	return v, nil
}

// inlineTask also takes the line as a string, which is how a data set or a file has it.
func (o Options) inlineTask() json.RawMessage {
	task := o.Task
	var line string
	if json.Unmarshal(task, &line) == nil {
		task = json.RawMessage(line)
	}
	if task = bytes.TrimSpace(bytes.TrimPrefix(task, []byte("\ufeff"))); len(task) == 0 {
		return nil
	}
	return task
}

// checkBounds holds each option that is set to the enum, minimum and maximum in its tags.
func (o Options) checkBounds() error {
	for field, value := range reflect.ValueOf(o).Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		choices := strings.Split(field.Tag.Get("enum"), ",")
		least, most, longest := bound(field, "minimum"), bound(field, "maximum"), bound(field, "maxLength")
		switch value = reflect.Indirect(value); {
		case !value.IsValid() || value.IsZero():
		case longest > 0 && value.Len() > longest:
			return &OptionError{name, fmt.Sprintf("it is over %d bytes long", longest)}
		case len(choices) > 1 && !slices.Contains(choices, value.String()):
			return &OptionError{name, fmt.Sprintf("%.40q is not one of %s", value.String(), strings.Join(choices, ", "))}
		case value.CanInt() && (value.Int() < int64(least) || value.Int() > int64(most)):
			return &OptionError{name, fmt.Sprintf("it must be from %d to %d", least, most)}
		}
	}
	return nil
}

// bound returns the number in a tag, or 0.
func bound(field reflect.StructField, tag string) int {
	number, _ := strconv.Atoi(field.Tag.Get(tag))
	return number
}

// mostTurns is the highest max_turns that a user may ask for. No refund goes past it.
var mostTurns = func() int {
	field, _ := reflect.TypeFor[Options]().FieldByName("MaxTurns")
	return bound(field, "maximum")
}()
