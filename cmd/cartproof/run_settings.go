package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/eval"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
)

// screenshotFlags say how screenshots are served.
type screenshotFlags struct {
	format           string
	quality, maxSide int
}

func (f *screenshotFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.format, "screenshot-format", "png", "png or jpeg")
	flags.IntVar(&f.quality, "screenshot-quality", 0, "of a JPEG, from 1 to 100 (default 80)")
	flags.IntVar(&f.maxSide, "screenshot-max-side", 0, "shrink screenshots to at most `PIXELS` a side; coordinates are then the smaller picture's")
}

func (f *screenshotFlags) picture(mode action.Mode) (action.Picture, error) {
	picture := action.Picture{MaxSide: f.maxSide}
	if f.format == "jpeg" || f.format == "jpg" {
		picture.JPEGQuality = cmp.Or(f.quality, 80)
	}
	switch {
	case picture.JPEGQuality == 0 && f.format != "png":
		return picture, errors.New("--screenshot-format must be png or jpeg")
	case f.quality != picture.JPEGQuality && f.quality != 0, f.quality < 0, f.quality > 100:
		return picture, errors.New("--screenshot-quality must be from 1 to 100, and needs --screenshot-format jpeg")
	case f.maxSide != 0 && f.maxSide < 64:
		return picture, errors.New("--screenshot-max-side must be 64 or more")
	case picture != (action.Picture{}) && !mode.HasScreenshot():
		return picture, errors.New("mode dom has no screenshots; add --mode cua or --mode both")
	}
	return picture, nil
}

// settings give all that makes one run another, but for -n, which may grow.
func (f *runFlags) settings(request rollout.Request) (eval.Settings, error) {
	settings := eval.With(request.Labels, "")
	settings["agent"], settings["mode"], settings["coord-space"] = request.Agent, string(request.Mode), request.Space.String()
	for name, number := range map[string]int64{
		eval.AgentPrefix + "max-turns":           int64(request.MaxTurns),
		eval.AgentPrefix + "screenshot-quality":  int64(request.Picture.JPEGQuality),
		eval.AgentPrefix + "screenshot-max-side": int64(request.Picture.MaxSide),
		eval.TasksPrefix + "seed":                f.tasks.seed,
	} {
		if number != 0 {
			settings[name] = strconv.FormatInt(number, 10)
		}
	}
	if kinds := strings.Trim(strings.Join(f.tasks.families, ",")+"/"+strings.Join(f.tasks.tiers, ","), "/"); kinds != "" {
		settings[eval.TasksPrefix+"kinds"] = kinds
	}
	if f.tasks.sources.File == "" {
		settings[eval.TasksPrefix+"split"] = cmp.Or(f.tasks.split, tasks.Eval)
		return settings, nil
	}
	content, err := os.ReadFile(f.tasks.sources.File)
	settings[eval.TasksPrefix+"file"] = runDigest(content)
	return settings, err
}

func runDigest(data []byte) string {
	sum := sha256.Sum256(data)
	return fmt.Sprintf("sha256:%x", sum[:6])
}

// open starts the run, or with --resume takes it up and counts its paid episodes in.
func (f *runFlags) open(ctx context.Context, request rollout.Request, workers []*rollout.Worker, progress *runProgress) (*eval.Run, error) {
	settings, err := f.settings(request)
	if err != nil {
		return nil, err
	}
	if !f.resume {
		return eval.Start(f.env.out, settings)
	}
	run, err := eval.Resume(ctx, f.env.out, settings, f.episodes, progress.tally.Add)
	if err != nil {
		return nil, err
	}
	if err := run.CheckEnvironments(ctx, workers, f.tasks.selection()); err != nil {
		return nil, errors.Join(err, run.Close())
	}
	paid := progress.tally.Episodes
	fmt.Fprintf(progress.stderr, "Resuming: %d of %d episodes are paid, and %d are left\n", paid, f.episodes, f.episodes-paid)
	if progress.bar != nil {
		_ = progress.bar.Add(paid) // Progress that cannot be drawn is no reason to stop.
	}
	return run, nil
}
