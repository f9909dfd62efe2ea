package hybrid

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	fastjson "github.com/segmentio/encoding/json"
)

// Row maps column names to values, each an int64, a string or nil. Floats are
// left out on purpose: two witnesses cannot be trusted to round alike.
type Row map[string]any

// Tables maps mirror names to their rows, in any order.
type Tables map[string][]Row

// UnmarshalJSON keeps integers exact and refuses every other kind of value.
func (r *Row) UnmarshalJSON(data []byte) error {
	columns := map[string]any{} // The parser would make room for 64.
	if _, err := fastjson.Parse(data, &columns, fastjson.UseNumber); err != nil {
		return err
	}
	for name, value := range columns {
		if number, ok := value.(json.Number); ok {
			if integer, err := number.Int64(); err == nil {
				columns[name] = integer
			}
		}
	}
	*r = columns
	return r.Validate()
}

// Validate reports a value that cannot be compared exactly.
func (r Row) Validate() error {
	for name, value := range r {
		switch value.(type) {
		case int64, string, nil:
		default:
			return fmt.Errorf("column %q holds %v, which is not an integer, text or null", name, value)
		}
	}
	return nil
}

// equal is true only of valid rows.
func (r Row) equal(other Row) bool {
	return maps.EqualFunc(r, other, func(a, b any) bool {
		switch a.(type) {
		case int64, string, nil:
			return a == b
		default:
			return false
		}
	})
}

// String returns the row with its columns in order. Two valid rows have the same
// text only if they are equal.
func (r Row) String() string {
	names := make([]string, 0, 16)
	for name := range r {
		names = append(names, name)
	}
	slices.Sort(names)
	text := append(make([]byte, 0, 256), '{')
	for i, name := range names {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(appendQuoted(text, name), ':')
		switch value := r[name].(type) {
		case nil:
			text = append(text, "null"...)
		case string:
			text = appendQuoted(text, value)
		case int64:
			text = strconv.AppendInt(text, value, 10)
		default:
			text = fmt.Append(text, value)
		}
	}
	return string(append(text, '}'))
}

// appendQuoted is strconv.AppendQuote, which is slow for the usual text that needs no escape.
func appendQuoted(text []byte, s string) []byte {
	if strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return strconv.AppendQuote(text, s)
	}
	return append(append(append(text, '"'), s...), '"')
}

// Difference compares two tables as multisets. It returns the rows that both have, and
// those that each has beyond the other, all in the order in which they were given.
func Difference(left, right []Row) (shared, onlyLeft, onlyRight []Row) {
	return difference(left, right, Row.String)
}

func difference[T any](left, right []T, key func(T) string) (shared, onlyLeft, onlyRight []T) {
	unmatched := make(map[string]int, len(right))
	for _, item := range right {
		unmatched[key(item)]++
	}
	for _, item := range left {
		if k := key(item); unmatched[k] > 0 {
			unmatched[k]--
			shared = append(shared, item)
		} else {
			onlyLeft = append(onlyLeft, item)
		}
	}
	for _, item := range right {
		if k := key(item); unmatched[k] > 0 {
			unmatched[k]--
			onlyRight = append(onlyRight, item)
		}
	}
	return shared, onlyLeft, onlyRight
}

func itself(text string) string { return text }
