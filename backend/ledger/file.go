package ledger

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/mattn/go-sqlite3"
)

// Format is the version of the file and of evidence.
const Format = 1

// applicationID marks a SQLite file as a ledger: "CPLG".
const applicationID = 0x43504C47

// lockTimeout bounds every wait for another process. Statements take no context:
// each is one short lookup or insert, and a write must not be left in doubt.
const lockTimeout = 10 * time.Second

//go:embed schema.sql
var schema string

// file is the SQLite database.
type file struct {
	db                                          *sql.DB
	addSession, bySID, byToken, addEntry, since *sql.Stmt
}

// header is a row of sessions.
type header struct {
	id                      int64
	sid, token, rules, task string
	opened                  time.Time
}

func openFile(ctx context.Context, path string) (*file, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := createPrivately(path); err != nil {
		return nil, err
	}
	// With a write-ahead log, NORMAL loses nothing when a process dies.
	options := fmt.Sprintf("_busy_timeout=%d&_synchronous=NORMAL&_txlock=immediate&_foreign_keys=1", lockTimeout.Milliseconds())
	db, err := sql.Open("sqlite3", (&url.URL{Scheme: "file", Path: filepath.ToSlash(path), RawQuery: options}).String())
	if err != nil {
		return nil, err
	}
	// Writers queue here, rather than sleep in SQLite's busy handler.
	db.SetMaxOpenConns(1)
	f := &file{db: db}
	if err := f.prepare(ctx); err != nil {
		db.Close()
		return nil, err
	}
	return f, nil
}

// createPrivately keeps other users from the answers and tokens in a new file.
func createPrivately(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	created, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return created.Close()
}

func (f *file) prepare(ctx context.Context) error {
	if err := f.initialize(ctx); err != nil {
		return err
	}
	if err := f.useLog(ctx); err != nil {
		return err
	}
	const selectSession = "SELECT id, sid, token, rules, task, opened_ms FROM sessions WHERE "
	for statement, query := range map[**sql.Stmt]string{
		&f.addSession: "INSERT INTO sessions (sid, token, rules, task, opened_ms) VALUES (?, ?, ?, ?, ?) ON CONFLICT (sid) DO NOTHING",
		&f.bySID:      selectSession + "sid = ?",
		&f.byToken:    selectSession + "token = ?",
		&f.addEntry:   "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (session, seq) DO NOTHING",
		&f.since: `SELECT seq, kind, id, op, text, at_ms FROM entries WHERE session = ?1 AND seq > ?2
			UNION ALL SELECT 0, '', '', '', '', 0 WHERE NOT EXISTS (SELECT 1 FROM sessions WHERE id = ?1) ORDER BY seq`,
	} {
		var err error
		if *statement, err = f.db.PrepareContext(ctx, query); err != nil {
			return err
		}
	}
	return nil
}

// initialize makes an empty file a ledger, and refuses any file that is something else.
func (f *file) initialize(ctx context.Context) error {
	tx, err := f.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // It does nothing after a commit.
	var application, format, objects int
	const identify = "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version"
	switch err := tx.QueryRowContext(ctx, identify).Scan(&application, &format, &objects); {
	case err != nil:
		return err
	case application == 0 && objects == 0:
		mark := fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d;", applicationID, Format)
		if _, err := tx.ExecContext(ctx, schema+mark); err != nil {
			return err
		}
	case application != applicationID:
		return errors.New("it is another program's database")
	case format != Format:
		return fmt.Errorf("it has format %d, and this build reads %d", format, Format)
	}
	return tx.Commit()
}

// useLog turns on the write-ahead log. SQLite does not wait for the lock that
// this takes, so two processes that start together need another try.
func (f *file) useLog(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	retry := time.Tick(5 * time.Millisecond)
	for {
		_, err := f.db.ExecContext(ctx, "PRAGMA journal_mode = WAL")
		if failure, ok := errors.AsType[sqlite3.Error](err); !ok || failure.Code != sqlite3.ErrBusy {
			return err
		}
		<-retry
	}
}

// find returns ErrUnknownSession if there is no such row.
func (f *file) find(k key) (header, error) {
	statement := f.bySID
	if k.isToken {
		statement = f.byToken
	}
	var h header
	var opened int64
	err := statement.QueryRow(k.value).Scan(&h.id, &h.sid, &h.token, &h.rules, &h.task, &opened)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrUnknownSession
	}
	h.opened = time.UnixMilli(opened)
	return h, err
}

// begin adds a session, unless its sid is taken.
func (f *file) begin(h header) error {
	_, err := f.addSession.Exec(h.sid, h.token, h.rules, h.task, h.opened.UnixMilli())
	return err
}

// errOvertaken means that another writer has used an entry's number.
var errOvertaken = errors.New("another writer was first")

func (f *file) append(session int64, seq int, e entry, at time.Time) error {
	result, err := f.addEntry.Exec(session, seq, e.Kind, e.ID, e.Op, e.Text, at.UnixMilli())
	if err != nil {
		return fmt.Errorf("writing to the ledger: %w", err)
	}
	written, err := result.RowsAffected()
	if err == nil && written == 0 {
		return errOvertaken
	}
	return err
}

// entriesAfter also returns the time of the newest of them, or ErrUnknownSession if the
// session has been deleted.
func (f *file) entriesAfter(session int64, seq int) (entries []entry, newest time.Time, err error) {
	rows, err := f.since.Query(session, seq)
	if err != nil {
		return nil, newest, err
	}
	defer rows.Close()
	var at int64
	for rows.Next() {
		var e entry
		if err := rows.Scan(&seq, &e.Kind, &e.ID, &e.Op, &e.Text, &at); err != nil {
			return nil, newest, err
		}
		if seq == 0 {
			return nil, newest, ErrUnknownSession
		}
		entries = append(entries, e)
	}
	return entries, time.UnixMilli(at), rows.Err()
}
