package screens

// Resource ids of controls that only other interfaces than classic have.
const (
	IDFilters       = "filters" // opens a panel of them
	IDFilterSummary = "filter_summary"
	IDFilterApply   = "filter_apply"
	IDFilterBand    = "filter_price_band"
	IDSortRelevance = "sort_relevance"
	IDFilterAny     = "filter_any_rating"
	IDView          = "view_product"
	IDShowMore      = "show_more"
	IDPageLink      = "page_link"
	IDQuantityField = "quantity_field"
	IDQuantityApply = "quantity_update"
	IDBuyOptions    = "buy_options"
	IDPromoSubmit   = "promo_submit"
	IDStep          = "checkout_step"
	IDNextStep      = "checkout_continue"
)
