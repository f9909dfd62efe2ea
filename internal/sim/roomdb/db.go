package roomdb

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/mattn/go-sqlite3"
)

var (
	// ErrSchemaMismatch means that the file was made from another schema.
	ErrSchemaMismatch = errors.New("the database does not match its Room schema")
	// ErrKilled is the result of any call after Kill.
	ErrKilled = errors.New("the database's process is dead")
)

// settings are Android's, but for two. The small cache lets a thousand phones fit in memory. Android
// waits for the disk at checkpoints, which changes no byte and guards only against a loss of power.
const settings = `
	PRAGMA app.synchronous = OFF;
	PRAGMA app.journal_mode = WAL;
	PRAGMA wal_autocheckpoint = 100;
	PRAGMA app.journal_size_limit = 524288;
	PRAGMA app.cache_size = -128`

// walTruncateSize is the size from which Android empties a log that it opens.
const walTruncateSize = 1 << 20

// DB is one connection to a database. It is safe for concurrent use. Its tables go by their plain
// names, but a CREATE or a PRAGMA must name the database: app.
type DB struct {
	opener *Opener
	path   string

	mu sync.Mutex
	tx Tx // its connection is nil after Kill
}

// Open opens the database at path, and first makes it, and its folder, if need be.
func (o *Opener) Open(path string) (*DB, error) {
	if o.invalid != nil {
		return nil, o.invalid
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o771); err != nil {
		return nil, err
	}
	conn, err := o.attach(path, "rwc")
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", filepath.Base(path), err)
	}
	db := &DB{opener: o, path: path, tx: Tx{conn: conn, schema: o.schema, prepared: map[string]*sqlite3.SQLiteStmt{}}}
	if err := db.configure(); err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", filepath.Base(path), err), db.Kill())
	}
	return db, nil
}

func (db *DB) configure() error {
	schema := db.opener.schema
	if err := db.Exec(fmt.Sprintf("%s; PRAGMA foreign_keys = %t", settings, hasForeignKeys(schema))); err != nil {
		return err
	}
	if wal, err := os.Stat(db.path + "-wal"); err == nil && wal.Size() >= walTruncateSize {
		if err := db.Exec("PRAGMA wal_checkpoint(TRUNCATE)"); err != nil {
			return err
		}
	}
	rows, err := db.Query("PRAGMA app.user_version")
	if err != nil {
		return err
	}
	switch version := rows[0][0]; version {
	case int64(0):
		err := db.Write(func(tx *Tx) error {
			return tx.script(`CREATE TABLE IF NOT EXISTS app.android_metadata (locale TEXT);
				INSERT INTO android_metadata VALUES ('en_US');` + db.opener.create)
		})
		// Most of the new pages are of tables that will stay empty.
		return errors.Join(err, db.Exec("PRAGMA shrink_memory"))
	case int64(schema.Version):
		return db.checkIdentity(schema.IdentityHash)
	default:
		return fmt.Errorf("%w: it has version %d, not %d", ErrSchemaMismatch, version, schema.Version)
	}
}

func (db *DB) checkIdentity(want string) error {
	rows, err := db.Query("SELECT max(identity_hash) FROM room_master_table WHERE id = 42")
	if err != nil {
		return fmt.Errorf("%w: %w", ErrSchemaMismatch, err)
	}
	if found := rows[0][0]; found != want {
		return fmt.Errorf("%w: it has identity hash %v, not %s", ErrSchemaMismatch, found, want)
	}
	return nil
}

func (db *DB) use(work func(*Tx) error) error {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.tx.conn == nil {
		return ErrKilled
	}
	return work(&db.tx)
}

// Write runs work in one transaction, which an error rolls back.
func (db *DB) Write(work func(*Tx) error) error {
	return db.use(func(tx *Tx) error {
		if err := tx.Exec("BEGIN IMMEDIATE"); err != nil {
			return err
		}
		err := work(tx)
		if err == nil {
			err = tx.Exec("COMMIT")
		}
		if err != nil && !tx.conn.AutoCommit() {
			return errors.Join(err, tx.Exec("ROLLBACK"))
		}
		return err
	})
}

// Query returns all the rows of one statement, which stays prepared.
func (db *DB) Query(query string, args ...any) (rows [][]any, err error) {
	err = db.use(func(tx *Tx) error {
		rows, err = tx.Query(query, args...)
		return err
	})
	return rows, err
}

// Exec runs statements that are not worth keeping prepared.
func (db *DB) Exec(script string) error {
	return db.use(func(tx *Tx) error { return tx.script(script) })
}

// Checkpoint copies the log into the main file. The next write restarts the
// log in place, with new salts.
func (db *DB) Checkpoint() error {
	return db.Exec("PRAGMA wal_checkpoint(PASSIVE)")
}

// Kill frees the connection and leaves the files as SIGKILL would: the log stays,
// and is not copied into the main file.
func (db *DB) Kill() error {
	return db.use(func(tx *Tx) error {
		// The last connection to close makes a checkpoint, unless it is read-only.
		// So one that is joins the log first, and leaves last.
		last, err := db.opener.attach(db.path, "ro")
		if err != nil {
			return db.opener.detach(tx.end()) // the file is gone or unreadable, and has nothing to keep
		}
		return errors.Join(db.opener.detach(tx.end()), db.opener.detach(last))
	})
}
