package conformance

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/devicedb"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/trajectory"
	"github.com/cartproof/cartproof/uitree"
)

// callTimeout bounds what the suite itself asks of a device.
const callTimeout = time.Minute

// difference gives the first way in which the two sides' latest episodes differ.
func difference(ctx context.Context, device, reference *side) error {
	if cause := reference.episode.Fault; cause != nil {
		return fmt.Errorf("the simulated phone's episode is void: %w", cause)
	}
	got, err := device.facts(ctx, device.phone.Sim != nil)
	if err != nil {
		return err
	}
	want, err := reference.facts(ctx, device.phone.Sim != nil)
	if err != nil {
		return err
	}
	// Both lists end with the verdict, so one cannot be the start of the other.
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			return fmt.Errorf("the device has %.400s, but the simulated phone has %.400s", got[i], want[i])
		}
	}
	return nil
}

// facts lists all that must be the same. Bounds and hints are among them only for
// exact, as a device has its own screen, and older Androids dump no hints.
func (s *side) facts(ctx context.Context, exact bool) ([]string, error) {
	var facts []string
	for _, step := range s.played {
		for _, fact := range stepFacts(step, exact) {
			facts = append(facts, fmt.Sprintf("at step %d %s", step.Number, fact))
		}
	}
	stored, err := s.storedFacts(ctx)
	return append(append(facts, stored...), "the verdict "+asJSON([]any{s.episode.Pay, s.episode.FailureCode})), err
}

func stepFacts(step trajectory.Step, exact bool) []string {
	var facts []string
	// Each device has a launcher of its own, so neither it nor a tap on it is compared.
	if step.Gesture == nil || step.Gesture.Target == nil || strings.HasPrefix(step.Gesture.Target.ResourceID, idPrefix) {
		facts = append(facts, "the action "+string(step.Action))
	}
	if shown := step.Observation; shown != nil && showsApp(*shown) {
		facts = append(facts, "the message "+asJSON(shown.Message))
		for _, element := range shown.Elements {
			if !exact {
				element.Bounds, element.Hint = uitree.Rect{}, ""
			}
			facts = append(facts, "the element "+asJSON(element))
		}
	}
	if step.Witnesses != nil {
		facts = append(facts, "the rows "+hybrid.Account{Tables: step.Witnesses.Device.Tables}.Canonical())
	}
	for _, row := range step.Verifiers {
		facts = append(facts, fmt.Sprintf("%s %s", row.VerifierID, row.Status))
	}
	return facts
}

// storedFacts reads what no mirror shows: the schema, the outbox and the stored screen.
func (s *side) storedFacts(ctx context.Context) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	snapshot, err := devicedb.NewSource(s.phone.Device, wire.Package, wire.Database).Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	defer snapshot.Close()
	var facts []string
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
			facts = append(facts, fmt.Sprintf("the row %s from %q", asJSON(row), query))
		}
	}
	return facts, nil
}

func asJSON(value any) string {
	text, _ := json.Marshal(value) // It is only given plain data.
	return string(text)
}
