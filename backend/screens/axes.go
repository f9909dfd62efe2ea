package screens

// axes is the table of all axes. Their rules are added in this order, so one whose
// panels lie inside another's comes after it.
func axes() []listing {
	return []listing{
		navigationAxis().listing(),
		homeAxis().listing(),
		searchAxis().listing(),
		submitAxis().listing(),
		keyboardAxis().listing(),
		wordsAxis().listing(),
		labelsAxis().listing(),
		idsAxis().listing(),
		priceAxis().listing(),
		filtersAxis().listing(),
		layoutAxis().listing(),
		pagingAxis().listing(),
		quickAddAxis().listing(),
		advertsAxis().listing(),
		variantAxis().listing(),
		quantityAxis().listing(),
		buyBoxAxis().listing(),
		specsAxis().listing(),
		checkoutAxis().listing(),
		pickersAxis().listing(),
		requestsAxis().listing(),
		typefaceAxis().listing(),
		schemeAxis().listing(),
		densityAxis().listing(),
		interruptionsAxis().listing(),
	}
}
