package device

import (
	"context"
	"errors"
	"fmt"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/devicedb"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/settle"
)

// Records runs the profile's queries on a snapshot of the app's database that is newer than the last screen.
func (b *Bridge) Records(ctx context.Context) (settle.Records, error) {
	if now := b.device.Stats().Reconnects; now != b.database.reconnects {
		// A restored emulator may come back with another history whose write-ahead log has the same salts.
		b.database.reconnects = now
		b.database.forget()
	}
	output := b.server.output
	b.server.output = nil
	records, err := b.database.read(ctx, b.server.plan, output)
	records.WithScreen = output != nil
	records.Reconnected = b.device.Stats().Reconnects != b.harmlessReconnects
	if err != nil || b.profile.Database.Outbox != "" {
		return records, err
	}
	// With no outbox to send it again, a write dies with the process that held it.
	pid, err := driver.PID(ctx, b.run, b.profile.App.Package)
	if err != nil {
		return records, failedRead(fault.DeviceLost, err)
	}
	records.Restarted = pid != b.firstPID
	return records, nil
}

// database is the second witness. A nil one belongs to a profile that has none.
type database struct {
	profile    *profile.Database
	source     *devicedb.Source
	reconnects int64
	// last is the result for the snapshot whose Seq is lastSeq.
	last    *settle.Records
	lastSeq uint64
	// knownSchema is whether the identity hash has been checked in this episode.
	knownSchema bool
}

func newDatabase(device devicedb.Device, p *profile.Profile, querier *devicedb.Querier) *database {
	if p.Database == nil {
		return nil
	}
	newSource := devicedb.NewSource
	if querier != nil {
		newSource = querier.NewSource
	}
	return &database{profile: p.Database, source: newSource(device, p.App.Package, p.Database.Name)}
}

func (d *database) forget() {
	d.source.Forget()
	d.last, d.knownSchema = nil, false
}

// begin starts an episode.
func (d *database) begin() {
	if d != nil {
		d.forget()
	}
}

func (d *database) close() {
	if d != nil {
		_ = d.source.Close() // It holds only a copy in memory, and a shell.
	}
}

// snapshot starts from the output of the plan's script, if there is any.
func (d *database) snapshot(ctx context.Context, plan *devicedb.Plan, output *adb.Output) (*devicedb.Snapshot, error) {
	if output == nil {
		return d.source.Snapshot(ctx)
	}
	return d.source.SnapshotFrom(ctx, plan, *output)
}

func (d *database) read(ctx context.Context, plan *devicedb.Plan, output *adb.Output) (settle.Records, error) {
	snapshot, err := d.snapshot(ctx, plan, output)
	if err != nil {
		return settle.Records{}, failedRead(fault.DatabaseUnreadable, err)
	}
	defer snapshot.Close()
	if d.last == nil || d.lastSeq != snapshot.Seq {
		records, err := d.query(ctx, snapshot)
		if err != nil {
			return settle.Records{}, err
		}
		d.last, d.lastSeq = &records, snapshot.Seq
	}
	records := *d.last
	records.Bytes, records.Retries = snapshot.Stats.Bytes, snapshot.Stats.Retries
	return records, nil
}

func (d *database) query(ctx context.Context, snapshot *devicedb.Snapshot) (settle.Records, error) {
	if want := d.profile.IdentityHash; want != "" && !d.knownSchema {
		room, err := snapshot.Room(ctx)
		if err != nil {
			// An app that has just started may not have made its tables yet.
			return settle.Records{}, settle.FailedRead(fault.ProfileMismatch, err)
		}
		if room.IdentityHash != want {
			return settle.Records{}, fault.New(fault.ProfileMismatch,
				"the app's Room identity hash is %.40q, but the profile was written for %q; check its queries against the new schema, then update database.identity_hash", room.IdentityHash, want)
		}
		d.knownSchema = true
	}
	records, err := ReadRecords(ctx, snapshot, d.profile)
	switch {
	case err == nil:
		return records, nil
	case errors.Is(err, devicedb.ErrCorrupt):
		d.forget()
		return records, settle.FailedRead(fault.DatabaseUnreadable, err)
	default:
		return records, settle.FailedRead(fault.ProfileMismatch, err)
	}
}

// ReadRecords runs each of a profile's queries on a snapshot.
func ReadRecords(ctx context.Context, snapshot *devicedb.Snapshot, p *profile.Database) (settle.Records, error) {
	records := settle.Records{Account: hybrid.Account{Tables: make(hybrid.Tables, len(p.Mirrors)), Operations: []string{}}}
	for name, mirror := range p.Mirrors {
		rows, err := queryRows(ctx, snapshot, mirror.Query)
		if err != nil {
			return records, fmt.Errorf("database.mirrors.%s.query: %w", name, err)
		}
		records.Account.Tables[name] = rows
	}
	if err := readOutbox(ctx, snapshot, p.Outbox, &records); err != nil {
		return records, fmt.Errorf("database.outbox: %w", err)
	}
	queued, err := queryInteger(ctx, snapshot, p.Pending)
	if err != nil {
		return records, fmt.Errorf("database.pending: %w", err)
	}
	records.Pending += int(queued)
	if records.Revision, err = queryInteger(ctx, snapshot, p.Revision); err != nil {
		return records, fmt.Errorf("database.revision: %w", err)
	}
	return records, nil
}

func readOutbox(ctx context.Context, snapshot *devicedb.Snapshot, query string, records *settle.Records) error {
	if query == "" {
		return nil
	}
	rows, err := queryRows(ctx, snapshot, query)
	for _, row := range rows {
		pending, isInteger := row["pending"].(int64)
		if row["id"] == nil || !isInteger {
			return fmt.Errorf("each row needs an id, and pending as 0 or 1, but one is %s", row)
		}
		records.Account.Operations = append(records.Account.Operations, fmt.Sprint(row["id"]))
		if pending != 0 {
			records.Pending++
		}
	}
	return err
}

func queryInteger(ctx context.Context, snapshot *devicedb.Snapshot, query string) (int64, error) {
	if query == "" {
		return 0, nil
	}
	result, err := snapshot.Query(ctx, query)
	if err != nil {
		return 0, err
	}
	if len(result.Values) == 1 && len(result.Columns) == 1 {
		if number, isInteger := result.Values[0][0].(int64); isInteger {
			return number, nil
		}
	}
	return 0, errors.New("it must give one integer")
}

func queryRows(ctx context.Context, snapshot *devicedb.Snapshot, query string) ([]hybrid.Row, error) {
	result, err := snapshot.Query(ctx, query)
	if err != nil {
		return nil, err
	}
	rows := make([]hybrid.Row, len(result.Values))
	for i, values := range result.Values {
		rows[i] = make(hybrid.Row, len(values))
		for j, value := range values {
			rows[i][result.Columns[j]] = value
		}
		if len(rows[i]) != len(values) {
			return nil, fmt.Errorf("two of the columns %q have one name", result.Columns)
		}
		if err := rows[i].Validate(); err != nil {
			return nil, fmt.Errorf("%w; CAST it in the query", err)
		}
	}
	return rows, nil
}
