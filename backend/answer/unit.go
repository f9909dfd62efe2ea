package answer

import (
	"slices"
	"strings"
)

// count is the dimension of things that are counted, such as stock.
const count = "units"

// unitOf returns the unit that a key names.
func unitOf(name string) unit {
	if name == "" {
		return unit{count, 1}
	}
	if u := knownUnit(strings.ToLower(name)); u.dimension != "" {
		return u
	}
	return unit{strings.Join(spell(name), " "), 1}
}

// unitAt reads a unit at i, and says how many tokens it takes.
func unitAt(ts tokens, i int, asked []string) (unit, int) {
	if i >= len(ts) {
		return unit{}, 0
	}
	name := strings.Join(asked, " ")
	if len(asked) > 0 && knownUnit(name).dimension == "" {
		texts, places := spelling(ts[i:min(len(ts), i+2*len(asked))])
		if shared(texts, asked) == len(asked) && places[0] == 0 {
			return unit{name, 1}, places[len(asked)-1] + 1
		}
	}
	if ts.at(i) == "in" && ts.at(i+1) == "stock" {
		return unit{count, 1}, 2
	}
	// "in" is far more often a preposition than an inch.
	if ts.at(i) == "in" && name != "in" && i+1 < len(ts) && ts[i+1].kind != mark {
		return unit{}, 0
	}
	if u := knownUnit(ts.at(i)); u.dimension != "" {
		return u, 1
	}
	return unit{}, 0
}

func knownUnit(text string) unit {
	if slices.Contains([]string{"ms", "lbs", "inches"}, text) || len(text) <= 2 {
		return singularUnit(text)
	}
	return singularUnit(strings.TrimSuffix(text, "s"))
}

func singularUnit(text string) unit {
	switch text {
	case "$", "usd", "dollar", "buck":
		return unit{Dollars, 1}
	case "¢", "cent":
		return unit{Dollars, 0.01}
	case "€", "£", "¥", "₹", "eur", "euro", "gbp", "yen", "rupee", "cad", "aud":
		return unit{"another currency", 1}
	case "%", "percent":
		return unit{"%", 1}
	case "star", "★", "⭐":
		return unit{Stars, 1}
	case "review", "rating":
		return unit{Reviews, 1}
	case "unit", "item", "piece", "pc", "left", "remaining", "available":
		return unit{count, 1}
	case "result", "product", "listing", "option", "model", "candidate":
		return unit{"results", 1}
	case "mg", "milligram":
		return unit{"g", 0.001}
	case "g", "gram":
		return unit{"g", 1}
	case "kg", "kilo", "kilogram":
		return unit{"g", 1000}
	case "oz", "ounce":
		return unit{"oz", 1}
	case "lb", "lbs", "pound":
		return unit{"oz", 16}
	case "ml", "milliliter", "millilitre":
		return unit{"ml", 1}
	case "l", "liter", "litre":
		return unit{"ml", 1000}
	case "qt", "quart":
		return unit{"qt", 1}
	case "mm", "millimeter", "millimetre":
		return unit{"mm", 1}
	case "cm", "centimeter", "centimetre":
		return unit{"mm", 10}
	case "m", "meter", "metre":
		return unit{"mm", 1000}
	case "km", "kilometer", "kilometre":
		return unit{"mm", 1e6}
	case "in", "inch", "inches":
		return unit{"in", 1}
	case "ft", "foot", "feet":
		return unit{"in", 12}
	case "ms", "millisecond":
		return unit{"s", 0.001}
	case "sec", "second":
		return unit{"s", 1}
	case "min", "minute":
		return unit{"s", 60}
	case "h", "hr", "hour":
		return unit{"s", 3600}
	case "day":
		return unit{"s", 86400}
	case "mo", "month":
		return unit{"month", 1}
	case "yr", "year":
		return unit{"month", 12}
	case "w", "watt":
		return unit{"w", 1}
	case "kw", "kilowatt":
		return unit{"w", 1000}
	case "v", "volt":
		return unit{"v", 1}
	case "lm", "lumen":
		return unit{"lm", 1}
	case "db", "decibel":
		return unit{"db", 1}
	case "hz", "hertz":
		return unit{"hz", 1}
	case "gb", "gigabyte":
		return unit{"gb", 1}
	case "mah", "wh", "khz", "mb", "tb", "rpm", "dpi", "psi":
		return unit{text, 1}
	}
	return unit{}
}
