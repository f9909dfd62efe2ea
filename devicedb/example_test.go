package devicedb_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/devicedb"
	"github.com/cartproof/cartproof/internal/sim"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Read a running app's database. With a real device, get the [adb.Device] from [adb.FromEnv].
func Example() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	phone, err := sim.Start(ctx, sim.Options{})
	check(err)
	defer phone.Close()
	device := adb.Direct(phone.Addr())
	defer device.Close()

	source := devicedb.NewSource(device, "com.cartproof.store", "store.db")
	defer source.Close()
	_, err = source.Snapshot(ctx)
	fmt.Println("missing before the first launch:", errors.Is(err, devicedb.ErrNotFound))

	_, err = device.Run(ctx, "am start -W -n com.cartproof.store/.MainActivity")
	check(err)
	snap, err := source.Snapshot(ctx)
	check(err)
	defer snap.Close()
	rows, err := snap.Query(ctx, "SELECT count(*) AS lines FROM cart_items")
	check(err)
	fmt.Println(rows.Columns, rows.Values)

	later, err := source.Snapshot(ctx)
	check(err)
	defer later.Close()
	fmt.Println("changed:", later.Seq != snap.Seq, "round trips:", later.Stats.RoundTrips)
	// Output:
	// missing before the first launch: true
	// [lines] [[0]]
	// changed: false round trips: 1
}

// Rows that are still only in the -wal file are there.
func ExampleOpenFile() {
	folder, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "app.db")
	writer, err := sql.Open("sqlite3", path+"?_journal_mode=WAL")
	check(err)
	defer writer.Close()
	_, err = writer.Exec("CREATE TABLE cart(sku, qty); INSERT INTO cart VALUES ('mug', 2), ('pen', 1)")
	check(err)

	snap, err := devicedb.OpenFile(path)
	check(err)
	defer snap.Close()
	rows, err := snap.Query(context.Background(), "SELECT sku FROM cart WHERE qty > ?", 1)
	check(err)
	fmt.Println(rows.Values)

	_, err = snap.Query(context.Background(), "DELETE FROM cart")
	fmt.Println(errors.Is(err, devicedb.ErrQuery))
	// Output:
	// [[mug]]
	// true
}

func ExampleStatements() {
	fmt.Printf("%q\n", devicedb.Statements("SELECT ';'; SELECT 2; -- done"))
	// Output: ["SELECT ';'" "SELECT 2"]
}
