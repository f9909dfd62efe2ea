package devicedb

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// Causes of failure, for use with [errors.Is]. Errors of the connection are those of package adb;
// a reply that stops early is [adb.ErrTruncated].
var (
	// ErrNotFound means that the app has not made the database yet, or has deleted it.
	ErrNotFound = errors.New("no such database")
	// ErrAccess means that neither run-as nor root leads into the app's folder.
	ErrAccess = errors.New("no access to the app's files")
	// ErrUnreadable means that one of the database's files is there but cannot be read.
	ErrUnreadable = errors.New("unreadable database")
	// ErrBusy means that the files changed under every attempt to read them.
	ErrBusy = errors.New("database changes too fast to copy")
	// ErrNotDatabase means that the file holds something other than a SQLite database.
	ErrNotDatabase = errors.New("not a SQLite database")
	// ErrEncrypted means that the file looks like random pages. Such an error is also [ErrNotDatabase].
	ErrEncrypted = errors.New("it looks encrypted")
	// ErrCorrupt means that the files are SQLite's but damaged.
	ErrCorrupt = errors.New("corrupt database")
	// ErrTooLarge means that a file or a query's result is past [MaxSize].
	ErrTooLarge = errors.New("past the limit of 512 MB")
	// ErrQuery means that the SQL is invalid, is not one statement, or does more than read.
	ErrQuery = errors.New("bad query")
	// ErrClosed means that Close was called on the Source or the Snapshot.
	ErrClosed = errors.New("already closed")
)

// moved ends one attempt, and says how the files changed while they were read.
type moved string

func (m moved) Error() string { return string(m) }

// excerpt makes a device's output safe for a one-line message on a terminal.
func excerpt(text []byte) string {
	line := strings.Join(strings.Fields(string(text[:min(len(text), 200)])), " ")
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return '?'
		}
		return r
	}, line)
}

func checkSize(what string, size int64) error {
	if size > MaxSize {
		return fmt.Errorf("%s has %d bytes: %w", what, size, ErrTooLarge)
	}
	return nil
}
