package catalog

import "github.com/cartproof/cartproof/backend/wire"

// Swatch returns the colour that one of the option's values names, if it is the option of colours.
func (o Option) Swatch(value string) (color wire.Color, isColor bool) {
	return wire.Color(opaque | swatches[value]), o.Name == colorOption
}
