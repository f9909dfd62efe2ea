package devicedb

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"reflect"
	"runtime"

	"github.com/mattn/go-sqlite3"
)

// maxPrepared bounds the statements that a session keeps compiled.
const maxPrepared = 32

// session is a SQLite connection that can only read its one file.
type session struct {
	conn     *sqlite3.SQLiteConn
	prepared map[string]*sqlite3.SQLiteStmt
	cached   cachedSchema
	collates bool
}

// cachedSchema is what a connection reads from its file only once, and would not see change.
type cachedSchema struct {
	schema Rows
	locale string
}

func (s *session) readSchema(ctx context.Context) (cached cachedSchema, err error) {
	if cached.schema, err = s.query(ctx, `SELECT * FROM sqlite_master`, nil); err != nil {
		return cached, err
	}
	rows, err := s.query(ctx, `SELECT locale FROM android_metadata LIMIT 1`, nil)
	if err != nil && !errors.Is(err, ErrQuery) { // Only Android's own SQLite makes that table.
		return cached, err
	}
	if len(rows.Values) > 0 {
		cached.locale, _ = rows.Values[0][0].(string)
	}
	return cached, nil
}

// stillFits reports whether the file, which now holds another database, has the same schema and locale.
func (s *session) stillFits(ctx context.Context) bool {
	cached, err := s.readSchema(ctx)
	return err == nil && reflect.DeepEqual(cached, s.cached)
}

// locklessVFS also keeps the file out of SQLite's list of open files, which each opening goes through.
func locklessVFS() string {
	if runtime.GOOS == "windows" {
		return "win32-none"
	}
	return "unix-none"
}

func openSession(ctx context.Context, path string) (*session, error) {
	dsn := url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(path), RawQuery: "mode=ro&_query_only=1&vfs=" + locklessVFS()}
	conn, err := (&sqlite3.SQLiteDriver{}).Open(dsn.String())
	if err != nil {
		return nil, classify(err)
	}
	s := &session{conn: conn.(*sqlite3.SQLiteConn), prepared: map[string]*sqlite3.SQLiteStmt{}}
	s.conn.SetLimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
	s.conn.SetLimit(sqlite3.SQLITE_LIMIT_LENGTH, MaxSize)
	if s.cached, err = s.readSchema(ctx); err == nil {
		err = s.provideCollations(fmt.Sprint(s.cached.schema.Values))
	}
	if err != nil {
		return nil, errors.Join(err, s.close())
	}
	s.conn.RegisterAuthorizer(authorize)
	return s, nil
}

func (s *session) close() error { return errors.Join(s.forgetStatements(), s.conn.Close()) }

func (s *session) forgetStatements() (err error) {
	for _, stmt := range s.prepared {
		err = errors.Join(err, stmt.Close())
	}
	clear(s.prepared)
	return err
}

func (s *session) prepare(sql string) (*sqlite3.SQLiteStmt, error) {
	if stmt, ok := s.prepared[sql]; ok {
		return stmt, nil
	}
	text, err := oneStatement(sql)
	if err == nil {
		err = s.provideCollations(text)
	}
	if err != nil {
		return nil, err
	}
	if len(s.prepared) >= maxPrepared {
		if err := s.forgetStatements(); err != nil {
			return nil, err
		}
	}
	prepared, err := s.conn.Prepare(text)
	if err != nil {
		return nil, classify(err)
	}
	stmt := prepared.(*sqlite3.SQLiteStmt)
	if !stmt.Readonly() {
		return nil, errors.Join(errReadOnly(), stmt.Close())
	}
	s.prepared[sql] = stmt
	return stmt, nil
}

func (s *session) query(ctx context.Context, sql string, args []any) (Rows, error) {
	stmt, err := s.prepare(sql)
	if err != nil {
		return Rows{}, err
	}
	if stmt.NumInput() != len(args) {
		return Rows{}, fmt.Errorf("%w: it has %d placeholders and %d arguments", ErrQuery, stmt.NumInput(), len(args))
	}
	values := make([]driver.NamedValue, len(args))
	for i, arg := range args {
		value, err := driver.DefaultParameterConverter.ConvertValue(arg)
		if err != nil {
			return Rows{}, fmt.Errorf("%w: argument %d: %w", ErrQuery, i+1, err)
		}
		values[i] = driver.NamedValue{Ordinal: i + 1, Value: value}
	}
	cursor, err := stmt.QueryContext(ctx, values)
	if err != nil {
		return Rows{}, classify(err)
	}
	defer cursor.Close()
	return collect(cursor.(*sqlite3.SQLiteRows))
}

func collect(cursor *sqlite3.SQLiteRows) (Rows, error) {
	// The driver turns values into times and booleans by their column's declared type, and loses data
	// in doing so. It reads the types from this very slice.
	clear(cursor.DeclTypes())
	rows := Rows{Columns: append([]string{}, cursor.Columns()...)}
	buffer := make([]driver.Value, len(rows.Columns))
	for size := int64(0); size <= MaxSize; {
		if err := cursor.Next(buffer); errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return Rows{}, classify(err)
		}
		row := make([]any, len(buffer))
		for i, value := range buffer {
			row[i] = value
			size += sizeInMemory(value)
		}
		rows.Values = append(rows.Values, row)
		size += 2 * valueOverhead
	}
	return Rows{}, fmt.Errorf("the result is %w; add a LIMIT", ErrTooLarge)
}

const valueOverhead = 32

func sizeInMemory(value any) int64 {
	switch v := value.(type) {
	case string:
		return valueOverhead + int64(len(v))
	case []byte:
		return valueOverhead + int64(len(v))
	}
	return valueOverhead
}

// classify tells an error in the query from one in the database.
func classify(err error) error {
	var cause sqlite3.Error
	if !errors.As(err, &cause) {
		return err
	}
	text := excerpt([]byte(err.Error())) // It may quote names from the app's schema.
	switch cause.Code {
	case sqlite3.ErrCorrupt, sqlite3.ErrNotADB:
		return fmt.Errorf("%w: %s", ErrCorrupt, text)
	case sqlite3.ErrAuth, sqlite3.ErrReadonly:
		return errReadOnly()
	case sqlite3.ErrError, sqlite3.ErrRange, sqlite3.ErrMismatch:
		return fmt.Errorf("%w: %s", ErrQuery, text)
	case sqlite3.ErrTooBig:
		return fmt.Errorf("a value is %w", ErrTooLarge)
	}
	return err
}
