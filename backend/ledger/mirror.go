package ledger

import (
	"maps"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/hybrid"
)

// mirror returns the rows that the app's database should hold.
func mirror(s shop.Session) hybrid.Tables {
	tables := hybrid.Tables{}
	for _, name := range wire.MirroredTables() {
		tables[name] = []hybrid.Row{}
	}
	add := func(table string, row hybrid.Row) { tables[table] = append(tables[table], row) }
	lineRow := func(line shop.Line) hybrid.Row {
		return hybrid.Row{
			"sku": line.SKU, "variant": line.Variant, "quantity": int64(line.Quantity),
			"unit_cents": int64(s.Catalog.Product(line.SKU).Price),
		}
	}
	// A charge is stored as a line of its order, or of the checkout while it has not been undone.
	addCharges := func(orderID string, charges []shop.Charge) {
		for _, charge := range charges {
			add(wire.TableOrderItems, hybrid.Row{
				"order_id": orderID, "sku": string(charge.Undo), "variant": charge.Name, "quantity": int64(1), "unit_cents": int64(charge.Amount),
			})
		}
	}
	for _, line := range s.State.Cart {
		add(wire.TableCart, lineRow(line))
	}
	for _, sku := range s.State.Wishlist {
		add(wire.TableWishlist, hybrid.Row{"sku": sku})
	}
	for _, order := range s.State.Orders {
		add(wire.TableOrders, hybrid.Row{
			"id": order.ID, "subtotal_cents": int64(order.Subtotal), "promo": textOrNull(order.Promo),
			"discount_cents": int64(order.Discount), "shipping": string(order.Shipping),
			"shipping_cents": int64(order.ShippingCost), "total_cents": int64(order.Total),
		})
		for _, line := range order.Lines {
			row := lineRow(line)
			row["order_id"] = order.ID
			add(wire.TableOrderItems, row)
		}
		addCharges(order.ID, order.Charges)
	}
	if s.State.Page.Screen == shop.Checkout {
		addCharges(wire.TableCheckout, s.Quote().Charges)
	}
	for i, query := range s.State.Searches {
		add(wire.TableSearches, hybrid.Row{"seq": int64(i + 1), "query": query})
	}
	add(wire.TableCheckout, hybrid.Row{"id": int64(1), "shipping": string(s.State.Shipping), "promo": textOrNull(s.State.Promo)})
	if s.Setup.Today == 0 {
		// Stored sessions have no such mirrors, and must replay to the state that they had.
		delete(tables, wire.TableDeliveries)
		delete(tables, wire.TableRequests)
	} else {
		tables[wire.TableDeliveries], tables[wire.TableRequests] = deliveryRows(s), requestRows(s)
	}
	return tables
}

func deliveryRows(s shop.Session) []hybrid.Row {
	rows := []hybrid.Row{{"id": wire.TableCheckout, "placed": nil, "status": nil, "address": textOrNull(s.State.Address), "arrives": nil}}
	for _, placed := range s.State.Orders {
		order := s.Current(placed)
		rows = append(rows, hybrid.Row{
			"id": order.ID, "placed": order.Placed.String(), "status": string(order.Status),
			"address": textOrNull(order.Address), "arrives": order.Arrives.String(),
		})
	}
	return rows
}

func requestRows(s shop.Session) []hybrid.Row {
	rows := make([]hybrid.Row, len(s.State.Requests))
	for i, r := range s.State.Requests {
		rows[i] = hybrid.Row{
			"seq": int64(i + 1), "kind": string(r.Kind), "order_id": r.Order, "sku": textOrNull(r.SKU), "variant": textOrNull(r.Variant),
			"reason": textOrNull(string(r.Reason)), "refund": textOrNull(string(r.Refund)), "refund_cents": int64(s.Refunded(r)),
			"new_variant": textOrNull(r.NewVariant), "address": textOrNull(r.Address),
		}
	}
	return rows
}

func textOrNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// primaryKey returns the columns of a row that name it in the app's schema.
func primaryKey(table string, row hybrid.Row) hybrid.Row {
	columns := []string{"id"}
	switch table {
	case wire.TableCart:
		columns = []string{"sku", "variant"}
	case wire.TableWishlist:
		columns = []string{"sku"}
	case wire.TableOrderItems:
		columns = []string{"order_id", "sku", "variant"}
	case wire.TableSearches, wire.TableRequests:
		columns = []string{"seq"}
	}
	key := make(hybrid.Row, len(columns))
	for _, column := range columns {
		key[column] = row[column]
	}
	return key
}

// changes turns one mirror into another. It names no row that stayed the same, so
// a row that differs on the device stays different, for the gate to see.
func changes(before, after hybrid.Tables) []wire.Change {
	var list []wire.Change
	for _, table := range wire.MirroredTables() {
		old, current := before[table], after[table]
		// Most operations leave a table alone or add to its end.
		for len(old) > 0 && len(current) > 0 && maps.Equal(old[0], current[0]) {
			old, current = old[1:], current[1:]
		}
		was, is := byKey(table, old), byKey(table, current)
		for _, row := range old {
			if key := primaryKey(table, row); is[key.String()] == nil {
				list = append(list, wire.Change{Table: table, Row: key, Delete: true})
			}
		}
		for _, row := range current {
			if !maps.Equal(was[primaryKey(table, row).String()], row) {
				list = append(list, wire.Change{Table: table, Row: row})
			}
		}
	}
	return list
}

func byKey(table string, rows []hybrid.Row) map[string]hybrid.Row {
	index := make(map[string]hybrid.Row, len(rows))
	for _, row := range rows {
		index[primaryKey(table, row).String()] = row
	}
	return index
}
