package dashboard

import (
	"fmt"
	"maps"
	"slices"

	"github.com/cartproof/cartproof/hybrid"
)

// maxPairs bounds the rows shown of one table. Those that differ come first.
const maxPairs = 200

// Table sets one mirror's rows side by side.
type Table struct {
	Name string `json:"name"`
	// Agrees is as the gate has it: of a Subset, the device may lack rows.
	Agrees bool `json:"agrees"`
	Subset bool `json:"subset,omitempty"`
	// Changed says that the backend's rows are not those of the step before.
	Changed     bool   `json:"changed,omitempty"`
	BackendRows int    `json:"backend_rows"`
	DeviceRows  int    `json:"device_rows"`
	Pairs       []Pair `json:"pairs"`
	Omitted     int    `json:"omitted,omitempty"`
}

// Pair is a row of the backend's and the device's like of it. A side that has none is nil.
type Pair struct {
	Backend Cells `json:"backend"`
	Device  Cells `json:"device"`
	Differs bool  `json:"differs,omitempty"`
	// New says that the backend did not have the row at the step before.
	New bool `json:"new,omitempty"`
}

// Cells are a row's values as text, strings in quotes, so that "1" is not 1 and a
// browser rounds no integer.
type Cells map[string]string

func compare(now, before *hybrid.Witnesses) []Table {
	tables := []Table{}
	if now == nil {
		return tables
	}
	if before == nil {
		before = now
	}
	for _, name := range slices.Sorted(maps.Keys(now.Backend.Tables)) {
		tables = append(tables, compareTable(name, now.Backend.Tables[name], now.Device.Tables[name], before.Backend.Tables[name], slices.Contains(now.Subsets, name)))
	}
	if now.HasOutbox {
		tables = append(tables, compareTable(hybrid.OutboxCheck, operations(now.Backend), operations(now.Device), operations(before.Backend), false))
	}
	return tables
}

func operations(account hybrid.Account) []hybrid.Row {
	rows := make([]hybrid.Row, len(account.Operations))
	for i, id := range account.Operations {
		rows[i] = hybrid.Row{"operation": id}
	}
	return rows
}

func compareTable(name string, backend, device, earlier []hybrid.Row, subset bool) Table {
	shared, missing := split(backend, device)
	_, extra := split(device, backend)
	_, added := split(backend, earlier)
	table := Table{
		Name: name, Subset: subset, Agrees: len(extra) == 0 && (subset || len(missing) == 0),
		Changed: len(added) > 0 || len(backend) != len(earlier), BackendRows: len(backend), DeviceRows: len(device),
	}
	total := len(extra)
	pairs := []Pair{}
	for _, row := range extra[:min(len(extra), maxPairs)] {
		pair := Pair{Device: cellsOf(row), Differs: true}
		if i := mostAlike(row, missing); i >= 0 {
			pair.Backend = cellsOf(missing[i])
			missing = slices.Delete(missing, i, i+1)
		}
		pairs = append(pairs, pair)
	}
	total += len(missing) + len(shared)
	for _, row := range missing {
		pairs = append(pairs, Pair{Backend: cellsOf(row), Differs: !subset})
	}
	isNew := count(added)
	for _, row := range shared {
		cells := cellsOf(row)
		pairs = append(pairs, Pair{Backend: cells, Device: cells, New: isNew[row.String()] > 0})
	}
	table.Pairs = pairs[:min(len(pairs), maxPairs)]
	table.Omitted = total - len(table.Pairs)
	return table
}

// split parts rows into those that other has too and the rest, as multisets.
func split(rows, other []hybrid.Row) (shared, rest []hybrid.Row) {
	left := count(other)
	for _, row := range rows {
		if text := row.String(); left[text] > 0 {
			left[text]--
			shared = append(shared, row)
		} else {
			rest = append(rest, row)
		}
	}
	return shared, rest
}

func count(rows []hybrid.Row) map[string]int {
	counts := make(map[string]int, len(rows))
	for _, row := range rows {
		counts[row.String()]++
	}
	return counts
}

// mostAlike finds the candidate that row may be an edit of: one with at least half
// of its values. It returns -1 if there is none.
func mostAlike(row hybrid.Row, candidates []hybrid.Row) int {
	best, most := -1, (len(row)-1)/2
	for i, candidate := range candidates {
		same := 0
		for column, value := range row {
			if candidate[column] == value {
				same++
			}
		}
		if same > most {
			best, most = i, same
		}
	}
	return best
}

func cellsOf(row hybrid.Row) Cells {
	cells := make(Cells, len(row))
	for column, value := range row {
		switch value.(type) {
		case nil:
			cells[column] = "null"
		case string:
			cells[column] = fmt.Sprintf("%q", value)
		default:
			cells[column] = fmt.Sprint(value)
		}
	}
	return cells
}
