package screens

import "github.com/cartproof/cartproof/backend/typeface"

// lettering is a typeface, and the size in percent at which it takes about the room that Go does.
type lettering struct {
	face  string
	scale int
}

func typefaceAxis() axis[lettering] {
	of := func(face string, scale, weight int) choice[lettering] {
		return choice[lettering]{traits{name: face, weight: weight}, lettering{face, scale}}
	}
	return axis[lettering]{"look.typeface", []choice[lettering]{
		of(typeface.Go, 100, 1), of(typeface.Roboto, 102, 2), of(typeface.LiberationSans, 98, 2), of(typeface.RobotoCondensed, 106, 1),
		of(typeface.LatinModernSans, 104, 1), of(typeface.LiberationSerif, 108, 1), of(typeface.DejaVuSerif, 89, 1),
	}}
}

// schemeAxis tells whether a shop is dark.
func schemeAxis() axis[bool] {
	return axis[bool]{"look.scheme", []choice[bool]{{traits{name: "light", weight: 4}, false}, {traits{name: "dark"}, true}}}
}

// densityAxis has the units that are added between rows of cards.
func densityAxis() axis[int] {
	return axis[int]{"look.density", []choice[int]{{traits{name: "compact"}, 0}, {traits{name: "regular"}, 3}, {traits{name: "airy"}, 6}}}
}
