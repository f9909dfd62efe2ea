package trajectory

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/uitree"
)

// On another screen a scroll can round to one unit more or less, so an element of
// which less than this share of the screen's height shows may be out of sight there.
const sliversPerScreen = 200

// Sliver returns how far rounding may move an element on a screen so high.
func Sliver(height int) int { return (height + sliversPerScreen - 1) / sliversPerScreen }

// Likeness says what two plays of one episode have in common, and so what must be equal in them.
type Likeness struct {
	// Rules is for the same versions of the backend, Frontend for two phones or two
	// browsers, and Screen for the same window, drawn and read in the same way.
	Rules, Frontend, Screen bool
}

// Fact is one thing that must be the same in both plays. An optional one may be missing in the other.
type Fact struct {
	Text     string
	Optional bool
}

// Difference is the first pair of facts that differ.
type Difference struct {
	Step int    `json:"step"`
	Want string `json:"stored"`
	Got  string `json:"replayed"`
}

func (d *Difference) Error() string {
	return fmt.Sprintf("at step %d the stored episode has %.400s, but the replay has %.400s", d.Step, d.Want, d.Got)
}

// Compare returns the first way in which two plays of a step differ, or nil. It leaves out
// what only one of them has kept: a screenshot has no elements, and a browser no database.
func Compare(got, want Step, like Likeness) *Difference {
	proven := like.Rules && like.Screen && want.StateDigest != "" && got.StateDigest == want.StateDigest && got.ScreenDigest == want.ScreenDigest
	// Equal digests spare the listing of elements and rows, unless the device's rows are not the backend's.
	brief := proven && !slices.ContainsFunc(got.Verifiers, func(row hybrid.Result) bool { return row.Status == hybrid.Fail })
	difference := FirstDifference(got.facts(want, like, brief), want.facts(got, like, brief))
	if difference != nil {
		difference.Step = want.Number
	}
	return difference
}

func (s Step) facts(other Step, like Likeness, brief bool) []Fact {
	var facts []Fact
	add := func(when bool, format string, args ...any) {
		if when {
			facts = append(facts, Fact{Text: fmt.Sprintf(format, args...)})
		}
	}
	add(s.InvalidAction == "", "a valid action")
	add(s.InvalidAction != "" && other.InvalidAction == "", "an invalid action (%s)", s.InvalidAction)
	add(true, "%d turns used", s.Observation.Turn)
	add(like.Rules, "a limit of %d turns", s.Observation.MaxTurns)
	digested := s.StateDigest != "" && other.StateDigest != ""
	add(digested && s.Outside, "the launcher in front")
	// Each device has a launcher of its own.
	inApp := !s.Outside && !other.Outside
	if !brief && inApp && s.Observation.Elements != nil && other.Observation.Elements != nil {
		facts = append(facts, s.elementFacts(like)...)
		add(true, "no more elements")
	}
	if !brief && s.Witnesses != nil && other.Witnesses != nil {
		facts = slices.Concat(facts, rowFacts("device", s.Witnesses.Device.Tables), rowFacts("backend", s.Witnesses.Backend.Tables))
		add(true, "%d operations", len(s.Witnesses.Backend.Operations))
	}
	for _, row := range s.Verifiers {
		add(like.Frontend || !hybrid.IsBuiltIn(row.VerifierID), "%s %s %s", row.VerifierID, row.Status, row.Code())
	}
	add(digested && like.Rules, "the backend's state %s", s.StateDigest)
	add(digested && like.Screen && inApp, "the screen %s", s.ScreenDigest)
	return append(facts, Fact{Text: "nothing more"})
}

func (s Step) elementFacts(like Likeness) []Fact {
	facts := make([]Fact, len(s.Observation.Elements))
	for i, element := range s.Observation.Elements {
		sliver := !like.Screen && element.Bounds.Height() < Sliver(s.Observation.Screen.Height)
		element.Hint = "" // The stock dumper reports none on most Androids.
		if !like.Screen {
			element.Index, element.Bounds = 0, uitree.Rect{}
		}
		if !like.Frontend {
			element.Class, element.LongClickable = "", false
		}
		text, _ := json.Marshal(element) // It is plain data.
		facts[i] = Fact{"the element " + string(text), sliver}
	}
	return facts
}

func rowFacts(witness string, tables hybrid.Tables) (facts []Fact) {
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		rows := make([]string, len(tables[name]))
		for i, row := range tables[name] {
			rows[i] = "the row " + row.String()
		}
		slices.Sort(rows)
		for _, row := range append(rows, "no more rows") {
			facts = append(facts, Fact{Text: fmt.Sprintf("%s in the %s's %s", row, witness, name)})
		}
	}
	return facts
}

// FirstDifference pairs off two lists. Each must end with a fact that is not
// optional and is like no earlier one.
func FirstDifference(got, want []Fact) *Difference {
	var furthest [2]int
	deadEnds := map[[2]int]bool{}
	var agree func(i, j int) bool
	agree = func(i, j int) bool {
		if i == len(got) || j == len(want) {
			return true
		}
		if deadEnds[[2]int{i, j}] {
			return false
		}
		if i+j > furthest[0]+furthest[1] {
			furthest = [2]int{i, j}
		}
		deadEnds[[2]int{i, j}] = true // Had it agreed, nobody would ask again.
		return (got[i].Text == want[j].Text && agree(i+1, j+1)) ||
			(got[i].Optional && agree(i+1, j)) || (want[j].Optional && agree(i, j+1))
	}
	if agree(0, 0) {
		return nil
	}
	return &Difference{Got: got[furthest[0]].Text, Want: want[furthest[1]].Text}
}

// DigestScreen stands for elements, whose bounds are in pixels, where a record keeps none.
func DigestScreen(elements []uitree.Element) string {
	text := make([]byte, 0, 96*len(elements))
	for _, e := range elements {
		for _, words := range []string{e.ResourceID, e.Text, e.Description} {
			text = append(append(text, words...), 0)
		}
		for _, side := range []int{e.Bounds.Left, e.Bounds.Top, e.Bounds.Right, e.Bounds.Bottom} {
			text = append(strconv.AppendInt(text, int64(side), 10), 0)
		}
		for _, flag := range []bool{e.Clickable, e.Focused, e.Checked, e.Selected, e.Disabled} {
			text = append(text, strconv.FormatBool(flag)[0])
		}
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8])
}

// DigestState stands for a backend's state. Its operations' ids are random, and are only counted.
func DigestState(state api.BackendState) string {
	text := fmt.Appendf(nil, "%d %d %s %s", state.Revision, len(state.Operations), hybrid.Account{Tables: state.Mirror}.Canonical(), state.State)
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8])
}
