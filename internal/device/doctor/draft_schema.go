package doctor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cartproof/cartproof/devicedb"
	"github.com/cartproof/cartproof/devicedb/roomschema"
)

const maxSchemaSize = 16 << 20

// Schema is what a draft needs to know of a database.
type Schema struct {
	// Name is the database's, or "" if the source does not say.
	Name         string
	IdentityHash string
	Tables       []Table
}

// Table is one of the app's own, and not a view or a full-text index.
type Table struct {
	Name    string
	Columns []Column
}

// Column has a Kind that is "real", "blob", or "" for what a mirror can hold as it is.
type Column struct{ Name, Kind string }

// SchemaFromFile reads a database or an exported schema, whichever the file is.
func SchemaFromFile(ctx context.Context, path string) (Schema, error) {
	file, err := os.Open(path)
	if err != nil {
		return Schema{}, err
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, maxSchemaSize+1))
	if err != nil {
		return Schema{}, err
	}
	if text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), head); err == nil && bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		if len(head) > maxSchemaSize {
			return Schema{}, fmt.Errorf("%s is over the limit of 16 MiB for a schema", path)
		}
		return fromExported(text)
	}
	snapshot, err := devicedb.OpenFile(path)
	if errors.Is(err, devicedb.ErrNotDatabase) {
		return Schema{}, fmt.Errorf("%w, nor the JSON of a Room exported schema", err)
	} else if err != nil {
		return Schema{}, err
	}
	defer snapshot.Close()
	return schemaFromSnapshot(ctx, snapshot, filepath.Base(path))
}

func fromExported(text []byte) (Schema, error) {
	exported, err := roomschema.Parse(text)
	if err != nil {
		return Schema{}, err
	}
	schema := Schema{IdentityHash: exported.IdentityHash}
	for _, entity := range exported.Entities {
		if entity.FTSVersion != "" {
			continue
		}
		table := Table{Name: entity.TableName}
		for _, field := range entity.Fields {
			table.Columns = append(table.Columns, Column{field.ColumnName, declaredKind(field.Affinity)})
		}
		schema.Tables = append(schema.Tables, table)
	}
	return schema, nil
}

// schemaFromSnapshot reads the database of that name.
func schemaFromSnapshot(ctx context.Context, snapshot *devicedb.Snapshot, name string) (Schema, error) {
	room, err := snapshot.Room(ctx)
	if err != nil {
		return Schema{}, err
	}
	// A virtual table has no root page, and keeps its index in tables named after it.
	names, err := snapshot.Query(ctx, `SELECT CAST(name AS TEXT) FROM sqlite_master AS own
		WHERE type = 'table' AND rootpage > 0 AND substr(name, 1, 7) != 'sqlite_'
		AND name NOT IN ('android_metadata', 'room_master_table', 'room_table_modification_log')
		AND NOT EXISTS (SELECT 1 FROM sqlite_master AS v WHERE v.type = 'table' AND v.rootpage = 0 AND own.name IN (
			v.name || '_content', v.name || '_segments', v.name || '_segdir', v.name || '_docsize', v.name || '_stat',
			v.name || '_data', v.name || '_idx', v.name || '_config', v.name || '_node', v.name || '_parent', v.name || '_rowid'))`)
	if err != nil {
		return Schema{}, err
	}
	schema := Schema{Name: name, IdentityHash: room.IdentityHash}
	for _, row := range names.Values {
		table := Table{Name: fmt.Sprint(row[0])}
		if table.Columns, err = readColumns(ctx, snapshot, table.Name); err != nil {
			return Schema{}, fmt.Errorf("table %.60q: %w", table.Name, err)
		}
		schema.Tables = append(schema.Tables, table)
	}
	return schema, nil
}

// readColumns looks at the values too, as SQLite lets any column hold any type.
func readColumns(ctx context.Context, snapshot *devicedb.Snapshot, table string) (columns []Column, err error) {
	declared, err := snapshot.Query(ctx, "SELECT name, type FROM pragma_table_info(?)", table)
	if err != nil {
		return nil, err
	}
	for _, row := range declared.Values {
		column := Column{fmt.Sprint(row[0]), declaredKind(fmt.Sprint(row[1]))}
		held, err := snapshot.Query(ctx, fmt.Sprintf("SELECT min(typeof(%[1]s)) FROM %s WHERE typeof(%[1]s) IN ('blob', 'real')", quote(column.Name), quote(table)))
		if err != nil {
			return nil, err
		}
		if kind, found := held.Values[0][0].(string); found {
			column.Kind = kind
		}
		columns = append(columns, column)
	}
	return columns, nil
}

func declaredKind(declared string) string {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(strings.ToUpper(declared), part) })
	}
	switch {
	case has("INT", "CHAR", "CLOB", "TEXT"):
		return ""
	case has("BLOB"):
		return "blob"
	case has("REAL", "FLOAT", "DOUBLE", "DECIMAL"):
		return "real"
	default:
		return ""
	}
}

// quote uses backticks: SQLite takes an unknown name in double quotes for a string.
func quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }
