package answer

import (
	"math"
	"strings"
)

// unit is a dimension, and a size within it. The zero unit is that of a bare number.
type unit struct {
	dimension string
	size      float64
}

// The dimensions that have no unit to be named after.
const (
	stock   = "stock"
	foreign = "foreign"
)

// convertsTo reports whether a figure in u is as exact in the other: metres and
// centimetres, but not inches and centimetres.
func (u unit) convertsTo(other unit) bool {
	ratio := max(u.size/other.size, other.size/u.size)
	return u.dimension == other.dimension && math.Abs(ratio-math.Round(ratio)) < 1e-6
}

// unitOf returns the unit that a question names. One that is not known is its own dimension.
func unitOf(name string) unit {
	if name == "" {
		return unit{stock, 1}
	}
	name = strings.ToLower(name)
	if u, known := spellings[name]; known {
		return u
	}
	return unit{strings.TrimSuffix(name, "s"), 1}
}

// unitAt reads the longest unit at i, and says how many tokens it takes.
func unitAt(ts tokens, i int, asked unit) (unit, int) {
	for n := min(5, len(ts)-i); n > 0; n-- {
		spelled := strings.ReplaceAll(ts[i:i+n].String(), " ", "_")
		// "in" is far more often a preposition than an inch.
		if spelled == "in" && ts.isKind(i+1, word) && !isFunctionWord(ts.at(i+1)) || spelled == "in" && (asked != spellings["in"] && ts.isKind(i+1, word) || ts.is(i+1, "the your all total")) {
			break
		}
		for _, form := range []string{spelled, strings.TrimSuffix(spelled, "s")} {
			if u, known := spellings[form]; known && (form == spelled || len(form) > 1) {
				return u, n
			}
			if form == asked.dimension && form != stock {
				return asked, n
			}
		}
	}
	// A script without spaces runs on after its unit.
	if runes := []rune(ts.at(i)); len(runes) > 0 && runes[0] >= 0x3000 {
		for n := min(3, len(runes)); n > 0; n-- {
			if u, known := spellings[string(runes[:n])]; known {
				return u, 1
			}
		}
	}
	return unit{}, 0
}

// spellings has each unit by its names in the singular, with "_" between tokens.
var spellings = func() map[string]unit {
	const inch, ounce, hour = 25.4, 28.349523125, 3600
	byName := map[string]unit{}
	for names, u := range map[string]unit{
		"$ usd dollar buck us_dollar u_._s_._dollar dólar dólares dolares dollari доллар доллара долларов 美元 ドル 달러": {Dollars, 1},
		"¢ cent": {Dollars, 0.01},
		"€ £ ¥ ₹ eur euro gbp yen yuan rupee peso cad aud canadian australian 元 円 % percent ×": {foreign, 1},
		"stars star ★ point star_rating rating sterne estrella étoile stelle звезды 星 颗星":      {Stars, 1},
		"reviews review ratings reviewer reseña avis bewertungen отзывов 条":                    {Reviews, 1},
		"unit piece pc left remaining available in_stock unidades stück 件 個":                   {stock, 1},

		"mg milligram": {"g", 0.001}, "g gram gramme gramo gramm 克 г": {"g", 1}, "kg kilo kilogram 公斤 千克 кг": {"g", 1000},
		"oz ounce": {"g", ounce}, "lb pound": {"g", 16 * ounce}, "ton tonne": {"g", 1e6},

		"ml milliliter millilitre 毫升 мл": {"ml", 1}, "l liters liter litre litro 升": {"ml", 1000},
		"fl_oz fl_._oz fluid_ounce": {"ml", 29.5735}, "cup": {"ml", 236.588}, "qt quart": {"ml", 946.353}, "gal gallon us_gallon": {"ml", 3785.41},

		"mm millimeter millimetre 毫米 мм": {"mm", 1}, "cm centimeter centimetre centímetro 厘米 см": {"mm", 10},
		"m meter metre metro 米": {"mm", 1000}, "km kilometer kilometre": {"mm", 1e6},
		"in inch inches": {"mm", inch}, "ft foot feet": {"mm", 12 * inch}, "yd yard": {"mm", 36 * inch}, "mi mile": {"mm", 63360 * inch},

		"sec second": {"sec", 1}, "minutes min minute": {"sec", 60}, "hours h hr hour hora stunden heure 小时 時間": {"sec", hour},
		"days day día tage jour 天": {"sec", 24 * hour}, "week": {"sec", 7 * 24 * hour},
		"months mo month meses monate mois 个月": {"sec", 30 * 24 * hour}, "yr year año jahre 年": {"sec", 360 * 24 * hour},

		"w watt 瓦": {"w", 1}, "kw kilowatt": {"w", 1000}, "v volt": {"v", 1}, "wh": {"wh", 1},
		"mah milliamp_hour milliamp_-_hour milliampere_hour milliampere_-_hour": {"mah", 1}, "ah": {"mah", 1000},
		"hz hertz": {"hz", 1}, "khz kilohertz": {"hz", 1000}, "mhz": {"hz", 1e6},
		"mb megabyte": {"gb", 0.001}, "gb gigabyte gig": {"gb", 1}, "tb terabyte": {"gb", 1000},
		"lumens lm lumen": {"lm", 1}, "nits nit cd_/_m2": {"nit", 1}, "lux": {"lux", 1}, "db dba decibel": {"db", 1}, "mp megapixel": {"mp", 1},
		"gsm g_/_m2 grams_per_square_meter grams_per_square_metre": {"gsm", 1}, "ppm pages_per_minute pages_/_min pages_/_minute pages_a_minute": {"ppm", 1},
		"rpm revolutions_per_minute": {"rpm", 1}, "cfm cubic_feet_per_minute": {"cfm", 1},
		"nm n_·_m n_-_m newton_meter newton_metre newton_-_meter newton_-_metre": {"nm", 1},
		"mph miles_per_hour": {"mph", 1}, "kph km_/_h": {"mph", 0.621371},
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = u
		}
	}
	return byName
}()
