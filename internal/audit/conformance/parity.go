package conformance

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/devicedb"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/uitree"
)

// callTimeout bounds what the suite itself asks of a device.
const callTimeout = time.Minute

// On another screen a scroll can round to one unit more or less, so an element of
// which less than this share of the screen's height shows may be out of sight there.
const sliversPerScreen = 200

// difference returns the first way in which the two sides' latest episodes differ.
func difference(ctx context.Context, device, reference *side) error {
	if cause := reference.episode.Fault; cause != nil {
		return fmt.Errorf("the simulated phone's episode is void: %w", cause)
	}
	simulated := device.phone.Sim
	exact := simulated != nil && simulated.Window() == reference.phone.Sim.Window() && simulated.AppSize() == reference.phone.Sim.AppSize()
	got, err := device.facts(ctx, exact)
	if err != nil {
		return err
	}
	want, err := reference.facts(ctx, exact)
	if err != nil {
		return err
	}
	return firstDifference(got, want)
}

// fact is one thing that must be the same on both sides. An optional one may be
// missing on the other side.
type fact struct {
	text     string
	optional bool
}

// firstDifference pairs off two lists. Each must end with a fact that is not
// optional and is like no earlier one.
func firstDifference(got, want []fact) error {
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
		return (got[i].text == want[j].text && agree(i+1, j+1)) ||
			(got[i].optional && agree(i+1, j)) || (want[j].optional && agree(i, j+1))
	}
	if agree(0, 0) {
		return nil
	}
	return fmt.Errorf("the device has %.400s, but the simulated phone has %.400s", got[furthest[0]].text, want[furthest[1]].text)
}

// facts describes the latest episode. Exact is for a phone with the simulated screen.
func (s *side) facts(ctx context.Context, exact bool) ([]fact, error) {
	var facts []fact
	for _, step := range s.played {
		for _, f := range stepFacts(step, exact) {
			facts = append(facts, fact{fmt.Sprintf("at step %d %s", step.Number, f.text), f.optional})
		}
	}
	stored, err := s.storedFacts(ctx)
	return append(append(facts, stored...), fact{text: "the verdict " + asJSON([]any{s.episode.Verdict, s.episode.FailureCode})}), err
}

func stepFacts(step trajectory.Step, exact bool) []fact {
	var facts []fact
	// Another screen may number its elements otherwise; the outbox still shows what was done.
	if exact {
		facts = append(facts, fact{text: "the action " + string(step.Action)})
	}
	// Each device has a launcher of its own.
	if shown := step.Observation; shown != nil && showsApp(*shown) {
		facts = append(facts, fact{text: "the message " + asJSON(shown.Message)})
		for _, element := range shown.Elements {
			sliver := !exact && element.Bounds.Height()*sliversPerScreen < shown.Screen.Height
			element.Hint = "" // The stock dumper reports none on most Androids.
			if !exact {
				element.Index, element.Bounds = 0, uitree.Rect{}
			}
			facts = append(facts, fact{"the element " + asJSON(element), sliver})
		}
	}
	if step.Witnesses != nil {
		facts = append(facts, fact{text: "the rows " + hybrid.Account{Tables: step.Witnesses.Device.Tables}.Canonical()})
	}
	for _, row := range step.Verifiers {
		facts = append(facts, fact{text: fmt.Sprintf("%s %s", row.VerifierID, row.Status)})
	}
	return facts
}

// storedFacts reads what no mirror shows: the schema, the outbox and the stored screen.
func (s *side) storedFacts(ctx context.Context) ([]fact, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	source := devicedb.NewSource(s.phone.Device, wire.Package, wire.Database)
	defer source.Close()
	snapshot, err := source.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	defer snapshot.Close()
	var facts []fact
	for _, query := range []string{
		"SELECT sql FROM sqlite_master WHERE sql IS NOT NULL AND name != 'android_metadata' ORDER BY name",
		"SELECT * FROM room_master_table",
		"SELECT seq, op, text, state FROM outbox ORDER BY seq",
		// Leaf by leaf, as each app spells JSON in its own way.
		"SELECT session.id, revision, fullkey, atom FROM session, json_tree(screen) ORDER BY fullkey",
	} {
		rows, err := snapshot.Query(ctx, query)
		if err != nil {
			return nil, err
		}
		for _, row := range rows.Values {
			facts = append(facts, fact{text: fmt.Sprintf("the row %s from %q", asJSON(row), query)})
		}
	}
	return facts, nil
}

func asJSON(value any) string {
	text, _ := json.Marshal(value) // It is only given plain data.
	return string(text)
}
