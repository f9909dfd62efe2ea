package catalog

// Style is how a shop stages the pictures of its products.
type Style int

// The styles. In Classic, all products of a kind share one drawing.
const (
	Classic Style = iota
	// Cutout has the product alone on the shop's own backdrop, and Studio adds a shadow.
	Cutout
	Studio
	// Pastel gives each product a backdrop of its own colour, and Halo a disc behind it.
	Pastel
	Halo
	// Shelf stands the product on a board.
	Shelf
	// Mixed stages each series in one of the other ways, as on a marketplace.
	Mixed
)

// Styles returns all but Classic.
func Styles() []Style { return []Style{Cutout, Studio, Pastel, Halo, Shelf, Mixed} }
