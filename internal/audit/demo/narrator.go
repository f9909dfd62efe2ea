package demo

import (
	"fmt"
	"io"
	"strings"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

const (
	pageWidth    = 96
	captionWidth = 42
)

// ANSI styles.
const (
	bold   = "1"
	faint  = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
)

// Narrator writes the demo for a person to read.
type Narrator struct {
	Out   io.Writer
	Color bool

	last  trajectory.Step
	recap []string
}

func (n *Narrator) open(task api.Task) {
	n.line("", bold, "cartproof: one task, five episodes, two witnesses")
	n.paragraph("", "", "At every step the store scores the task from its ledger, and a bridge pulls the UI tree and the app's Room database from a simulated phone, over ADB. A gate rewards only what both confirm.")
	n.line("", "", "")
	n.paragraph("Task  ", "", task.Instruction)
}

func (n *Narrator) begin(number int, s example) {
	n.line("", "", "")
	n.line("", bold, fmt.Sprintf("%d. %s", number, s.title))
	n.line("   ", "", s.intro)
	n.line("", "", "")
	n.line("   ", faint, fmt.Sprintf("%-*s %-9s %-9s %-12s %s", captionWidth+3, "", hybrid.ValidUI, hybrid.NoCrash, "VU-CHECKOUT", hybrid.RoomDeviceDB))
}

func (n *Narrator) listen(event rollout.Event) {
	if event.Step == nil {
		return
	}
	step := *event.Step
	n.last = step
	caption := step.Caption()
	if step.Situation.Truncated {
		caption = "(no turns left: not performed)"
	}
	fmt.Fprintf(n.Out, "   %2d %-*.*s %s %s %s %s\n", step.Number, captionWidth, captionWidth, caption,
		n.status(step, hybrid.ValidUI, 9), n.status(step, hybrid.NoCrash, 9),
		n.status(step, step.Situation.Primary, 12), n.status(step, hybrid.RoomDeviceDB, 0))
	if step.Observation == nil || step.Situation.Truncated {
		return
	}
	if step.Observation.Message != "" {
		n.paragraph("        ", faint, step.Observation.Message)
	}
	for _, element := range step.Observation.Elements {
		if element.ID() == screens.IDOrderPlaced && step.Gesture != nil {
			n.line("        ", faint, fmt.Sprintf("The screen says %q.", element.Text))
		}
	}
}

func (n *Narrator) status(step trajectory.Step, verifierID string, width int) string {
	row, found := hybrid.Find(step.Verifiers, verifierID)
	if !found {
		row.Status = "-"
	}
	style := map[hybrid.Status]string{hybrid.Pass: green, hybrid.Fail: red, hybrid.InProgress: faint}[row.Status]
	return n.paint(style, fmt.Sprintf("%-*s", width, row.Status))
}

func (n *Narrator) end(s example, meta trajectory.Metadata) {
	n.line("", "", "")
	for _, row := range n.last.Verifiers {
		if row.Status == hybrid.Fail {
			n.explain(row)
		}
	}
	style, verdict := headline(meta)
	n.line("   ", bold+";"+style, verdict)
	n.line("   ", "", s.conclusion)
	n.recap = append(n.recap, fmt.Sprintf("%-40s%s", s.title, n.paint(style, verdict)))
}

func (n *Narrator) explain(row hybrid.Result) {
	expected, actual := "expected  ", "found     "
	if row.VerifierID == hybrid.RoomDeviceDB {
		expected, actual = "ledger    ", "phone     "
	}
	for _, check := range row.Checks {
		if !check.Passed {
			n.line("   ", red, row.VerifierID+": "+check.Name)
			n.paragraph("     "+expected, "", check.Expected)
			n.paragraph("     "+actual, "", check.Actual)
		}
	}
}

func headline(meta trajectory.Metadata) (style, text string) {
	switch {
	case meta.Fault != nil:
		return yellow, "no reward  fault, " + string(meta.Fault.Code)
	case *meta.TerminalReward > 0:
		return green, "reward +1  " + string(*meta.Outcome)
	case meta.FailureCode != nil:
		return red, fmt.Sprintf("reward %g  %s, %s", *meta.TerminalReward, *meta.Outcome, *meta.FailureCode)
	default:
		return yellow, fmt.Sprintf("reward %2g  %s", *meta.TerminalReward, *meta.Outcome)
	}
}

func (n *Narrator) close() {
	n.line("", "", "")
	n.line("", bold, "In short")
	for _, line := range n.recap {
		n.line("   ", "", line)
	}
	n.line("", "", "")
	n.line("", "", "Next: cartproof run --family VU-CHECKOUT -n 20")
}

// paragraph wraps text, and indents later lines as far as the lead.
func (n *Narrator) paragraph(lead, style, text string) {
	var line string
	for _, word := range strings.Fields(text) {
		if line != "" && len(lead)+len(line)+len(word) >= pageWidth {
			n.line(lead, style, line)
			lead, line = strings.Repeat(" ", len(lead)), ""
		}
		line = strings.TrimSpace(line + " " + word)
	}
	n.line(lead, style, line)
}

func (n *Narrator) line(lead, style, text string) { fmt.Fprintln(n.Out, lead+n.paint(style, text)) }

func (n *Narrator) paint(style, text string) string {
	if !n.Color || style == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}
