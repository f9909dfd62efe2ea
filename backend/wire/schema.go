package wire

import _ "embed"

// RoomSchema is the app's database in the form that Room exports. Each front
// end creates its tables from it.
//
//go:embed schema.json
var RoomSchema string

// What Room checks before it opens a file.
const (
	RoomIdentityHash = "28c685ed608aca1ea01cedadf25003e4"
	RoomVersion      = 2
)

// The tables that the backend mirrors. A mirror has its table's name and columns.
const (
	TableCart       = "cart_items"
	TableWishlist   = "wishlist"
	TableOrders     = "orders"
	TableOrderItems = "order_items"
	TableSearches   = "search_history"
	// TableCheckout has one row: the chosen shipping and promo code.
	TableCheckout = "checkout"
	// TableDeliveries has a row for each order, and one with the id "checkout" for the address
	// that is chosen there. It and TableRequests are mirrored only in a store with dates.
	TableDeliveries = "deliveries"
	TableRequests   = "order_requests"
)

// MirroredTables lists the tables that a Change may name.
func MirroredTables() []string {
	return []string{TableCart, TableWishlist, TableOrders, TableOrderItems, TableSearches, TableCheckout, TableDeliveries, TableRequests}
}
