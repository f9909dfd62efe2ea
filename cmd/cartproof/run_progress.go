package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/eval"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// runLine is what run --json prints for an episode.
type runLine struct {
	EpisodeID      string                `json:"episode_id"`
	TaskID         string                `json:"task_id"`
	TerminalReward *float64              `json:"terminal_reward"`
	Score          *float64              `json:"score"`
	Outcome        *hybrid.Outcome       `json:"outcome"`
	FailureCode    *string               `json:"failure_code"`
	Fault          *fault.Fault          `json:"fault"`
	Steps          int                   `json:"steps"`
	DeviceDB       trajectory.DeviceDB   `json:"device_db"`
	Assistance     trajectory.Assistance `json:"assistance,omitempty"`
}

// runProgress shows a bar on a terminal, and otherwise a line for each episode.
type runProgress struct {
	stdout, stderr io.Writer
	json           bool
	total          int
	began          time.Time
	bar            *progressbar.ProgressBar
	tally          eval.Tally
}

func newRunProgress(cmd *cobra.Command, total int, asJSON bool) *runProgress {
	stderr := cmd.ErrOrStderr()
	return &runProgress{stdout: cmd.OutOrStdout(), stderr: stderr, json: asJSON, total: total, began: time.Now(), bar: newBar(stderr, total, "")}
}

// newBar returns a progress bar that draws only on a terminal. Callers ignore its
// errors, as progress that cannot be drawn is no reason to stop.
func newBar(w io.Writer, total int, description string) *progressbar.ProgressBar {
	if !isTerminal(w) {
		w = io.Discard
	}
	return progressbar.NewOptions(total, progressbar.OptionSetWriter(w), progressbar.OptionSetDescription(description), progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (p *runProgress) Resumed(kept eval.Tally) {
	p.tally = kept
	fmt.Fprintf(p.stderr, "Resuming: %d of %d episodes have a reward, and %d are left\n", kept.Episodes, p.total, p.total-kept.Episodes)
	_ = p.bar.Add(kept.Episodes)
}

func (p *runProgress) Ended(meta trajectory.Metadata) error {
	p.tally.Add(meta)
	if p.json || meta.Fault != nil {
		_ = p.bar.Clear()
	}
	if !isTerminal(p.stderr) || meta.Fault != nil {
		fmt.Fprintf(p.stderr, "[%*d/%d] %s\n", len(fmt.Sprint(p.total)), p.tally.Episodes, p.total, oneLine(describeEpisode(meta)))
	}
	if p.json {
		line := runLine{meta.EpisodeID, meta.ID, meta.TerminalReward, meta.Score, meta.Outcome, meta.FailureCode, meta.Fault, meta.Steps, meta.DeviceDB, meta.Assistance()}
		if err := json.NewEncoder(p.stdout).Encode(line); err != nil {
			return err
		}
	}
	p.bar.Describe(fmt.Sprintf("+1: %d  0: %d  -1: %d  void: %d", p.tally.Positive, p.tally.Zero, p.tally.Negative, p.tally.Void))
	_ = p.bar.Add(1)
	return nil
}

func (p *runProgress) Retired(last trajectory.Metadata) {
	fmt.Fprintf(p.stderr, "%s is left out of the rest of this run, after %d faults in a row\n", oneLine(last.Device), fault.MaxStrikes)
}

func describeEpisode(meta trajectory.Metadata) string {
	if meta.Fault != nil {
		return fmt.Sprintf("%s void on %s: %v", meta.ID, meta.Device, meta.Fault)
	}
	return fmt.Sprintf("%s, %d steps: %s", meta.ID, meta.Steps, describeVerdict(meta.Verdict))
}

func describeVerdict(verdict trajectory.Verdict) string {
	text := fmt.Sprintf("%g %s", *verdict.TerminalReward, *verdict.Outcome)
	if *verdict.TerminalReward > 0 {
		text = "+" + text
	}
	if verdict.FailureCode != nil {
		text += " " + *verdict.FailureCode
	}
	return text
}

// finish prints the summary, and returns the run's error: a run with nothing but
// void episodes has failed.
func (p *runProgress) finish(out string, err error) error {
	_ = p.bar.Clear()
	if p.tally.Episodes == 0 {
		return err
	}
	w := p.stdout
	if p.json {
		w = p.stderr
	}
	fmt.Fprintf(w, "\nEpisodes: %d, with %d steps, in %.1f s\n", p.tally.Episodes, p.tally.Steps, time.Since(p.began).Seconds())
	printTally(w, p.tally)
	fmt.Fprintf(w, "Trajectories are in %s\n", out)
	if err == nil && p.tally.Void == p.tally.Episodes {
		return fmt.Errorf("every episode was void; the last: %w", p.tally.LastFault)
	}
	return err
}

// printTally leaves void and assisted episodes out of the success rate, and puts the void rate beside it.
func printTally(w io.Writer, t eval.Tally) {
	judged := t.Episodes - t.Void - t.Assisted
	fmt.Fprintf(w, "  success  %s\n", describeShare(t.Positive-t.AssistedPositive, judged))
	if t.Assisted > 0 {
		fmt.Fprintf(w, "  assisted %d with a prefix or a hint, left out of success; %d of them earned +1\n", t.Assisted, t.AssistedPositive)
	}
	fmt.Fprintf(w, "  void     %s\n", describeShare(t.Void, t.Episodes))
	fmt.Fprintf(w, "  rewards  +1: %d   0: %d   -1: %d\n", t.Positive, t.Zero, t.Negative)
	if len(t.Failures) > 0 {
		fmt.Fprintf(w, "  failures %s\n", describeCounts(t.Failures))
	}
	if t.Void > 0 {
		fmt.Fprintf(w, "  faults   %s\n", describeCounts(t.Faults))
	}
}

func describeShare(part, whole int) string {
	if whole == 0 {
		return "none judged"
	}
	return fmt.Sprintf("%.1f%% (%d of %d)", 100*float64(part)/float64(whole), part, whole)
}

func describeCounts(byCode map[string]int) string {
	var parts []string
	for _, code := range slices.Sorted(maps.Keys(byCode)) {
		parts = append(parts, fmt.Sprintf("%s: %d", code, byCode[code]))
	}
	return strings.Join(parts, "   ")
}
