// Package screens lays out a session's current page as a wire.Screen. It is
// pure, and knows nothing of tasks, so no screen can give one away.
package screens

import "github.com/cartproof/cartproof/backend/shop"

// Version changes whenever a screen's elements or their places do.
const Version = "2"

// Resource ids. Rows of a list share theirs; where a control belongs to a
// product, its description is given by one of the functions below.
const (
	// On every page, outside the scroll area.
	IDBack        = "back"       // not on Home
	IDSearchBar   = "search_bar" // a button; on the search page, IDSearchField has its place
	IDNavHome     = "nav_home"
	IDNavWishlist = "nav_wishlist"
	IDNavOrders   = "nav_orders"
	IDNavCart     = "nav_cart"
	IDList        = "list" // the scroll node
	IDNotice      = "notice"
	IDHeading     = "heading"
	IDEmpty       = "empty"

	IDPopup        = "popup"
	IDPopupDismiss = "popup_dismiss"

	// Parts that only other interfaces than classic have.
	IDSheet        = "sheet"
	IDSheetTitle   = "sheet_title"
	IDSheetClose   = "sheet_close"
	IDSheetList    = "sheet_list"
	IDMenu         = "menu"
	IDLogo         = "logo"
	IDQuery        = "query"
	IDSearchSubmit = "search_submit"
	IDPopupAccept  = "popup_accept"
	IDPopupOffer   = "popup_offer"
	IDFold         = "fold"
	IDTab          = "tab"
	IDDropDown     = "drop_down"
	IDStrip        = "strip"
	IDDropDownList = "drop_down_list"

	// Home and search. Each has its query as its text.
	IDCategory    = "category"
	IDSearchField = "search_field"
	IDSuggestion  = "suggestion"
	IDRecent      = "recent_search"

	// Results. Sorts and filters are outside the scroll area, and all but the two
	// price fields are toggles. Tapping the current sort returns to relevance.
	IDResultCount   = "result_count"
	IDSortPriceLow  = "sort_price_low"
	IDSortPriceHigh = "sort_price_high"
	IDSortRating    = "sort_rating"
	IDSortReviews   = "sort_reviews"
	IDFilterPrime   = "filter_prime"
	IDFilterRating4 = "filter_rating_40"
	IDFilterRating5 = "filter_rating_45"
	IDFilterMin     = "filter_min_price" // a field, in dollars; always empty, its hint shows the bound
	IDFilterMax     = "filter_max_price"
	IDClearFilters  = "clear_filters"
	IDNextPage      = "next_page" // at the end of the list
	IDPreviousPage  = "previous_page"

	// A product in any list. IDTitle has the title as its text, and opens the product.
	IDItem      = "item"
	IDPicture   = "picture"
	IDTitle     = "title"
	IDPrice     = "price"
	IDRating    = "rating"
	IDPrime     = "prime"
	IDSponsored = "sponsored"
	IDStock     = "stock"     // "In stock: 37 units"; in a list, only when out of stock
	IDQuickAdd  = "quick_add" // "Add to cart: " and the title

	// Product. Options, quantity and specs are in view without scrolling at every
	// look; the three buttons are outside the scroll area.
	IDProductTitle = "product_title"
	IDListPrice    = "list_price"
	IDOption       = "option"   // a toggle with the value as its text
	IDQuantity     = "quantity" // a toggle with the number as its text
	IDSpec         = "spec"     // "Name: value unit"
	IDWish         = "wishlist_toggle"
	IDAddToCart    = "add_to_cart"
	IDBuyNow       = "buy_now"

	// Cart and wishlist.
	IDVariant      = "variant"
	IDLineQuantity = "line_quantity"
	IDIncrease     = "increase"
	IDDecrease     = "decrease" // disabled at 1
	IDRemove       = "remove"   // RemoveLabel; in the wishlist, with no variant
	IDSubtotal     = "subtotal"
	IDCheckout     = "checkout" // outside the scroll area

	// Checkout. Shipping and the promo field are in view without scrolling; the
	// total and Place order are outside the scroll area.
	IDShipStandard  = "shipping_standard"
	IDShipExpress   = "shipping_express"
	IDShipOvernight = "shipping_overnight"
	IDPromoField    = "promo_field" // Enter applies it
	IDPromoApplied  = "promo_applied"
	IDPromoLapsed   = "promo_lapsed" // in its place, when the order no longer qualifies
	IDPromoRemove   = "promo_remove"
	IDPromoOffer    = "promo_offer"
	IDPromoApply    = "promo_apply" // ApplyLabel
	IDOrderLine     = "order_line"
	IDDiscount      = "discount"
	IDShippingCost  = "shipping_cost"
	IDTotal         = "total"
	IDPlaceOrder    = "place_order"

	// Order placed, and order history.
	IDOrderPlaced = "order_placed"
	IDOrderID     = "order_id"
	IDContinue    = "continue_shopping"
)

// Texts that agents may look for.
const (
	LabelInStock    = "In stock"
	LabelOutOfStock = "Out of stock"
	LabelSponsored  = "Sponsored"
	LabelPrime      = "Prime"
	LabelPlaced     = "Order placed"
)

// RemoveLabel describes the Remove button of a line of the cart or the wishlist.
func RemoveLabel(title, variant string) string { return "Remove: " + shop.Named(title, variant) }

// ApplyLabel describes a listed promo code's button.
func ApplyLabel(code string) string { return "Apply " + code }
