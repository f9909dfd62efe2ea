package devicedb

import (
	"database/sql"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// realFiles returns small files from SQLite itself, in the middle of a transaction.
func realFiles(t testing.TB, journal string) localFiles {
	path := filepath.Join(t.TempDir(), "seed.db")
	db, err := sql.Open("sqlite3", path+"?_sync=OFF")
	require.NoError(t, err)
	defer db.Close()
	db.SetMaxOpenConns(1)
	_, err = db.Exec(`PRAGMA page_size=512; PRAGMA journal_mode=` + journal + `;
		CREATE TABLE t(x); INSERT INTO t VALUES (1); INSERT INTO t VALUES (2); BEGIN; DELETE FROM t`)
	require.NoError(t, err)
	content, err := readFiles(filesOf(path))
	require.NoError(t, err)
	return content
}

// reseal repairs a log's checksums, so that a mutation reaches the code behind them.
func reseal(log []byte) {
	if len(log) < logHeaderSize {
		return
	}
	put := func(to []byte, sum checksum) {
		binary.BigEndian.PutUint32(to, sum[0])
		binary.BigEndian.PutUint32(to[4:], sum[1])
	}
	sum := logHeader(log).extend(checksum{}, log[:24])
	put(log[24:], sum)
	h, ok := parseLogHeader(log)
	for frame := log[logHeaderSize:]; ok && int64(len(frame)) >= h.frameSize(); frame = frame[h.frameSize():] {
		sum = h.extend(h.extend(sum, frame[:8]), frame[frameHeaderSize:h.frameSize()])
		put(frame[16:], sum)
	}
}

// SQLite is the judge of the checksums here, since no little-endian machine writes such a log.
func TestALogFromABigEndianMachine(t *testing.T) {
	content := realFiles(t, "WAL")
	content.log[3] |= 1
	reseal(content.log)
	path := filepath.Join(t.TempDir(), "big.db")
	require.NoError(t, os.WriteFile(path, content.main, 0o600))
	require.NoError(t, os.WriteFile(path+"-wal", content.log, 0o600))
	snap, err := OpenFile(path)
	require.NoError(t, err)
	defer snap.Close()
	rows, err := snap.Query(t.Context(), `SELECT sum(x) FROM t`)
	require.NoError(t, err)

	db, err := sql.Open("sqlite3", path)
	require.NoError(t, err)
	defer db.Close()
	var want int64
	require.NoError(t, db.QueryRow(`SELECT sum(x) FROM t`).Scan(&want))
	require.Equal(t, [][]any{{want}}, rows.Values)
}

func FuzzFiles(f *testing.F) {
	for _, journal := range []string{"WAL", "DELETE"} {
		content := realFiles(f, journal)
		f.Add(content.main, content.log, content.journal, true)
	}
	f.Fuzz(func(t *testing.T, main, log, journal []byte, sealed bool) {
		if sealed {
			reseal(log)
		}
		im, err := assemble(localFiles{main, log, journal})
		if err != nil || im.check() != nil {
			return
		}
		require.LessOrEqual(t, im.size(), int64(MaxSize))
		for _, page := range im.pages {
			if len(page.Value()) != im.pageSize {
				t.Fatalf("a page of %d bytes among those of %d", len(page.Value()), im.pageSize)
			}
		}
	})
}

// Reading a log in two parts gives what reading it at once does.
func FuzzLogResumes(f *testing.F) {
	f.Add(realFiles(f, "WAL").log, uint16(1200))
	f.Fuzz(func(t *testing.T, log []byte, cut uint16) {
		reseal(log)
		header, ok := parseLogHeader(log)
		if !ok {
			return
		}
		start := cursor{header: header}
		middle := start.scan(log[logHeaderSize:min(logHeaderSize+int(cut), len(log))]).next
		require.True(t, middle.anchored(log[middle.start():]))
		require.Equal(t, start.scan(log[logHeaderSize:]).next, middle.scan(log[middle.start():]).next)
		checkpointProgress(log, header)
	})
}

// Any data arrives unchanged, and no shorter reply is accepted.
func FuzzReply(f *testing.F) {
	const mark = "MARK0123456789AB"
	f.Add([]byte("data\n"), 9)
	f.Fuzz(func(t *testing.T, data []byte, cut int) {
		_, _ = parseReply(data, "M")
		if strings.Contains(string(data), mark) {
			return
		}
		whole := []byte(string(data) + mark + " frames 0\n" + mark + " end 0\n")
		sections, err := parseReply(whole, mark)
		require.NoError(t, err)
		require.Equal(t, string(data), string(sections[stepFrames].data))
		_, err = parseReply(whole[:uint(cut)%uint(len(whole))], mark)
		require.Error(t, err)
	})
}

func FuzzListing(f *testing.F) {
	f.Add("12 4096 2024-01-02 03:04:05.000000006 +0000 2024-01-02 03:04:05.000000006 +0000 a\n13 0 x a-wal\n")
	f.Fuzz(func(t *testing.T, text string) {
		l := parseListing(text, filesOf("a"))
		for _, s := range []stamp{l.main, l.log} {
			require.GreaterOrEqual(t, s.size, int64(0))
			require.Contains(t, text, s.line)
			require.Positive(t, s.tick())
		}
	})
}

func FuzzStatements(f *testing.F) {
	f.Add("SELECT ';', \"a;\" [;] `;`; -- ;\n /* ; */ SELECT 'it''s';;")
	f.Fuzz(func(t *testing.T, sql string) {
		for _, statement := range Statements(sql) {
			require.Contains(t, sql, statement)
			require.Equal(t, []string{statement}, Statements(statement))
		}
	})
}
