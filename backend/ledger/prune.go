package ledger

import (
	"context"
	"database/sql"
	"errors"
	"iter"
	"slices"
	"time"
)

const (
	// pruneBatch sessions are listed or deleted at a time, so that writers wait only briefly.
	pruneBatch = 200
	// Shrink rewrites a file that holds at most maxShrunk, which keeps writers waiting
	// for less than lockTimeout, and has at least minGain to give back.
	maxShrunk = 64 << 20
	minGain   = 4 << 20
)

// SIDs yields the name of every session.
func (l *Ledger) SIDs(ctx context.Context) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for after := ""; ; {
			sids, err := queryTexts(ctx, l.file.db, "SELECT sid FROM sessions WHERE sid > ? ORDER BY sid LIMIT ?", after, pruneBatch)
			if err != nil {
				yield("", err)
				return
			}
			for _, after = range sids {
				if !yield(after, nil) {
					return
				}
			}
			if len(sids) < pruneBatch {
				return
			}
		}
	}
}

// EndedAt returns when a session was closed or ran out of idle time. It is zero for one
// that is live, or is not in the file.
func (l *Ledger) EndedAt(ctx context.Context, sid string) (time.Time, error) {
	const query = `SELECT coalesce(kind, ''), coalesce(at_ms, opened_ms) FROM sessions
		LEFT JOIN entries ON session = sessions.id WHERE sid = ? ORDER BY seq DESC LIMIT 1`
	var kind string
	var at int64
	err := l.file.db.QueryRowContext(ctx, query, sid).Scan(&kind, &at)
	switch expiry := time.UnixMilli(at).Add(l.options.IdleTimeout); {
	case errors.Is(err, sql.ErrNoRows):
		return time.Time{}, nil
	case err != nil:
		return time.Time{}, err
	case kind == kindClosed || kind == kindExpired:
		return time.UnixMilli(at), nil
	case l.options.Now().After(expiry):
		return expiry, nil
	default:
		return time.Time{}, nil
	}
}

// Delete removes whole sessions, and returns how many. The newest session in the file always
// stays: SQLite would use its number again, and a copy of it in some process's memory
// would then read another session's entries.
func (l *Ledger) Delete(ctx context.Context, sids []string) (deleted int, err error) {
	for batch := range slices.Chunk(sids, pruneBatch) {
		began := time.Now()
		n, err := l.file.delete(ctx, batch)
		if err != nil {
			return deleted, err
		}
		deleted += n
		// Other processes poll for the lock, and would never find it free.
		select {
		case <-time.After(time.Since(began)):
		case <-ctx.Done():
		}
	}
	return deleted, nil
}

// delete lifts the triggers only within its transaction, so nobody else finds the file without them.
func (f *file) delete(ctx context.Context, sids []string) (deleted int, err error) {
	tx, err := f.db.BeginTx(ctx, nil)
	if err != nil {
		return 0, err
	}
	defer func() { _ = tx.Rollback() }() // It does nothing after a commit.
	triggers, err := queryTexts(ctx, tx, "SELECT sql FROM sqlite_schema WHERE name IN ('sessions_no_delete', 'entries_no_delete')")
	if err != nil {
		return 0, err
	}
	if _, err := tx.ExecContext(ctx, "DROP TRIGGER sessions_no_delete; DROP TRIGGER entries_no_delete"); err != nil {
		return 0, err
	}
	const id = "(SELECT id FROM sessions WHERE sid = ? AND id < (SELECT max(id) FROM sessions))"
	for _, sid := range sids {
		result, err := tx.ExecContext(ctx, "DELETE FROM entries WHERE session = "+id+"; DELETE FROM sessions WHERE id = "+id, sid, sid)
		if err != nil {
			return 0, err
		}
		n, _ := result.RowsAffected() // This driver always knows.
		deleted += int(n)
	}
	for _, trigger := range triggers {
		if _, err := tx.ExecContext(ctx, trigger); err != nil {
			return 0, err
		}
	}
	return deleted, tx.Commit()
}

// Shrink gives the disk back the room of deleted sessions, if that is most of the file.
// Otherwise new sessions use it.
func (l *Ledger) Shrink(ctx context.Context) error {
	const query = "SELECT (page_count - freelist_count) * page_size, freelist_count * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
	var used, unused int64
	err := l.file.db.QueryRowContext(ctx, query).Scan(&used, &unused)
	if err == nil && used <= maxShrunk && unused > max(2*used, minGain) {
		_, err = l.file.db.ExecContext(ctx, "VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
	}
	return err
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func queryTexts(ctx context.Context, from querier, query string, args ...any) (texts []string, err error) {
	rows, err := from.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var text string
		if err := rows.Scan(&text); err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return texts, rows.Err()
}
