package grocerapp

import (
	"context"
	"errors"
	"time"

	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/roomdb"
)

const defaultLag = 400 * time.Millisecond

// save writes a reply late, and in two transactions, so that the database passes
// through states that the backend never had.
func (p *process) save(ctx context.Context, reply Page) {
	for _, write := range []func(*roomdb.Tx) error{reply.saveBasket, reply.saveAccount} {
		if app.Sleep(ctx, time.Duration(p.lag.Int64N(int64(p.maxLag)))+p.sys.WriteDelay()) != nil {
			return
		}
		if err := p.Write(write); err != nil {
			p.sys.Crash(err)
			return
		}
	}
}

func (reply Page) saveBasket(tx *roomdb.Tx) error {
	err := tx.Exec("DELETE FROM BasketLine")
	for _, item := range reply.Products {
		if units := reply.Basket[item.SKU]; units > 0 {
			err = errors.Join(err, tx.Put("BasketLine", map[string]any{
				"productCode": item.SKU, "units": units, "unitPrice": dollars(item.Cents), "savedAt": time.Now().UnixMilli(),
			}))
		}
	}
	return err
}

func (reply Page) saveAccount(tx *roomdb.Tx) error {
	err := errors.Join(
		tx.Exec("DELETE FROM Receipt WHERE EXISTS (SELECT 1 FROM Account WHERE shopperId != ?)", reply.Shopper),
		tx.Exec("DELETE FROM Account"),
		tx.Put("Account", map[string]any{"shopperId": reply.Shopper}),
	)
	if order := reply.Order; order != nil {
		err = errors.Join(err, tx.Put("Receipt", map[string]any{"number": order.Number, "total": dollars(order.Cents)}))
	}
	return err
}

func dollars(cents int) float64 { return float64(cents) / 100 }
