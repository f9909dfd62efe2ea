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
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Read a running app's database, on a device of the adb server. To try it without one, run
// "cartproof sim" and "adb connect" to the address that it prints.
func Example() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	client, err := adb.FromEnv()
	check(err)
	device, err := client.Pick(ctx, "")
	check(err)
	defer device.Close()
	_, err = device.Run(ctx, "am start -W -n com.cartproof.store/.MainActivity") // It makes its database.
	check(err)

	source := devicedb.NewSource(device, "com.cartproof.store", "store.db")
	defer source.Close()
	snap, err := source.Snapshot(ctx)
	check(err)
	defer snap.Close()
	rows, err := snap.Query(ctx, "SELECT count(*) AS lines FROM cart_items")
	check(err)
	fmt.Println(rows.Columns, rows.Values)

	// A later snapshot fetches only what has changed.
	later, err := source.Snapshot(ctx)
	check(err)
	defer later.Close()
	fmt.Println("changed:", later.Seq != snap.Seq, "round trips:", later.Stats.RoundTrips)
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
