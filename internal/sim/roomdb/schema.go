// Package roomdb keeps a simulated app's database as Room does on Android: a
// SQLite file in WAL mode, made from a schema that Room exported, and stamped
// with that schema's version and identity hash.
package roomdb

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/devicedb/roomschema"
)

// beforeName matches a CREATE statement of Room's up to the name of what it makes.
var beforeName = regexp.MustCompile(`^CREATE (UNIQUE |VIRTUAL )?\w+ (IF NOT EXISTS )?`)

// createScript makes an empty database, in Room's order.
func createScript(s *roomschema.Schema) string {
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

func findEntity(s *roomschema.Schema, table string) (*roomschema.Entity, error) {
	i := slices.IndexFunc(s.Entities, func(e roomschema.Entity) bool { return e.TableName == table })
	if i < 0 {
		return nil, fmt.Errorf("the schema has no table %q", table)
	}
	return &s.Entities[i], nil
}

func hasForeignKeys(s *roomschema.Schema) bool {
	return slices.ContainsFunc(s.Entities, func(e roomschema.Entity) bool { return len(e.ForeignKeys) > 0 })
}
