package rollout

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/settle"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/uitree"
)

// Shaping, which is reported beside the reward and never added in.
const (
	stepCost          = -0.01
	invalidActionCost = -0.1
)

func (e *Episode) reader() settle.Reader {
	w := settle.Reader{
		Backend:  e.target.Backend.StateReader(e.session.SID),
		Device:   e.worker.Frontend,
		Deadline: e.target.Profile.Settle.Deadline,
		Previous: e.last.Witnesses,
	}
	if e.situation.HasDatabase {
		w.Database = e.target.Profile.Database
	}
	return w
}

// judge settles, asks the gate, and prepares the next observation.
func (e *Episode) judge(ctx context.Context, step *trajectory.Step, message string) (settle.Reading, *hybrid.Verdict, error) {
	began := time.Now()
	reader := e.reader()
	reader.Acted = step.Gesture != nil
	reading, err := reader.Read(ctx)
	step.Seconds.Settle = time.Since(began).Seconds()
	step.Situation, step.Cost, step.Verifiers = e.situation, reading.Cost, alwaysOn(reading)
	if err != nil {
		return reading, nil, err
	}
	step.InvalidAction = cmp.Or(step.InvalidAction, reading.Screen.InvalidAction)
	step.Witnesses = reading.Witnesses
	for _, row := range reading.State.Verifiers {
		step.Verifiers = append(step.Verifiers, e.shape(row, step))
	}
	if reading.Database != nil {
		step.Verifiers = append(step.Verifiers, *reading.Database)
	}
	verdict, err := hybrid.Gate(step.Verifiers, e.situation)
	if err != nil {
		return reading, nil, fault.New(fault.BackendFailed, "%w", err)
	}
	if step.InvalidAction != "" {
		message = "Invalid action: " + step.InvalidAction
	}
	if step.Gesture != nil {
		e.turns.follow(*step.Gesture, e.view, reading.Screen.View)
		message = cmp.Or(message, typingNote(*step.Gesture, reading.Screen.View))
	}
	e.see(step, reading)
	return reading, verdict, e.observe(ctx, step, e.tell(step, message))
}

// see takes a settled screen as the present one, and notes what a replay is proved by.
func (e *Episode) see(step *trajectory.Step, reading settle.Reading) {
	e.view = reading.Screen.View
	e.outside = !slices.ContainsFunc(reading.Screen.Tree.Roots, func(root *uitree.Node) bool { return root.Package == e.target.Profile.App.Package })
	if !e.outside {
		e.appView = e.view
	}
	step.Window, step.Outside, step.ScreenDigest = e.view.Window, e.outside, trajectory.DigestScreen(e.view.Elements)
	step.StateDigest = trajectory.DigestState(reading.State)
}

// alwaysOn returns VALID_UI and NO_CRASH, each if it was seen. A device that could
// not be reached neither passes nor fails them.
func alwaysOn(reading settle.Reading) []hybrid.Result {
	var rows []hybrid.Result
	switch {
	case reading.ScreenErr != nil:
		rows = append(rows, hybrid.UnreadableUI(reading.ScreenErr))
	case reading.Screen != nil:
		rows = append(rows, hybrid.CheckUI(reading.Screen.Tree))
	}
	if reading.Crashes != nil {
		rows = append(rows, hybrid.CheckCrashes(reading.Crashes))
	}
	return rows
}

// shape completes a backend's row, which may have only an id and a status.
func (e *Episode) shape(row hybrid.Result, step *trajectory.Step) hybrid.Result {
	row = row.Completed()
	if row.VerifierID != e.situation.Primary {
		return row
	}
	row = e.situation.Enforce(row)
	row.Reward.Efficiency, row.Reward.Format = 0, 0
	if step.Number > 0 && !step.Refunded {
		row.Reward.Efficiency = stepCost
	}
	if step.InvalidAction != "" {
		row.Reward.Format = invalidActionCost
	}
	return row
}

func (e *Episode) observe(ctx context.Context, step *trajectory.Step, message string) error {
	if step.Number == 0 {
		e.fitScreen()
	}
	if note := e.turns.lastTurnNote(); note != "" && !e.situation.Truncated && !e.situation.Finished {
		message = strings.TrimSpace(message + "\n" + note)
	}
	shown := &action.Observation{Instruction: e.meta.Instruction, Turn: e.turns.used, MaxTurns: e.turns.limit(), Message: message}
	shown.Show(e.view, e.request.Mode, e.request.Space)
	step.Observation, step.Pixels = shown, e.view.Size
	if !e.request.Mode.HasScreenshot() {
		return nil
	}
	began := time.Now()
	defer func() { step.Seconds.Screenshot = time.Since(began).Seconds() }()
	e.expectScreenshots() // The size may depend on the screen, which a reset does not know ahead.
	err := settle.Poll(ctx, e.target.Profile.Settle.Deadline, func(ctx context.Context, _ int) (err error) {
		shown.Screenshot, err = e.worker.Frontend.Screenshot(ctx)
		return err
	})
	if err != nil {
		return err
	}
	if shown.Screenshot, err = e.request.Picture.Convert(shown.Screenshot, e.view); err != nil {
		return fault.New(fault.ScreenUnreadable, "converting the screenshot: %w", err)
	}
	return nil
}
