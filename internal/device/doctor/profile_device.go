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

// DeviceChecks follow BackendChecks and doctor's own.
func (e *Examination) DeviceChecks() []Check {
	var checks []Check
	needs := []string{"run-as"}
	if e.Reset {
		// The reset installs the app, and has it make its database.
		needs = []string{"boot"}
		checks = append(checks, Check{Name: "reset", Needs: []string{"boot", "verify"}, Run: e.checkReset})
	}
	if e.Profile.Database != nil {
		checks = append(checks,
			Check{Name: "queries", Needs: needs, Run: e.checkQueries},
			Check{Name: "rows", Needs: []string{"queries", "verify"}, Run: e.checkRows})
	}
	return checks
}

func failed(err error, fix string) Finding {
	return Finding{Status: Fail, Detail: err.Error(), Fix: fix}
}

// checkReset starts the app as an episode would. It leaves a difference to checkRows.
func (e *Examination) checkReset(ctx context.Context, phone *adb.Device) Finding {
	session, err := e.Backend.Open(ctx, api.OpenRequest{SID: newSID(), TaskID: e.TaskID})
	if err != nil {
		return failed(err, fixCall)
	}
	bridge := device.New(phone, device.Options{BuiltinAPK: e.BuiltinAPK, UIAutomator2Jar: e.UIAutomator2Jar})
	var reading settle.Reading
	if _, err = bridge.Reset(ctx, e.Profile, session); err == nil {
		reading, err = settle.Reader{
			Backend: func(ctx context.Context) (api.BackendState, error) { return e.Backend.StateReader(session.SID)(ctx) },
			Device:  bridge, Database: e.Profile.Database, Deadline: e.Profile.Settle.Deadline,
		}.Read(ctx)
	}
	_, closeErr := e.Backend.CloseSession(context.WithoutCancel(ctx), session.SID)
	switch err = errors.Join(err, closeErr, bridge.Close(ctx)); {
	case fault.Is(err, fault.ProfileMismatch):
		return failed(err, "make the profile fit the app and the backend")
	case err != nil:
		return failed(err, "check app.activity, app.extras and the marker against what 'cartproof ui' shows")
	}
	e.witnesses = reading.Witnesses
	return Finding{Status: OK, Detail: fmt.Sprintf("the app started in a session, and came to rest with %d elements", len(reading.Screen.View.Elements))}
}

func (e *Examination) checkQueries(ctx context.Context, phone *adb.Device) Finding {
	database := e.Profile.Database
	source := devicedb.NewSource(phone, e.Profile.App.Package, database.Name)
	defer source.Close()
	snapshot, err := source.Snapshot(ctx)
	if errors.Is(err, devicedb.ErrNotFound) && !e.Reset {
		return Finding{Status: Warn, Detail: err.Error(), Fix: "open the app once, or add --reset"}
	} else if err != nil {
		return failed(err, "correct database.name")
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
		finding := failed(errors.New("the profile does not fit the app's database"), "'cartproof profile init' shows the app's tables, and 'cartproof db query' tries a query")
		finding.Lines = problems
		return finding
	}
	if e.witnesses == nil {
		records, err := device.ReadRecords(ctx, snapshot, database)
		if err != nil {
			return failed(err, "try again")
		}
		e.present = records.Account
	}
	return Finding{Status: OK, Detail: fmt.Sprintf("all %d run", len(parts))}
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

func (e *Examination) checkRows(context.Context, *adb.Device) Finding {
	witnesses := e.witnesses
	if witnesses == nil {
		witnesses = &hybrid.Witnesses{Backend: settle.AccountOf(e.start), Device: e.present, Subsets: e.Profile.Database.Subsets()}
	}
	finding := e.judgeRows(*witnesses)
	finding.Lines = sideBySide(*witnesses)
	return finding
}

func (e *Examination) judgeRows(witnesses hybrid.Witnesses) Finding {
	row, err := hybrid.CheckDatabase(witnesses)
	var empty []string
	for _, name := range slices.Sorted(maps.Keys(witnesses.Device.Tables)) {
		if len(witnesses.Device.Tables[name]) == 0 {
			empty = append(empty, name)
		}
	}
	switch {
	case err != nil:
		return failed(err, "rename the columns with AS, or CAST them, until both sides are alike")
	case e.witnesses == nil:
		return Finding{
			Status: Warn, Detail: "a new session beside what the app holds now, so they need not agree",
			Fix: "-s SERIAL --reset clears the app, starts it in a session and compares them",
		}
	case row.Status == hybrid.Fail:
		return failed(errors.New(*row.Explanation), "see that the app takes its session from app.extras, and that each query selects what the backend mirrors")
	case len(empty) == len(witnesses.Device.Tables) && !witnesses.HasOutbox && e.Profile.Database.Revision == "":
		return Finding{
			Status: Warn, Detail: "the device has no row at the start, so an app that never got its session would agree too",
			Fix: "add a mirror with a row that names the session",
		}
	case len(empty) > 0:
		return Finding{Status: OK, Detail: "both agree; no row has tried the columns of " + strings.Join(empty, ", ")}
	default:
		return Finding{Status: OK, Detail: "both agree"}
	}
}
