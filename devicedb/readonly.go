package devicedb

import (
	"fmt"
	"strings"

	"github.com/mattn/go-sqlite3"
)

func errReadOnly() error {
	return fmt.Errorf("%w: a snapshot is read-only and stands alone; use SELECT or a PRAGMA that only reports", ErrQuery)
}

// authorize refuses what SQLite counts as read-only although it changes the connection or opens a
// file. Writes are left to the read-only connection, since virtual tables prepare some as they open.
func authorize(action int, first, second, _ string) int {
	allowed := true
	switch action {
	case sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_DETACH, sqlite3.SQLITE_TRANSACTION, sqlite3.SQLITE_SAVEPOINT:
		allowed = false
	case sqlite3.SQLITE_FUNCTION:
		allowed = !strings.EqualFold(second, "load_extension") && !strings.EqualFold(second, "fts3_tokenizer")
	case sqlite3.SQLITE_PRAGMA:
		allowed = pragmaOnlyReports(strings.ToLower(first), second != "")
	}
	if allowed {
		return sqlite3.SQLITE_OK
	}
	return sqlite3.SQLITE_DENY
}

func pragmaOnlyReports(name string, hasArgument bool) bool {
	switch name {
	case "table_info", "table_xinfo", "table_list", "index_list", "index_info", "index_xinfo",
		"foreign_key_list", "foreign_key_check", "integrity_check", "quick_check":
		return true
	case "user_version", "application_id", "schema_version", "data_version", "page_size", "page_count",
		"freelist_count", "encoding", "auto_vacuum", "collation_list", "function_list", "module_list", "compile_options":
		return !hasArgument
	}
	return false
}

const sqlSpace = " \t\n\v\f\r"

// Statements splits SQL at the semicolons outside quotes and comments, and leaves out the parts that
// hold no statement.
func Statements(sql string) []string {
	var statements []string
	start, blank := 0, true
	for i := 0; i <= len(sql); i++ {
		rest := sql[i:]
		switch {
		case rest == "" || rest[0] == ';':
			if !blank {
				statements = append(statements, strings.Trim(sql[start:i], sqlSpace))
			}
			start, blank = i+1, true
		case strings.HasPrefix(rest, "--"):
			i += lastOf(rest, 2, "\n")
		case strings.HasPrefix(rest, "/*"):
			i += lastOf(rest, 2, "*/")
		case rest[0] == '\'' || rest[0] == '"' || rest[0] == '`':
			i, blank = i+lastOf(rest, 1, rest[:1]), false
		case rest[0] == '[':
			i, blank = i+lastOf(rest, 1, "]"), false
		case strings.HasPrefix(rest, "\ufeff"): // White space to SQLite.
			i += len("\ufeff") - 1
		case !strings.Contains(sqlSpace, rest[:1]):
			blank = false
		}
	}
	return statements
}

// lastOf returns the index of the last byte of the first closer at or after from, or else of text.
func lastOf(text string, from int, closer string) int {
	if at := strings.Index(text[from:], closer); at >= 0 {
		return from + at + len(closer) - 1
	}
	return len(text) - 1
}

// oneStatement exists because the driver would quietly ignore all statements but one.
func oneStatement(sql string) (string, error) {
	if strings.Contains(sql, "\x00") {
		return "", fmt.Errorf("%w: it holds a NUL byte; SQL must be UTF-8, not UTF-16", ErrQuery)
	}
	statements := Statements(sql)
	if len(statements) != 1 {
		return "", fmt.Errorf("%w: it holds %d statements; give one at a time", ErrQuery, len(statements))
	}
	return statements[0], nil
}
