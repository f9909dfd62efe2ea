// Package settle reads both witnesses until they may be judged. Lag is not
// disagreement, and nothing here sleeps for a fixed time: it waits for proof
// that the device is at rest, and returns a fault when none comes.
package settle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

const (
	// A step that needs more tries than this is worth asking why.
	usualTries = 4
	// mismatchLooks is how often, at most, a lagging database is read before the deadline.
	mismatchLooks = 200
	// lastLookTimeout bounds the read of the crash log that explains a fault.
	lastLookTimeout = 3 * time.Second
)

// Reading is what was learnt of one step. After a fault it holds only Screen,
// ScreenErr, Crashes and Cost, each as far as it is known.
type Reading struct {
	Screen *Screen
	// ScreenErr is why the last look gave no tree at all.
	ScreenErr error
	State     api.BackendState
	// Witnesses and Database are nil when there is no database.
	Witnesses *hybrid.Witnesses
	Database  *hybrid.Result
	// Crashes is nil if the log could not be read, and empty if it is clean.
	Crashes []string
	Cost    trajectory.Cost
}

// Reader reads the two witnesses of one episode.
type Reader struct {
	Backend func(ctx context.Context) (api.BackendState, error)
	Device  Device
	// Database is nil when the device has none to evaluate.
	Database *profile.Database
	Deadline time.Duration
	// Previous is how the last step settled. It is nil at a reset.
	Previous *hybrid.Witnesses
	// Acted is whether the step sent anything to the device.
	Acted bool
}

// Read waits until the step may be judged. Its error is always a fault.
func (w Reader) Read(ctx context.Context) (Reading, error) {
	r := attempt{Reader: w}
	err := Poll(ctx, w.Deadline, r.try)
	if err == nil || (errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil && r.mismatchStandsStill()) {
		return r.reading, nil
	}
	return r.abandon(ctx, err)
}

// Explain is for a step that failed before it could be read. It names the app's
// crash instead, if that was the cause.
func (w Reader) Explain(ctx context.Context, err error) (Reading, error) {
	r := attempt{Reader: w}
	return r.abandon(ctx, err)
}

type attempt struct {
	Reader
	reading Reading
	repairs Schedule
	// mismatch is the difference that the last tries saw in an app without an
	// outbox, from its first sighting to its latest.
	mismatch                 string
	mismatchFrom, mismatchTo time.Time
	restarted, reconnected   bool
	// withScreen is whether the last snapshot was taken before the backend was first read.
	withScreen bool
}

func (r *attempt) try(ctx context.Context, count int) error {
	r.reading.Cost.Tries = count
	err := r.read(ctx)
	reason, isPending := errors.AsType[*pending](err)
	if !isPending || ctx.Err() != nil {
		return err
	}
	if reason.failedRead {
		r.reading.Cost.FailedReads++
	}
	if r.repairs.Due() {
		r.Device.Repair(ctx)
	}
	return err
}

// read makes one pass. The screen comes first because it is what proves that the
// action has landed; the backend is read on both sides of the database.
func (r *attempt) read(ctx context.Context) error {
	previous := r.mismatch
	defer func() {
		// A pass that the deadline cut short saw nothing new.
		if ctx.Err() != nil {
			r.mismatch = previous
		}
	}()
	r.mismatch = ""

	screen, err := r.look(ctx)
	if err != nil {
		return err
	}
	return r.readAfter(ctx, screen, previous)
}

// readAfter makes the rest of a pass.
func (r *attempt) readAfter(ctx context.Context, screen Screen, previous string) error {
	before, witnesses, err := r.readWitnesses(ctx, screen)
	if err != nil {
		return err
	}
	after, err := r.readBackend(ctx)
	if err != nil {
		return err
	}
	if !sameState(before, after) {
		return Lag("the backend is still changing")
	}
	r.reading.Screen, r.reading.State, r.reading.Witnesses = &screen, after, witnesses
	if witnesses == nil {
		return nil
	}
	row, err := hybrid.CheckDatabase(*witnesses)
	if err != nil {
		return fault.New(fault.ProfileMismatch, "%w", err)
	}
	if r.withScreen && row.Status != hybrid.Pass {
		// The backend may have changed since that snapshot. Only one between two equal states can contradict it.
		return r.readAfter(ctx, screen, previous)
	}
	return r.compare(ctx, *witnesses, row, previous)
}

func (r *attempt) look(ctx context.Context) (Screen, error) {
	screen, err := r.Device.Look(ctx)
	if err == nil && r.reading.Screen == nil {
		r.reading.Screen = &screen
	}
	if ctx.Err() != nil {
		return screen, err
	}
	r.reading.ScreenErr = nil
	reason, isPending := errors.AsType[*pending](err)
	if isPending && reason.ifItLasts.Code == fault.ScreenUnreadable {
		r.reading.ScreenErr = err
	}
	if isPending && r.reading.Cost.Tries >= usualTries {
		// A crashed app never settles; there is no need to wait for the deadline.
		if crash := r.checkCrashes(ctx); len(r.reading.Crashes) > 0 {
			return screen, crash
		}
	}
	return screen, err
}

// readWitnesses reads the backend and then the database. Neither waits for the crash
// log, so that is read meanwhile; a crash explains whatever else went wrong.
func (r *attempt) readWitnesses(ctx context.Context, screen Screen) (before api.BackendState, witnesses *hybrid.Witnesses, err error) {
	var crashes []string
	var logErr error
	var logRead sync.WaitGroup
	logRead.Go(func() {
		defer fault.Recover(&logErr)
		crashes, logErr = r.Device.Crashes(ctx)
	})
	// Deferred too, so that a panic below leaves no read running on the device.
	defer logRead.Wait()
	if before, err = r.readBackend(ctx); err == nil {
		witnesses, err = r.readDatabase(ctx, screen, before)
	}
	logRead.Wait()
	if logErr != nil {
		return before, witnesses, cmp.Or(err, logErr)
	}
	return before, witnesses, cmp.Or(r.noteCrashes(crashes), err)
}

func (r *attempt) readBackend(ctx context.Context) (api.BackendState, error) {
	state, err := r.Backend(ctx)
	if err != nil {
		return state, fault.New(fault.BackendFailed, "%w", err)
	}
	return state, nil
}

func (r *attempt) readDatabase(ctx context.Context, screen Screen, state api.BackendState) (*hybrid.Witnesses, error) {
	if r.Database == nil {
		return nil, nil
	}
	records, err := r.Device.Records(ctx)
	r.reading.Cost.SnapshotBytes += records.Bytes
	r.reading.Cost.SnapshotRetries += records.Retries
	r.restarted, r.reconnected = r.restarted || records.Restarted, records.Reconnected
	r.withScreen = records.WithScreen
	switch {
	case err != nil:
		return nil, err
	case state.Operations == nil && len(records.Account.Operations) > 0:
		return nil, fault.New(fault.ProfileMismatch, "the profile has database.outbox, but the backend's state has no operations to compare it with")
	case records.Pending > 0:
		return nil, Lag("the app's outbox still has a request without a reply")
	case screen.Revision != nil && *screen.Revision != records.Revision:
		return nil, Lag("the screen shows revision %d, but the database is at %d", *screen.Revision, records.Revision)
	}
	witnesses := WitnessesOf(r.Database, state, records.Account)
	witnesses.HasOutbox = r.Database.Outbox != ""
	return witnesses, nil
}

func (r *attempt) checkCrashes(ctx context.Context) error {
	crashes, err := r.Device.Crashes(ctx)
	if err != nil {
		return err
	}
	return r.noteCrashes(crashes)
}

func (r *attempt) noteCrashes(crashes []string) error {
	r.reading.Crashes = append([]string{}, crashes...)
	if len(crashes) > 0 {
		return fault.New(fault.AppCrashed, "%s", strings.Join(crashes, "; "))
	}
	return nil
}

// compare accepts a difference at once when an outbox shows that nothing is on
// its way. Without one, only time can tell lag from disagreement.
func (r *attempt) compare(ctx context.Context, witnesses hybrid.Witnesses, row hybrid.Result, previous string) error {
	r.reading.Database = &row
	switch {
	case witnesses.HasOutbox && row.Status == hybrid.Fail && r.reconnected:
		return FailedRead(fault.DeviceLost, fmt.Errorf("%s, but the device was out of reach, and may have come back with older data", *row.Explanation))
	case witnesses.HasOutbox && row.Status == hybrid.Fail:
		// A crash may have caused the difference, and the log may have been read before the database.
		return r.checkCrashes(ctx)
	case witnesses.HasOutbox:
		return nil
	case row.Status == hybrid.Pass:
		return r.awaitNewRows(witnesses)
	}
	r.mismatch, r.mismatchTo = witnesses.Backend.Canonical()+witnesses.Device.Canonical(), time.Now()
	if r.mismatch != previous {
		r.mismatchFrom = r.mismatchTo
	}
	if r.restarted {
		return &pending{ifItLasts: fault.New(fault.AppStopped, "%s, but the app's process was replaced, which may have lost a write", *row.Explanation)}
	}
	if r.mayStillSave(witnesses) {
		r.mismatch = ""
		return Watch(r.Deadline/mismatchLooks, *row.Explanation+", as the app has not saved what the action changed in the backend")
	}
	return Watch(r.Deadline/mismatchLooks, *row.Explanation+", and are still changing")
}

// mismatchStandsStill asks for half the deadline, so that a database that was
// merely between two slow writes is not taken for one that disagrees.
func (r *attempt) mismatchStandsStill() bool {
	return r.mismatch != "" && !r.restarted && r.reading.Database.Status == hybrid.Fail &&
		r.mismatchTo.Sub(r.mismatchFrom) >= r.Deadline/2
}

func (r *attempt) abandon(ctx context.Context, cause error) (Reading, error) {
	failure := fault.Of(cause, fault.Internal)
	if failure.Code != fault.AppCrashed && ctx.Err() == nil {
		ctx, cancel := context.WithTimeout(ctx, min(lastLookTimeout, r.Deadline))
		defer cancel()
		r.reading.Crashes = nil
		if crash := r.checkCrashes(ctx); len(r.reading.Crashes) > 0 {
			failure = fault.Of(crash, fault.AppCrashed)
		}
	}
	known := r.reading
	return Reading{Screen: known.Screen, ScreenErr: known.ScreenErr, Crashes: known.Crashes, Cost: known.Cost}, failure
}

// AccountOf returns the part of the backend's state that the device must agree with.
func AccountOf(t api.BackendState) hybrid.Account {
	return hybrid.Account{Tables: t.Mirror, Operations: t.Operations}
}

// sameState leaves out the summary, which is for people and may hold a clock,
// and the order of rows, which a backend need not keep.
func sameState(a, b api.BackendState) bool {
	if a.Revision != b.Revision || !reflect.DeepEqual(a.Verifiers, b.Verifiers) {
		return false
	}
	return reflect.DeepEqual(AccountOf(a), AccountOf(b)) || AccountOf(a).Canonical() == AccountOf(b).Canonical()
}
