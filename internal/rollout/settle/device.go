package settle

import (
	"context"

	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/uitree"
)

// Device is the front end, as settling sees it. Its errors are a Lag, a
// FailedRead or a fault.
type Device interface {
	// Look returns the screen once the last action has landed and it is at rest.
	Look(ctx context.Context) (Screen, error)
	// Records returns the database's account. It is not called without a database.
	Records(ctx context.Context) (Records, error)
	// Crashes describes the app's crashes since the episode began. It runs beside Records.
	Crashes(ctx context.Context) ([]string, error)
	// Repair repairs what could keep a step from settling, such as a lost tunnel.
	Repair(ctx context.Context)
}

// Screen is a screen at rest.
type Screen struct {
	Tree *uitree.Tree
	View action.View
	// Revision is the marker's, or nil when there is none to be seen.
	Revision *int64
	// InvalidAction is set when the last action opened another app, which was closed.
	InvalidAction string
}

// Records is one snapshot of the device's database.
type Records struct {
	Account hybrid.Account
	// Pending counts the outbox's requests that have had no reply.
	Pending  int
	Revision int64
	// Restarted is set when an app without an outbox has lost the process that
	// began the episode, and so perhaps a write.
	Restarted bool
	// Reconnected is set when the device has been out of reach, and has not since
	// shown the process that began the episode. It may have come back with older data.
	Reconnected bool
	// WithScreen is set when the snapshot came with the screen, and so may be older than
	// the call. The next call takes another.
	WithScreen bool
	// Bytes and Retries are what the snapshot cost.
	Bytes   int64
	Retries int
}
