package index

import (
	"maps"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// table holds the episodes that have been read so far. Index.mu guards it.
type table struct {
	texts  texts
	byName map[string]*Episode
	// sorted has the episodes by name, all but those in added.
	sorted, added []*Episode
	// scan counts the listings of the folder.
	scan int

	unread   int
	read     bool
	problems []error
}

func newTable() *table { return &table{texts: texts{}, byName: map[string]*Episode{}} }

// put stores what an update or a file says of an episode. The two arrive in any order,
// so an end is final, and a file never replaces an update.
func (t *table) put(name string, meta trajectory.Metadata, updated bool) {
	known := t.byName[name]
	if known != nil && (known.ended || (known.updated && !updated)) {
		return
	}
	e := t.texts.summarise(name, meta)
	e.scan, e.updated = t.scan, updated
	if known != nil {
		*known = *e
		return
	}
	t.byName[name], t.added = e, append(t.added, e)
}

// stale takes the folder's listing. It forgets the episodes that have gone, and
// returns the names that must be read, newest first.
func (t *table) stale(names []string) (unread []string) {
	for _, name := range slices.Backward(names) {
		known := t.byName[name]
		if known != nil {
			known.scan = t.scan
		}
		if known == nil || (!known.ended && !known.updated) {
			unread = append(unread, name)
		}
	}
	gone := func(e *Episode) bool { return e.scan < t.scan }
	before := len(t.byName)
	t.sorted = slices.DeleteFunc(t.episodes(), gone)
	if len(t.sorted) < before {
		maps.DeleteFunc(t.byName, func(_ string, e *Episode) bool { return gone(e) })
		// Or the strings of deleted episodes would pile up under an open page.
		if len(t.texts) > 16*len(t.byName) {
			t.texts = texts{}
		}
	}
	return unread
}

func (t *table) episodes() []*Episode {
	if len(t.added) == 0 {
		return t.sorted
	}
	byName := func(a, b *Episode) int { return strings.Compare(a.Name, b.Name) }
	slices.SortFunc(t.added, byName)
	// New episodes are the latest, so only the tail needs sorting again.
	from, _ := slices.BinarySearchFunc(t.sorted, t.added[0], byName)
	t.sorted, t.added = append(t.sorted, t.added...), nil
	slices.SortFunc(t.sorted[from:], byName)
	return t.sorted
}
