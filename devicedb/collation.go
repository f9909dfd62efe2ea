package devicedb

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// androidCollation matches SQL that may name one of Android's collations.
var androidCollation = regexp.MustCompile(`(?i)LOCALIZED|PHONEBOOK|UNICODE`)

// provideCollations adds Android's collations if the SQL may need them. They are ICU's: UNICODE at full
// strength, and the other two by letters alone in the locale that the database was last opened with.
//
// They are not added to every session, because closing any connection makes the driver go through
// the callbacks of all others, and a fleet has thousands.
func (s *session) provideCollations(sql string) error {
	if s.collates || !androidCollation.MatchString(sql) {
		return nil
	}
	s.collates = true
	localized := lazyCollation(func() *collate.Collator {
		name, _, _ := strings.Cut(s.cached.locale, "_#") // Java writes the script last: zh_CN_#Hans.
		return collate.New(language.Make(name), collate.Loose)
	})
	return errors.Join(
		s.conn.RegisterCollation("LOCALIZED", localized),
		s.conn.RegisterCollation("PHONEBOOK", localized),
		s.conn.RegisterCollation("UNICODE", lazyCollation(func() *collate.Collator { return collate.New(language.Und) })),
	)
}

// lazyCollation spares the memory of a collator for the many databases that use none.
func lazyCollation(build func() *collate.Collator) func(a, b string) int {
	collator := sync.OnceValue(build)
	return func(a, b string) int { return collator().CompareString(a, b) }
}
