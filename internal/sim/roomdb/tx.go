package roomdb

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/mattn/go-sqlite3"

	"github.com/cartproof/cartproof/devicedb/roomschema"
)

// Tx is a transaction, good only during the call that it is passed to. Its
// statements stay prepared, so pass values as arguments.
type Tx struct {
	conn     *sqlite3.SQLiteConn
	schema   *roomschema.Schema
	prepared map[string]*sqlite3.SQLiteStmt
}

// Exec runs one statement.
func (tx *Tx) Exec(statement string, args ...any) error {
	stmt, values, err := tx.prepare(statement, args)
	if err == nil {
		_, err = stmt.ExecContext(context.Background(), values)
	}
	return err
}

// Query returns all the rows of one statement.
func (tx *Tx) Query(query string, args ...any) ([][]any, error) {
	stmt, values, err := tx.prepare(query, args)
	if err != nil {
		return nil, err
	}
	cursor, err := stmt.QueryContext(context.Background(), values)
	if err != nil {
		return nil, err
	}
	defer cursor.Close()
	var rows [][]any
	next := make([]driver.Value, len(cursor.Columns()))
	for {
		if err := cursor.Next(next); errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		row := make([]any, len(next))
		for i, value := range next {
			row[i] = value
		}
		rows = append(rows, row)
	}
}

// Put inserts a row, or replaces the one with the same key.
func (tx *Tx) Put(table string, row map[string]any) error {
	columns := slices.Sorted(maps.Keys(row))
	values := make([]any, len(columns))
	for i, column := range columns {
		columns[i], values[i] = quote(column), row[column]
	}
	marks := strings.TrimPrefix(strings.Repeat(",?", len(columns)), ",")
	return tx.Exec("INSERT OR REPLACE INTO "+quote(table)+" ("+strings.Join(columns, ",")+") VALUES ("+marks+")", values...)
}

// Delete removes the row whose primary key is in row, if there is one.
func (tx *Tx) Delete(table string, row map[string]any) error {
	entity, err := findEntity(tx.schema, table)
	if err != nil {
		return err
	}
	var terms []string
	var values []any
	for _, column := range entity.PrimaryKey.ColumnNames {
		value, ok := row[column]
		if !ok {
			return fmt.Errorf("deleting from %s needs the key column %q", table, column)
		}
		terms, values = append(terms, quote(column)+" = ?"), append(values, value)
	}
	return tx.Exec("DELETE FROM "+quote(table)+" WHERE "+strings.Join(terms, " AND "), values...)
}

// Clear empties every table of the schema, as Room's clearAllTables does.
func (tx *Tx) Clear() error {
	script := "PRAGMA defer_foreign_keys = ON"
	for _, e := range tx.schema.Entities {
		if e.FTSOptions.ContentTable == "" { // such a table follows its content
			script += "; DELETE FROM " + quote(e.TableName)
		}
	}
	return tx.script(script)
}

func (tx *Tx) script(statements string) error {
	_, err := tx.conn.ExecContext(context.Background(), statements, nil)
	return err
}

func (tx *Tx) prepare(statement string, args []any) (*sqlite3.SQLiteStmt, []driver.NamedValue, error) {
	stmt, ok := tx.prepared[statement]
	if !ok {
		fresh, err := tx.conn.PrepareContext(context.Background(), statement)
		if err != nil {
			return nil, nil, err
		}
		stmt = fresh.(*sqlite3.SQLiteStmt)
		tx.prepared[statement] = stmt
	}
	values := make([]driver.NamedValue, len(args))
	for i, arg := range args {
		value, err := driver.DefaultParameterConverter.ConvertValue(arg)
		if err != nil {
			return nil, nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
		values[i] = driver.NamedValue{Ordinal: i + 1, Value: value}
	}
	return stmt, values, nil
}

// end gives up the connection.
func (tx *Tx) end() *sqlite3.SQLiteConn {
	for _, stmt := range tx.prepared {
		stmt.Close() // repeats only the error of the statement's last run
	}
	conn := tx.conn
	*tx = Tx{}
	return conn
}

func quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }
