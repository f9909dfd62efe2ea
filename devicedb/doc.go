// Package devicedb takes consistent snapshots of an Android app's SQLite or Room database while the
// app is writing to it, and runs read-only queries on them.
//
// A snapshot is a state that the database really had, no older than the call to [Source.Snapshot].
// Anything else is an error. The device needs no sqlite3: only its shell, stat, dd and md5sum.
// Nothing is written there and no lock is taken.
//
// A [Source] remembers what it has read, so a later snapshot usually costs one round trip and only
// the new frames of the write-ahead log.
//
// The database is that of the user in front, and a Source asks again who that is after Forget. What
// is not in the app's data folder is looked for in /data/user_de. The app must be debuggable, for
// run-as, or else the shell must be root or have su.
//
// Keep the Source: it holds a shell in the app's folder and one copy of the database in memory, and
// later snapshots fetch only what is new. Two snapshots with the same Seq are identical, so results
// can be reused. snap.Room gives Room's identity hash and version. Package devicedb/roomschema
// reads the JSON schema that Room exports.
//
// A caller with a program of its own on the device can spare the round trip: Plan gives the next
// snapshot's script, and SnapshotFrom takes what it printed. That snapshot is no older than the
// script's start. Many Sources of small, like databases can share one SQLite connection through a
// Querier.
//
// # Errors
//
//   - ErrNotFound: the app has not made the database yet, or it was deleted.
//   - ErrAccess: unknown package, or neither run-as nor root works.
//   - ErrUnreadable: a file is there but cannot be read.
//   - ErrNotDatabase, ErrEncrypted, ErrCorrupt: the file is something else, looks like SQLCipher's,
//     or is damaged.
//   - ErrBusy: the app spoiled 100 attempts, or kept spoiling them until the context ended.
//   - ErrTooLarge: a file or a query's result is past 512 MB.
//   - ErrQuery: the SQL is invalid, is not one statement, or does more than read.
//   - adb.ErrTruncated and others of adb: the connection. A cut reply is tried again first.
//
// # Queries
//
// Queries return values as they are stored, whatever type a column declares. They cannot write,
// attach or load anything. They run on a private file in TMPDIR, which is deleted as soon as it is
// open.
//
//   - Views, FTS3, FTS4 and R-trees work. FTS5 needs go build -tags sqlite_fts5. An FTS table with
//     the icu tokenizer cannot be opened, though its content table can.
//   - LOCALIZED, PHONEBOOK and UNICODE come from x/text/collate, with the locale in
//     android_metadata. Its tables are older than Android's ICU. Where the two order a script
//     differently, a search through an index on such a column can miss rows: PRAGMA integrity_check
//     shows this, and NOT INDEXED avoids it.
//
// # Why the copy is sound
//
// Copying the files one by one is not. In WAL mode, commits are appended to the -wal file as
// checksummed frames. A checkpoint copies them into the main file, and the next writer restarts the
// log: it writes a header with new salts, and overwrites the frames from the start. Android
// checkpoints every 100 pages. A main file from before a restart with a log from after it is a
// state that never existed, and it usually passes PRAGMA integrity_check.
//
// Call the time between two restarts a generation. Within one, committed frames never change, and
// checkpoints write only pages that its log holds.
//
// # The first copy
//
//  1. Read the log's header.
//  2. Read the main file.
//  3. Read the log to its end: to a frame with other salts or a wrong checksum, or to the end of
//     the file.
//  4. Read the header again, as the guard. If it differs, the copy proves nothing.
//  5. Apply the frames up to the last commit.
//
// If the guard holds, each page that a checkpoint wrote during step 2 is replaced in step 5, so the
// result is the database at that commit. Step 3 began after the call, so no earlier commit is
// missing.
//
// # Later snapshots
//
// The source keeps the header and its anchor, the header of the last commit's frame, whose checksum
// covers the generation's whole history. One round trip lists the files, reads a window of the log
// from the anchor on, and reads the guard. The new frames count only if the guard is the same, the
// anchor stands and the end of the log was seen. The anchor is what exposes a restored emulator,
// which repeats old salts with another history. The -shm file's number of the last commit sizes the
// window, but proves nothing: the log is read even if it looks unchanged.
//
// Starting processes is most of a snapshot's time. So run-as runs once for the shell, mksh reads
// the two headers itself, and above 512 KB the one stat runs beside the one dd. Any other shell
// uses dd for all.
//
// # Checkpoints and restarts
//
// A database of up to 512 KB is copied again whenever its main file or its log's header changes, in
// the same round trip. A larger one is followed, and a restart costs it a second trip:
//
//   - The main file changed. That is accepted only if the -shm file shows a new, finished
//     checkpoint.
//   - The log restarted. The first salt must have risen by exactly one. The new generation
//     overwrites the log from its start, so the old one's last frames are still there for as long
//     as the anchor is. They are read after the new header was seen, and the anchor is read again
//     after them. If the main file held the whole log when the copy was last found complete, and
//     has not been written since, there are no such frames and no anchor is needed.
//   - Otherwise the copy starts over, and fetches only those 1 MB blocks whose MD5 differs.
//
// A large main file is copied 4 MB at a time, and the log is followed in this way between the
// pieces. So the copy may last many generations: it only has to look at the log once in each. An
// app that goes through a whole generation within a round trip cannot be followed without a lock,
// and gets ErrBusy.
//
// # Without a log
//
// With a rollback journal, or with an empty or missing log, there is no header to guard. The main
// file is read twice, the second time as a hash, with its inode and times the same throughout. In
// between, the log must still be empty and the journal idle. A live journal, of an open transaction
// or a killed app, is read twice as well, and rolled back on the host. The hash is left out once
// the file's times have stayed the same for longer than a tick of the file clock.
//
// # Transfers
//
// Each command's output is followed by a random mark and its exit status, and its length is checked
// against the listed size. Error text never passes for data, nor a cut transfer for a shorter log.
//
// # What the argument assumes
//
//   - A commit counts once its last frame is written, as in SQLite's own recovery. That is a moment
//     before the app hears of it.
//   - The database has a log or a journal. With journal_mode OFF or MEMORY, a writer that stalls in
//     mid-commit for the whole copy goes unseen.
//   - If a main file is replaced under its old log, the snapshot is what SQLite would make of the
//     two.
//   - Above 512 KB, two more things. Nothing but SQLite overwrites the main file in place between
//     the same two snapshots as a checkpoint; call Forget after doing so. And journal_size_limit is
//     not both an exact whole number of frames and no multiple of 1,000 or 1,024. Android's is
//     524,288.
package devicedb

// MaxSize is the largest database, log, journal or query result, in bytes.
const MaxSize = 512 << 20
