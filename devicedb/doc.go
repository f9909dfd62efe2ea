// Package devicedb takes consistent snapshots of an Android app's SQLite or Room database while the
// app is writing to it, and runs read-only queries on them.
//
// A snapshot is a state that the database really had, no older than the call to [Source.Snapshot].
// Anything else is an error. The device needs no sqlite3: only its shell, stat, dd and md5sum.
// Nothing is written there and no lock is taken.
//
// A [Source] remembers what it has read, so a later snapshot usually costs one round trip and only
// the new frames of the write-ahead log. docs/devicedb.md has the argument for why this is sound.
package devicedb

// MaxSize is the largest database, log, journal or query result, in bytes.
const MaxSize = 512 << 20
