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
	// Agrees comes from the stored ROOM_DEVICE_DB row. In a Subset, the device may lack rows.
	Agrees bool `json:"agrees"`
	Subset bool `json:"subset,omitempty"`
	// Changed says that the backend's rows are not those of the step before.
	Changed     bool   `json:"changed,omitempty"`
	BackendRows int    `json:"backend_rows"`
	DeviceRows  int    `json:"device_rows"`
	Pairs       []Pair `json:"pairs"`
	Omitted     int    `json:"omitted,omitempty"`
}

// Pair is a backend row and the device row that matches it. A side that has none is nil.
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

// compare lays out the witnesses of a step, whose result rows say which tables agree.
func compare(now, before *hybrid.Witnesses, rows []hybrid.Result) []Table {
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
	database, _ := hybrid.Find(rows, hybrid.RoomDeviceDB)
	for i, table := range tables {
		tables[i].Agrees = slices.ContainsFunc(database.Checks, func(c hybrid.Check) bool { return c.Name == table.Name && c.Passed })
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
	shared, missing, extra := hybrid.Difference(backend, device)
	_, added, removed := hybrid.Difference(backend, earlier)
	table := Table{
		Name: name, Subset: subset, Changed: len(added)+len(removed) > 0, BackendRows: len(backend), DeviceRows: len(device),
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
	isNew := map[string]bool{}
	for _, row := range added {
		isNew[row.String()] = true
	}
	for _, row := range shared {
		cells := cellsOf(row)
		pairs = append(pairs, Pair{Backend: cells, Device: cells, New: isNew[row.String()]})
	}
	table.Pairs = pairs[:min(len(pairs), maxPairs)]
	table.Omitted = total - len(table.Pairs)
	return table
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
