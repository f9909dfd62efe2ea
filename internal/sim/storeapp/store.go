package storeapp

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/roomdb"
)

// session is the one row of the table of that name.
type session struct {
	token    string
	revision int64
	screen   wire.Screen
}

// store keeps the database in step with the backend. Its errors are the
// database's, and crash the app; the network's are retried for ever.
type store struct {
	db         *roomdb.DB
	front      *storefront
	writeDelay func() time.Duration
}

// open returns the session for a launch, once its outbox is empty. Without a token
// that is the stored session. Screens on the way there go to show.
func (s *store) open(ctx context.Context, token string, show func(session)) (session, error) {
	rows, err := s.db.Query("SELECT token, revision, screen FROM session")
	switch {
	case err != nil:
		return session{}, err
	case len(rows) > 0 && (token == "" || token == rows[0][0]):
		return s.restore(ctx, rows[0], show)
	case token == "":
		return session{screen: notice("No shopping session is open.")}, nil
	}
	if len(rows) > 0 {
		if err := s.write(ctx, (*roomdb.Tx).Clear); err != nil {
			return session{}, err
		}
	}
	r, err := s.front.post(ctx, wire.BootstrapPath, token, nil)
	if err != nil {
		return session{}, err
	}
	return s.apply(ctx, token, r, "")
}

func (s *store) restore(ctx context.Context, row []any, show func(session)) (session, error) {
	current := session{token: text(row[0])}
	current.revision, _ = row[1].(int64)
	if err := json.Unmarshal([]byte(text(row[2])), &current.screen); err != nil {
		return current, fmt.Errorf("reading the stored screen: %w", err)
	}
	pending, err := s.db.Query("SELECT id, op, text FROM outbox WHERE state = 'pending' ORDER BY seq")
	if err != nil {
		return current, err
	}
	for _, row := range pending {
		show(current)
		current, err = s.deliver(ctx, current.token, wire.Request{ID: text(row[0]), Op: text(row[1]), Text: text(row[2])})
		if err != nil {
			break
		}
	}
	return current, err
}

// send records a request, and only then delivers it.
func (s *store) send(ctx context.Context, token, op, text string) (session, error) {
	request := wire.Request{ID: rand.Text(), Op: op, Text: text}
	err := s.write(ctx, func(tx *roomdb.Tx) error {
		return tx.Exec("INSERT INTO outbox (id, op, text, state) VALUES (?, ?, ?, 'pending')", request.ID, op, text)
	})
	if err != nil {
		return session{}, err
	}
	return s.deliver(ctx, token, request)
}

func (s *store) deliver(ctx context.Context, token string, request wire.Request) (session, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return session{}, err
	}
	r, err := s.front.post(ctx, wire.OperationsPath, token, body)
	if err != nil {
		return session{}, err
	}
	return s.apply(ctx, token, r, request.ID)
}

// apply stores a reply and closes its request, if it has one, in one transaction.
func (s *store) apply(ctx context.Context, token string, r reply, requestID string) (session, error) {
	err := s.write(ctx, func(tx *roomdb.Tx) error {
		for _, c := range r.Changes {
			if err := change(tx, c); err != nil {
				return err
			}
		}
		err := tx.Exec("INSERT OR REPLACE INTO session VALUES (1, ?, ?, ?)", token, r.Revision, r.screenJSON)
		if err != nil || requestID == "" {
			return err
		}
		state := "done"
		if r.Refused {
			state = "refused"
		}
		return tx.Exec("UPDATE outbox SET state = ? WHERE id = ?", state, requestID)
	})
	return session{token: token, revision: r.Revision, screen: r.Screen}, err
}

func change(tx *roomdb.Tx, c wire.Change) error {
	if !slices.Contains(wire.MirroredTables(), c.Table) {
		return fmt.Errorf("a reply changes %q, which is not a mirrored table", c.Table)
	}
	for column, value := range c.Row {
		if number, ok := value.(json.Number); ok {
			whole, err := number.Int64()
			if err != nil {
				return fmt.Errorf("%s.%s: %w", c.Table, column, err)
			}
			c.Row[column] = whole
		}
	}
	if c.Delete {
		return tx.Delete(c.Table, c.Row)
	}
	return tx.Put(c.Table, c.Row)
}

func (s *store) write(ctx context.Context, work func(*roomdb.Tx) error) error {
	if err := app.Sleep(ctx, s.writeDelay()); err != nil {
		return err
	}
	return s.db.Write(work)
}

func text(value any) string {
	s, _ := value.(string)
	return s
}
