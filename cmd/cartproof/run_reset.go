package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/prompt"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// resetFlags has a flag for each field of rollout.Options, made from that field's tags.
type resetFlags struct{ given rollout.Options }

func (f *resetFlags) register(cmd *cobra.Command) {
	for field, value := range reflect.ValueOf(&f.given).Elem().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		name, usage := strings.ReplaceAll(name, "_", "-"), field.Tag.Get("doc")
		if field.Name == "SystemPrompt" {
			usage = "A `FILE` whose text replaces the system message of the prompts."
		}
		switch target := value.Addr().Interface().(type) {
		case *string:
			cmd.Flags().StringVar(target, name, "", usage)
		case *int:
			cmd.Flags().IntVar(target, name, 0, usage)
		case **int:
			cmd.Flags().Func(name, usage, func(text string) error {
				number, err := strconv.Atoi(text)
				*target = &number
				return err
			})
		case *json.RawMessage:
			cmd.Flags().Func(name, "A task of your own for every episode: one `LINE` of a file of tasks.", func(line string) error {
				*target, _ = json.Marshal(line) // A string always encodes.
				return nil
			})
		case **trajectory.From:
			usage = "Starts every episode at `EPISODE:STEP`: an id under --out or an episode's folder, and one of its steps."
			cmd.Flags().Func(name, usage, func(text string) (err error) {
				*target, err = trajectory.ParseFrom(text)
				return err
			})
		case *bool:
			cmd.Flags().BoolVar(target, name, false, usage)
		default:
			panic("the reset option " + name + " has a type that no flag takes")
		}
	}
}

// options also refuses a screenshot flag that would have no effect.
func (f *resetFlags) options(out string) (rollout.Options, error) {
	options := f.given
	if options.ScreenshotFormat == "jpg" {
		options.ScreenshotFormat = "jpeg"
	}
	if options.SystemPrompt != "" {
		text, err := prompt.ReadFile(options.SystemPrompt)
		if err != nil {
			return options, fmt.Errorf("--system-prompt: %w", err)
		}
		options.SystemPrompt = text
	}
	request, err := options.RequestIn(trajectory.Under(out))
	if bad, ok := errors.AsType[*rollout.OptionError](err); ok {
		return options, fmt.Errorf("--%s: %s", strings.ReplaceAll(bad.Option, "_", "-"), bad.Problem)
	} else if err != nil {
		return options, fmt.Errorf("--from: %w", err)
	}
	switch {
	case options.ScreenshotQuality != 0 && request.Picture.JPEGQuality == 0:
		return options, errors.New("--screenshot-quality needs --screenshot-format jpeg")
	case (options.ScreenshotMaxSide != 0 || request.Picture.JPEGQuality != 0 || options.Marks) && !request.Mode.HasScreenshot():
		return options, errors.New("mode dom has no screenshots; add --mode cua or --mode both")
	}
	return options, nil
}
