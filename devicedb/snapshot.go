package devicedb

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"sync/atomic"
)

// Snapshot is one state of a database. It never changes, and is safe for concurrent use.
type Snapshot struct {
	// Seq rises whenever a Source finds other content than in its previous snapshot. Two snapshots
	// of one Source with the same Seq are identical, so query results can be reused.
	Seq uint64
	// Stats says what taking the snapshot cost.
	Stats Stats

	image   image
	lineage lineage
	engine  *engine
	closed  atomic.Bool
}

// Stats is the cost of one snapshot.
type Stats struct {
	Bytes      int64 // received from the device
	RoundTrips int
	Retries    int // attempts that were thrown away
}

// Rows is the result of a query. A value is nil, an int64, a float64, a string or a []byte, exactly
// as it is stored, whatever type its column declares.
type Rows struct {
	Columns []string
	Values  [][]any
}

// Room is what Room checks before it opens a database.
type Room struct {
	// IdentityHash identifies the schema, not the data. It is empty if the database is not Room's.
	IdentityHash string
	// Version is the schema's version: SQLite's user_version.
	Version int
}

// Query runs one statement that only reads, with args for its placeholders. It cannot reach any
// other file. Android's collations LOCALIZED, UNICODE and PHONEBOOK are available.
func (s *Snapshot) Query(ctx context.Context, sql string, args ...any) (Rows, error) {
	return s.engine.query(ctx, s, sql, args)
}

// Room returns the identity hash and the version of the schema.
func (s *Snapshot) Room(ctx context.Context) (Room, error) {
	room := Room{Version: int(int32(s.image.field(offUserVersion)))}
	rows, err := s.Query(ctx, `SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = 'room_master_table'`)
	if err != nil || len(rows.Values) == 0 {
		return room, err
	}
	rows, err = s.Query(ctx, `SELECT identity_hash FROM room_master_table WHERE id = 42`)
	if len(rows.Values) > 0 {
		room.IdentityHash, _ = rows.Values[0][0].(string)
	}
	return room, err
}

// Size is the size of the database in bytes.
func (s *Snapshot) Size() int64 { return s.image.size() }

// PageSize is the size of one page in bytes.
func (s *Snapshot) PageSize() int { return s.image.pageSize }

// WAL reports whether the app keeps the database in write-ahead-log mode.
func (s *Snapshot) WAL() bool { return s.image.pages[0].Value()[offWriteVersion] == 2 }

// WriteTo writes the database as one file that needs no -wal or -journal beside it.
func (s *Snapshot) WriteTo(w io.Writer) (int64, error) {
	out := bufio.NewWriterSize(w, maxPageSize)
	var written int64
	for _, page := range s.image.pages {
		n, _ := out.WriteString(page.Value()) // Flush returns the first error.
		written += int64(n)
	}
	if err := out.Flush(); err != nil {
		return written - int64(out.Buffered()), fmt.Errorf("writing the database: %w", err)
	}
	return written, nil
}

// Close frees what queries needed. Later ones fail with [ErrClosed].
func (s *Snapshot) Close() error {
	if s.closed.Swap(true) {
		return nil
	}
	return s.engine.release()
}
