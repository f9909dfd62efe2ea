package hybrid

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// OutboxCheck names the check that compares operations, not a table.
const OutboxCheck = "outbox"

// maxRowsShown bounds a check's text; Witnesses keeps every row.
const maxRowsShown = 20

// ErrIncomparable means that the witnesses do not describe the same tables,
// which is an error in a profile and nothing that an agent did.
var ErrIncomparable = errors.New("the witnesses cannot be compared")

// Account is the data of one witness: the backend, or the device's database.
type Account struct {
	Tables Tables `json:"tables"`
	// Operations are the ids that the backend received, or that the outbox held.
	Operations []string `json:"operations"`
}

// Witnesses are the two accounts of one settled step, and how to compare them.
type Witnesses struct {
	Backend Account `json:"backend"`
	Device  Account `json:"device"`
	// Subsets names the tables of which the device may hold only a part.
	Subsets   []string `json:"subsets,omitempty"`
	HasOutbox bool     `json:"has_outbox"`
}

// CheckDatabase returns the ROOM_DEVICE_DB row. It compares rows as multisets, and
// a failed check shows only the rows that the other side lacks.
func CheckDatabase(w Witnesses) (Result, error) {
	names := slices.Sorted(maps.Keys(w.Backend.Tables))
	if onDevice := slices.Sorted(maps.Keys(w.Device.Tables)); !slices.Equal(names, onDevice) {
		return Result{}, fmt.Errorf("%w: the backend mirrors %q, but the profile queries %q", ErrIncomparable, names, onDevice)
	}
	checks := make([]Check, 0, len(names)+1)
	for _, name := range names {
		expected, actual := w.Backend.Tables[name], w.Device.Tables[name]
		var missing, extra []string
		if !slices.EqualFunc(expected, actual, Row.equal) { // Most tables agree even in their order.
			_, missing, extra = difference(rowTexts(expected), rowTexts(actual), itself)
		}
		if len(missing)+len(extra) > 0 {
			if err := sameShape(expected, actual); err != nil {
				return Result{}, fmt.Errorf("%w: in %s, %w", ErrIncomparable, name, err)
			}
		}
		if slices.Contains(w.Subsets, name) && len(extra) == 0 {
			missing = nil
		}
		checks = append(checks, tableCheck(name, len(expected), len(actual), missing, extra))
	}
	if w.HasOutbox {
		_, missing, extra := difference(w.Backend.Operations, w.Device.Operations, itself)
		checks = append(checks, tableCheck(OutboxCheck, len(w.Backend.Operations), len(w.Device.Operations), missing, extra))
	}
	var failed []string
	for _, check := range checks {
		if !check.Passed {
			failed = append(failed, check.Name)
		}
	}
	if len(failed) > 0 {
		return NewResult(RoomDeviceDB, TypeDeviceState, Fail, checks...).
			Because(DBAssertionFailed, "device and backend differ in "+strings.Join(failed, ", ")), nil
	}
	return NewResult(RoomDeviceDB, TypeDeviceState, Pass, checks...), nil
}

// Canonical returns a text that is equal for two accounts exactly when they hold
// the same, in whatever order.
func (a Account) Canonical() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(a.Tables)) {
		rows := rowTexts(a.Tables[name])
		slices.Sort(rows)
		fmt.Fprintf(&text, "%q %s\n", name, rows)
	}
	fmt.Fprintf(&text, "%q", slices.Sorted(slices.Values(a.Operations)))
	return text.String()
}

func tableCheck(name string, expected, actual int, missing, extra []string) Check {
	if len(missing)+len(extra) == 0 {
		return Check{Name: name, Passed: true, Expected: countRows(expected), Actual: countRows(actual)}
	}
	return Check{Name: name, Expected: listRows(missing), Actual: listRows(extra)}
}

// sameShape catches a query whose rows could never equal the backend's: other
// column names, or text where the backend has integers.
func sameShape(backend, device []Row) error {
	if len(backend) == 0 || len(device) == 0 {
		return nil
	}
	columns := slices.Sorted(maps.Keys(device[0]))
	for _, row := range backend {
		if theirs := slices.Sorted(maps.Keys(row)); !slices.Equal(theirs, columns) {
			return fmt.Errorf("the backend has the columns %q, but the query gives %q", theirs, columns)
		}
	}
	for _, column := range columns {
		expected, actual := columnType(backend, column), columnType(device, column)
		if expected != "" && actual != "" && expected != actual {
			return fmt.Errorf("column %q holds %s in the backend but %s on the device; CAST it in the query", column, expected, actual)
		}
	}
	return nil
}

// columnType names the one type of a column's values, or is "" if there is none.
func columnType(rows []Row, column string) string {
	var integers, text bool
	for _, row := range rows {
		switch row[column].(type) {
		case int64:
			integers = true
		case string:
			text = true
		}
	}
	switch {
	case integers == text:
		return ""
	case integers:
		return "integers"
	default:
		return "text"
	}
}

func rowTexts(rows []Row) []string {
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i] = row.String()
	}
	return texts
}

func countRows(n int) string {
	if n == 1 {
		return "1 row"
	}
	return fmt.Sprintf("%d rows", n)
}

func listRows(rows []string) string {
	if len(rows) == 0 {
		return "no such row"
	}
	slices.Sort(rows)
	if len(rows) > maxRowsShown {
		return fmt.Sprintf("%s and %d more", strings.Join(rows[:maxRowsShown], ", "), len(rows)-maxRowsShown)
	}
	return strings.Join(rows, ", ")
}
