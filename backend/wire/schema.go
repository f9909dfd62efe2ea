package wire

import _ "embed"

// RoomSchema is the app's database in the form that Room exports. Each front
// end creates its tables from it.
//
//go:embed schema.json
var RoomSchema string

// What Room checks before it opens a file.
const (
	RoomIdentityHash = "d7a909ca39c85ff657e7db72db361aeb"
	RoomVersion      = 1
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
)

// MirroredTables lists the tables that a Change may name.
func MirroredTables() []string {
	return []string{TableCart, TableWishlist, TableOrders, TableOrderItems, TableSearches, TableCheckout}
}
