package conformance

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/devicedb"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// callTimeout bounds what the suite itself asks of a device.
const callTimeout = time.Minute

// difference returns the first way in which the two sides' latest episodes differ.
func difference(ctx context.Context, device, reference *side) error {
	if cause := reference.episode.Fault; cause != nil {
		return fmt.Errorf("the simulated phone's episode is void: %w", cause)
	}
	simulated := device.phone.Sim
	exact := simulated != nil && simulated.Window() == reference.phone.Sim.Window() && simulated.AppSize() == reference.phone.Sim.AppSize()
	for i := range min(len(device.played), len(reference.played)) {
		if d := trajectory.Compare(device.played[i], reference.played[i], trajectory.Likeness{Rules: true, Frontend: true, Screen: exact}); d != nil {
			return unlike(fmt.Sprintf("at step %d ", i), d)
		}
	}
	got, err := device.facts(ctx, exact)
	if err != nil {
		return err
	}
	want, err := reference.facts(ctx, exact)
	if err != nil {
		return err
	}
	if d := trajectory.FirstDifference(got, want); d != nil {
		return unlike("", d)
	}
	return nil
}

func unlike(where string, d *trajectory.Difference) error {
	return fmt.Errorf("the device has %s%.400s, but the simulated phone has %.400s", where, d.Got, d.Want)
}

// facts describes what a replay does not compare. Exact is for a phone with the simulated screen.
func (s *side) facts(ctx context.Context, exact bool) ([]trajectory.Fact, error) {
	var facts []trajectory.Fact
	for _, step := range s.played {
		// Another screen may number its elements otherwise; the outbox still shows what was done.
		if exact {
			facts = append(facts, trajectory.Fact{Text: fmt.Sprintf("at step %d the action %s", step.Number, step.Action)})
		}
		if !step.Outside {
			facts = append(facts, trajectory.Fact{Text: fmt.Sprintf("at step %d the message %s", step.Number, asJSON(step.Observation.Message))})
		}
	}
	stored, err := s.storedFacts(ctx)
	return append(append(facts, stored...), trajectory.Fact{Text: "the verdict " + asJSON([]any{s.episode.Verdict, s.episode.FailureCode})}), err
}

// storedFacts reads what no mirror shows: the schema, the outbox and the stored screen.
func (s *side) storedFacts(ctx context.Context) ([]trajectory.Fact, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	source := devicedb.NewSource(s.phone.Device, wire.Package, wire.Database)
	defer source.Close()
	snapshot, err := source.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	defer snapshot.Close()
	var facts []trajectory.Fact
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
			facts = append(facts, trajectory.Fact{Text: fmt.Sprintf("the row %s from %q", asJSON(row), query)})
		}
	}
	return facts, nil
}

func asJSON(value any) string {
	text, _ := json.Marshal(value) // It is only given plain data.
	return string(text)
}
