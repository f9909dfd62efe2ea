package roomdb

import (
	"context"
	"database/sql/driver"
	"errors"
	"net/url"
	"path/filepath"
	"runtime"

	"github.com/mattn/go-sqlite3"

	"github.com/cartproof/cartproof/devicedb/roomschema"
)

// maxSpares bounds the connections that wait between one app's kill and another's start.
const maxSpares = 64

// Opener opens databases of one schema, for any number of phones.
//
// It attaches each file, as "app", to a connection that has none of its own, and uses that connection
// again once the file is closed. To close a connection, the driver goes through the callbacks of all
// that the process has open, which among a thousand phones would add milliseconds to each reset.
type Opener struct {
	schema  *roomschema.Schema
	create  string // the schema's script, which every reset runs
	invalid error
	spares  chan *sqlite3.SQLiteConn
}

// NewOpener takes the JSON that Room's compiler exports; Open reports what is wrong with it.
// An Opener needs no closing, as a spare connection holds no file.
func NewOpener(exported []byte) *Opener {
	o := &Opener{spares: make(chan *sqlite3.SQLiteConn, maxSpares)}
	if o.schema, o.invalid = roomschema.Parse(exported); o.invalid == nil {
		o.create = createScript(o.schema)
	}
	runtime.AddCleanup(o, func(spares chan *sqlite3.SQLiteConn) {
		for range len(spares) {
			_ = (<-spares).Close() // The driver would keep it for ever.
		}
	}, o.spares)
	return o
}

// attach returns a connection that has the file open, in one of the modes of SQLite's URIs.
func (o *Opener) attach(path, mode string) (conn *sqlite3.SQLiteConn, err error) {
	select {
	case conn = <-o.spares:
	default:
		// Read-only, so that a statement which forgets to name app fails.
		fresh, err := (&sqlite3.SQLiteDriver{}).Open("file::memory:?mode=ro&_mutex=no")
		if err != nil {
			return nil, err
		}
		conn = fresh.(*sqlite3.SQLiteConn)
	}
	uri := url.URL{Scheme: "file", Path: filepath.ToSlash(path), RawQuery: "mode=" + mode}
	if _, err := conn.ExecContext(context.Background(), "ATTACH ? AS app", []driver.NamedValue{{Ordinal: 1, Value: uri.String()}}); err != nil {
		return nil, errors.Join(err, o.keep(conn))
	}
	return conn, nil
}

// detach closes the connection's file.
func (o *Opener) detach(conn *sqlite3.SQLiteConn) error {
	if _, err := conn.ExecContext(context.Background(), "DETACH app", nil); err != nil {
		return conn.Close() // It is within a transaction, which this rolls back.
	}
	return o.keep(conn)
}

func (o *Opener) keep(conn *sqlite3.SQLiteConn) error {
	select {
	case o.spares <- conn:
		return nil
	default:
		return conn.Close()
	}
}
