package doctor

import (
	"context"
	"fmt"
	"time"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/device/driver"
)

// checkDrivers times a tree by each driver, and makes the part of the self-test that needs no input.
func (e *checker) checkDrivers(ctx context.Context, device *adb.Device) Finding {
	builtin, stock := driver.NewBuiltin(device, e.ServerJar, nil), driver.NewStock(device)
	defer stock.Close()
	defer builtin.Close()
	c, err := driver.Compare(ctx, builtin, stock)
	switch {
	case err != nil:
		return Finding{Status: Warn, Detail: "they cannot be compared: " + err.Error(), Fix: "--driver builtin needs no stock dump"}
	case c.Unfit != nil:
		return Finding{
			Status: Warn, Detail: fmt.Sprintf("a tree takes %s by stock; builtin is unfit: %v", millis(c.StockTime), c.Unfit),
			Fix: "if the screen was moving, try again; otherwise --driver auto uses stock here, which is slower",
		}
	}
	return found("a tree takes %s by builtin and %s by stock, and they are equal", millis(c.BuiltinTime), millis(c.StockTime))
}

func millis(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
