package devicedb

import (
	"errors"
	"strings"
	"sync"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// registerCollations adds Android's collations, which are ICU's: UNICODE at full strength, and the
// other two by letters alone in the locale that the database was last opened with.
func (s *session) registerCollations(locale string) error {
	localized := lazyCollation(func() *collate.Collator {
		name, _, _ := strings.Cut(locale, "_#") // Java writes the script last: zh_CN_#Hans.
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
