package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/devicedb"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/device"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/settle"
)

// deviceChecks follow backendChecks and doctor's own.
func (c *ProfileChecks) deviceChecks() []Check {
	var checks []Check
	needs := []string{"run-as"}
	if c.Reset {
		// The reset installs the app, and has it make its database.
		needs = []string{"boot"}
		checks = append(checks, Check{Name: "reset", Needs: []string{"boot", "verify"}, Run: c.checkReset})
	}
	if c.Profile.Database != nil {
		checks = append(checks,
			Check{Name: "queries", Needs: needs, Run: c.checkQueries},
			Check{Name: "rows", Needs: []string{"queries", "verify"}, Run: c.checkRows})
	}
	return checks
}

// checkReset starts the app as an episode would. It leaves a difference to checkRows.
func (c *ProfileChecks) checkReset(ctx context.Context, phone *adb.Device) Finding {
	session, err := c.Backend.Open(ctx, api.OpenRequest{SID: newSID(), TaskID: c.TaskID})
	if err != nil {
		return failure(err, fixCall)
	}
	bridge := device.New(phone, c.bridge)
	var reading settle.Reading
	if _, err = bridge.Reset(ctx, c.Profile, session); err == nil {
		reading, err = settle.Reader{
			Backend: func(ctx context.Context) (api.BackendState, error) { return c.Backend.StateReader(session.SID)(ctx) },
			Device:  bridge, Database: c.Profile.Database, Deadline: c.Profile.Settle.Deadline,
		}.Read(ctx)
	}
	driverName, _ := bridge.Driver()
	_, closeErr := c.Backend.CloseSession(context.WithoutCancel(ctx), session.SID)
	switch err = errors.Join(err, closeErr, bridge.Close(ctx)); {
	case fault.Is(err, fault.ProfileMismatch):
		return failure(err, "make the profile fit the app and the backend")
	case err != nil:
		return failure(err, "check app.activity, app.extras and the marker against what 'cartproof ui' shows")
	}
	c.witnesses = reading.Witnesses
	return found("the app started in a session, and came to rest with %d elements by the %s driver", len(reading.Screen.View.Elements), driverName)
}

func (c *ProfileChecks) checkQueries(ctx context.Context, phone *adb.Device) Finding {
	database := c.Profile.Database
	source := devicedb.NewSource(phone, c.Profile.App.Package, database.Name)
	defer source.Close()
	snapshot, err := source.Snapshot(ctx)
	if errors.Is(err, devicedb.ErrNotFound) && !c.Reset {
		return Finding{Status: Warn, Detail: err.Error(), Fix: "open the app once, or add --reset"}
	} else if err != nil {
		return failure(err, "correct database.name")
	}
	defer snapshot.Close()
	var problems []string
	if room, err := snapshot.Room(ctx); err != nil {
		problems = append(problems, err.Error())
	} else if database.IdentityHash != "" && room.IdentityHash != database.IdentityHash {
		problems = append(problems, fmt.Sprintf("database.identity_hash: the app's is %.40q", room.IdentityHash))
	}
	parts := eachQuery(database)
	for _, part := range parts {
		if _, err := device.ReadRecords(ctx, snapshot, &part); err != nil {
			problems = append(problems, err.Error())
		}
	}
	if len(problems) > 0 {
		finding := failure(errors.New("the profile does not fit the app's database"), "'cartproof profile init' shows the app's tables, and 'cartproof db query' tries a query")
		finding.Lines = problems
		return finding
	}
	if c.witnesses == nil {
		records, err := device.ReadRecords(ctx, snapshot, database)
		if err != nil {
			return failure(err, "try again")
		}
		c.present = records.Account
	}
	return found("all %d run", len(parts))
}

// eachQuery splits a profile's queries, so that one's failure does not hide the next.
func eachQuery(d *profile.Database) (parts []profile.Database) {
	for _, name := range slices.Sorted(maps.Keys(d.Mirrors)) {
		parts = append(parts, profile.Database{Mirrors: map[string]profile.Mirror{name: d.Mirrors[name]}})
	}
	for _, part := range []profile.Database{{Outbox: d.Outbox}, {Pending: d.Pending}, {Revision: d.Revision}} {
		if part.Outbox+part.Pending+part.Revision != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

func (c *ProfileChecks) checkRows(context.Context, *adb.Device) Finding {
	witnesses := c.witnesses
	if witnesses == nil {
		witnesses = settle.WitnessesOf(c.Profile.Database, c.start, c.present)
	}
	finding := c.judgeRows(*witnesses)
	finding.Lines = sideBySide(*witnesses)
	return finding
}

func (c *ProfileChecks) judgeRows(witnesses hybrid.Witnesses) Finding {
	row, err := hybrid.CheckDatabase(witnesses)
	var empty []string
	for _, name := range slices.Sorted(maps.Keys(witnesses.Device.Tables)) {
		if len(witnesses.Device.Tables[name]) == 0 {
			empty = append(empty, name)
		}
	}
	switch {
	case err != nil:
		return failure(err, "rename the columns with AS, or CAST them, until both sides are alike")
	case c.witnesses == nil:
		return Finding{
			Status: Warn, Detail: "a new session beside what the app holds now, so they need not agree",
			Fix: "-s SERIAL --reset clears the app, starts it in a session and compares them",
		}
	case row.Status == hybrid.Fail:
		return failure(errors.New(*row.Explanation), "see that the app takes its session from app.extras, and that each query selects what the backend mirrors")
	case len(empty) == len(witnesses.Device.Tables) && !witnesses.HasOutbox && c.Profile.Database.Revision == "":
		return Finding{
			Status: Warn, Detail: "the device has no row at the start, so an app that never got its session would agree too",
			Fix: "add a mirror with a row that names the session",
		}
	case len(empty) > 0:
		return Finding{Status: OK, Detail: "both agree; no row has tried the columns of " + strings.Join(empty, ", ")}
	default:
		return found("both agree")
	}
}
