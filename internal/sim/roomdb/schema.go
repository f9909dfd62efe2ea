// Package roomdb keeps a simulated app's database as Room does on Android: a
// SQLite file in WAL mode, made from a schema that Room exported, and stamped
// with that schema's version and identity hash.
package roomdb

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Schema is a Room exported schema. It is read-only, so databases may share one.
type Schema struct {
	Version int
	// IdentityHash is as the file declares it. ComputeHash works it out.
	IdentityHash string
	Entities     []Entity
	Views        []View
	SetupQueries []string
}

// Entity is a table.
type Entity struct {
	TableName  string
	CreateSQL  string
	Fields     []Field
	PrimaryKey struct {
		AutoGenerate bool
		ColumnNames  []string
	}
	Indices     []Index
	ForeignKeys []ForeignKey
	// FTSVersion is empty but for a full-text table.
	FTSVersion          string
	FTSOptions          FTSOptions
	ContentSyncTriggers []string
}

// Field is a column.
type Field struct {
	ColumnName   string
	Affinity     string
	NotNull      bool
	DefaultValue *string
}

// Index is an index on one table.
type Index struct {
	Name        string
	Unique      bool
	ColumnNames []string
	Orders      []string
	CreateSQL   string
}

// ForeignKey ties Columns to the ReferencedColumns of Table.
type ForeignKey struct {
	Table              string
	OnDelete, OnUpdate string
	Columns            []string
	ReferencedColumns  []string
}

// FTSOptions are the settings of a full-text table.
type FTSOptions struct {
	Tokenizer            string
	TokenizerArgs        []string
	ContentTable         string
	LanguageIDColumnName string
	MatchInfo            string
	NotIndexedColumns    []string
	PrefixSizes          []json.Number
	PreferredOrder       string
}

// View is a stored query.
type View struct {
	ViewName  string
	CreateSQL string
}

// ParseSchema reads the JSON that Room's compiler exports.
func ParseSchema(exported []byte) (*Schema, error) {
	var file struct{ Database Schema }
	if err := json.Unmarshal(exported, &file); err != nil {
		return nil, fmt.Errorf("reading a Room schema: %w", err)
	}
	if s := file.Database; s.Version < 1 || s.IdentityHash == "" || len(s.Entities) == 0 {
		return nil, errors.New(`not a Room exported schema: "database" needs "version", "identityHash" and "entities"`)
	}
	return &file.Database, nil
}

// beforeName matches a CREATE statement of Room's up to the name of what it makes.
var beforeName = regexp.MustCompile(`^CREATE (UNIQUE |VIRTUAL )?\w+ (IF NOT EXISTS )?`)

// createScript makes an empty database, in Room's order.
func (s *Schema) createScript() string {
	var script []string
	for _, e := range s.Entities {
		script = append(script, strings.ReplaceAll(e.CreateSQL, "${TABLE_NAME}", e.TableName))
		for _, index := range e.Indices {
			script = append(script, strings.ReplaceAll(index.CreateSQL, "${TABLE_NAME}", e.TableName))
		}
	}
	for _, e := range s.Entities {
		script = append(script, e.ContentSyncTriggers...)
	}
	for _, v := range s.Views {
		script = append(script, strings.ReplaceAll(v.CreateSQL, "${VIEW_NAME}", v.ViewName)+"\n") // it may end in a comment
	}
	script = append(script, s.SetupQueries...)
	for i, statement := range script {
		script[i] = beforeName.ReplaceAllString(statement, "${0}app.")
	}
	script = append(script, fmt.Sprintf("PRAGMA app.user_version = %d", s.Version))
	return strings.Join(script, ";")
}

func (s *Schema) entity(table string) (*Entity, error) {
	i := slices.IndexFunc(s.Entities, func(e Entity) bool { return e.TableName == table })
	if i < 0 {
		return nil, fmt.Errorf("the schema has no table %q", table)
	}
	return &s.Entities[i], nil
}

func (s *Schema) hasForeignKeys() bool {
	return slices.ContainsFunc(s.Entities, func(e Entity) bool { return len(e.ForeignKeys) > 0 })
}
