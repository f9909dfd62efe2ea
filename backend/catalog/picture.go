package catalog

import (
	"slices"

	"github.com/cartproof/cartproof/backend/wire"
)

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

// Picture draws the product, in the variant's colour if it names one, and returns the colour to fill
// its box with, which may be the shop's own backdrop. The title's feature decides the form, the series
// its proportions, and the model its size, materials and details, and the way that it faces.
func (p *Product) Picture(variant string, style Style, backdrop wire.Color) ([]wire.Shape, wire.Color) {
	if style == Classic {
		return p.Art(variant), backdrop
	}
	series := dice{Hash(Hash(0, p.Series), p.Kind.Name)}
	model := dice{Hash(uint64(style), p.SKU)}
	if own := Style(series.between(int(Cutout), int(Shelf))); style == Mixed {
		style = own
	}
	colors, pale := p.materials(variant, &series)
	fill := int64(backdrop)
	pastel := pastels[model.below(len(pastels))]
	if pale {
		pastel = Blend(pastel, 0x6F8FC0, 42)
	}
	colors[prop] = pastel
	if style == Pastel || pale && style != Halo {
		fill = Blend(pastel, 0xFFFFFF, 25)
	}
	colors[shadow] = Blend(fill, 0x1A1E28, 13)

	drawing := p.Kind.forms[p.Feature]
	if drawing == nil {
		drawing = p.Kind.drawing
	}
	drawing = slices.DeleteFunc(slices.Clone(drawing), func(s stroke) bool { return s.optional && model.percent(35) })
	pose := newPose(drawing, style, &series, &model)
	pose.mirrored = (p.rank+series.below(2))%2 == 1
	return paint(append(pose.stage(style), pose.apply(drawing)...), &colors), wire.Color(opaque | fill)
}

var pastels = [...]int64{0xF8D7CC, 0xFBE6B4, 0xD5EBCB, 0xC9E8E4, 0xCFE2F8, 0xDFD8F5, 0xF7D6E4, 0xE9DDCB, 0xD9DFE7}

// materials returns the product's colours, and whether it would be lost on a light backdrop.
// Trims are metals and neutrals, so that the only colour which a shopper could name is the variant's.
func (p *Product) materials(variant string, series *dice) (colors pigments, pale bool) {
	unnamed := [...]int64{0x4F7CAC, 0x5B6472, 0xC8705A, 0x4E9A86, 0x8A76B5, 0xC99A3C, 0x7C9463, 0xB5606F, 0x3F8CA3, 0x9A8570, 0x44506B}
	rgb := unnamed[series.below(len(unnamed))]
	if p.hasColors() {
		rgb = bodyColor(p, variant)
	}
	pale = rgb == swatches["white"] || rgb == swatches["ivory"]
	rgb = Blend(rgb, int64(series.below(2))*0xFFFFFF, int64(series.below(8)))
	colors = classicPigments(rgb)
	if pale {
		colors[body], colors[shade], colors[light] = Blend(rgb, 0xFFFFFF, 55), Blend(rgb, 0, 24), Blend(rgb, 0, 8)
	}
	finishes := [...]struct{ trim, metal, scene int64 }{
		{0x2E333C, 0xA3ACB9, 0x6FA8E8}, {0xB98A5A, 0xC9A65C, 0xF2A679}, {0x8E98A6, 0xB4BCC7, 0x9C8CE0},
		{0x5A4638, 0xC58B6B, 0x62BFAE}, {0xCBBFA8, 0x8B94A1, 0xE88FA8}, {0x4D5563, 0x77808E, 0x8CC47A},
	}
	// The models of a series take neighbouring finishes, so no two look the same.
	finish := finishes[(series.below(len(finishes))+p.rank)%len(finishes)]
	colors[trim], colors[steel], colors[scene] = finish.trim, finish.metal, finish.scene
	return colors, pale
}
