package devicedb_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

// The query connection is kept from one database to the next, if nothing that it remembers differs.
func TestANewDatabaseWithTheSameSchemaIsReadAsItself(t *testing.T) {
	d := newDevice(t)
	a, source := startApp(t, d.path(), shape{size: smallDB}), d.source(t)
	for i, next := range []struct{ locale, first string }{{"de_DE", "ä"}, {"de_DE", "ä"}, {"sv_SE", "z"}} {
		a.close()
		saved{}.restore(t, d.path())
		a.open()
		a.exec(fmt.Sprintf(`CREATE TABLE android_metadata(locale TEXT); INSERT INTO android_metadata VALUES ('%s');
			CREATE TABLE words(word, n); INSERT INTO words VALUES ('z', %d), ('ä', %[2]d)`, next.locale, i))
		source.Forget()
		assert.Equal(t, [][]any{{next.first, int64(i)}},
			query(t, take(t, source), `SELECT * FROM words ORDER BY word COLLATE LOCALIZED LIMIT 1`))
	}
}
