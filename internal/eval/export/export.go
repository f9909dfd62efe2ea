// Package export turns stored episodes into fine-tuning data: chat-format JSON
// Lines, with the prompts that the model agent would send.
package export

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/eval"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

var errEvaluation = errors.New("the task is an evaluation task by its content")

// Options say what to take. The zero value takes +1 episodes of training splits.
type Options struct {
	// AllRewards takes 0 and -1 too. A void episode is never taken.
	AllRewards bool
	AllowEval  bool
	// ByHand takes episodes that a person played too.
	ByHand bool
	// Mode, if set, takes only episodes that showed at least as much, and shows just that.
	Mode action.Mode
	// History, if set, replaces the number of earlier screens that the episode was played with.
	History *int
	// LinkScreenshots puts file URLs in the messages, and not the pictures themselves.
	LinkScreenshots bool
	// Format is OpenAI unless set. The others copy the prompts' pictures to ImageDir.
	Format   Format
	ImageDir string
	// Reasons takes only the actions that are the expert's, and puts its reason before each.
	Reasons bool
}

// Counts say what was written, and how many episodes were left out for each reason.
type Counts struct {
	Examples, Episodes                                       int
	Evaluation, Running, Void, Unrewarded, OtherMode, ByHand int
	// LikeEvaluation counts those of a user's own tasks that are evaluation tasks by their content.
	LikeEvaluation           int
	Unseen, Compact, Deleted int
	// Images is whether the lines name image files.
	Images bool
}

// LeftOut describes the reasons, each with the flag that overrides it.
func (c Counts) LeftOut() string {
	var parts []string
	for _, reason := range []struct {
		count int
		words string
	}{
		{c.Evaluation, "of evaluation splits, which training would spoil (play --split train-pool, or give --allow-eval)"},
		{c.LikeEvaluation, "of your own tasks that share a product series, query or catalog with an evaluation split ('cartproof tasks --tasks FILE' names them; --allow-eval takes them)"},
		{c.Unseen, "played in the interface unseen, which is never training data (play with --ui varied or classic)"},
		{c.ByHand, "played by hand (--by-hand takes them)"},
		{c.Unrewarded, "without +1 (--all-rewards takes them)"},
		{c.OtherMode, "played in a mode that lacks what --mode shows"},
		{c.Compact, "recorded with --record compact, which keeps no screens to make prompts from (play them with --record full)"},
		{c.Deleted, "deleted during the export"},
		{c.Void, "void"},
		{c.Running, "still running"},
	} {
		if reason.count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", reason.count, reason.words))
		}
	}
	return strings.Join(parts, "; ")
}

// Write exports the episodes under dir, in order. It fails on one that cannot be
// read, and if there is nothing to write.
func Write(ctx context.Context, w io.Writer, dir string, options Options) (Counts, error) {
	var counts Counts
	buffered := bufio.NewWriterSize(w, 64<<10)
	lines := formatter{format: options.Format, images: imageFolder(options.ImageDir)}
	err := trajectory.WalkInParallel(ctx, dir, func(folder string, meta trajectory.Metadata, err error) func() error {
		var leftOut *int
		var examples []Example
		if err == nil {
			leftOut = options.leftOut(meta, &counts)
		}
		if err == nil && leftOut == nil {
			examples, err = options.read(folder, meta)
		}
		episode := lines.begin(examples)
		return func() error {
			switch {
			case leftOut != nil:
				*leftOut++
			case err == nil:
				return episode.writeTo(buffered, &counts)
			case errors.Is(err, errEvaluation):
				counts.LikeEvaluation++
			case trajectory.IsGone(folder):
				counts.Deleted++
			default:
				return fmt.Errorf("cannot export %s: %w; move that folder away to export the rest", folder, err)
			}
			return nil
		}
	})
	// Flushed after a failure too, so that a pipe ends on a whole line.
	err = cmp.Or(err, buffered.Flush())
	switch {
	case err != nil || counts.Examples > 0:
		return counts, err
	case counts == Counts{}:
		return counts, fmt.Errorf("%s holds no episodes; name the --out folder of a run", dir)
	case counts.LeftOut() == "":
		return counts, fmt.Errorf("nothing to export: no action in %s was accepted", dir)
	default:
		return counts, fmt.Errorf("nothing to export; episodes left out: %s", counts.LeftOut())
	}
}

// read returns all of an episode's examples, so that one that is deleted meanwhile is not half written.
func (o Options) read(folder string, meta trajectory.Metadata) (examples []Example, err error) {
	episode, err := trajectory.ReadRest(folder, meta, trajectory.ToPrompt)
	if err != nil {
		return nil, err
	}
	if !o.AllowEval && tasks.IsEvaluation(api.Task{TaskSummary: episode.Metadata.TaskSummary, Spec: episode.Task.Spec}) {
		return nil, errEvaluation
	}
	err = o.examples(episode, func(example Example) error {
		examples = append(examples, example)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return examples, nil
}

// leftOut returns the count of the reason to leave an episode out, or nil. It goes by the metadata
// alone, which lacks the task's content.
func (o Options) leftOut(meta trajectory.Metadata, counts *Counts) *int {
	switch {
	case meta.Running():
		return &counts.Running
	case meta.Fault != nil:
		return &counts.Void
	case meta.Record == trajectory.Compact:
		return &counts.Compact
	case !o.ByHand && eval.PlayedByHand(meta):
		return &counts.ByHand
	case api.IsUnseen(meta.Shop.UI):
		return &counts.Unseen
	case !o.AllowEval && tasks.IsEvaluation(api.Task{TaskSummary: meta.TaskSummary}):
		return &counts.Evaluation
	case !o.AllRewards && *meta.TerminalReward < 1:
		return &counts.Unrewarded
	case o.Mode != "" && o.Mode != meta.Mode && meta.Mode != action.Both:
		return &counts.OtherMode
	}
	return nil
}
