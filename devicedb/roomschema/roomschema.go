// Package roomschema reads the JSON schema that Room's compiler exports for a database.
package roomschema

import (
	"encoding/json"
	"errors"
	"fmt"
)

// Schema is a Room exported schema.
type Schema struct {
	Version      int
	IdentityHash string
	Entities     []Entity
	Views        []struct{ ViewName, CreateSQL string }
	SetupQueries []string
}

// Entity is a table. Its SQL has ${TABLE_NAME} in place of its name.
type Entity struct {
	TableName  string
	CreateSQL  string
	Fields     []struct{ ColumnName, Affinity string }
	PrimaryKey struct{ ColumnNames []string }
	Indices    []struct{ CreateSQL string }
	// ForeignKeys name the tables that this one refers to.
	ForeignKeys []struct{ Table string }
	// FTSVersion is empty except for a full-text table.
	FTSVersion          string
	FTSOptions          struct{ ContentTable string }
	ContentSyncTriggers []string
}

// Parse reads one exported schema.
func Parse(exported []byte) (*Schema, error) {
	var file struct{ Database Schema }
	if err := json.Unmarshal(exported, &file); err != nil {
		return nil, fmt.Errorf("reading a Room schema: %w", err)
	}
	if s := file.Database; s.Version < 1 || s.IdentityHash == "" || len(s.Entities) == 0 {
		return nil, errors.New(`not a Room exported schema: "database" needs "version", "identityHash" and "entities"`)
	}
	return &file.Database, nil
}
