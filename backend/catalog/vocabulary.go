package catalog

import "strings"

// colorOption is the option that a product's picture follows.
const colorOption = "Color"

// vocabulary is all that tells one catalog from another. Search matches words,
// so each word of a category, kind, brand, series or edition has that one use.
type vocabulary struct {
	prefix                           string
	brands, series, editions, colors []string
	departments                      []department
	// forms is by the name of the kind.
	forms map[string]forms
}

type department struct {
	name  string
	kinds []kindPlan
}

type kindPlan struct {
	name, plural string
	// features is four words.
	features string
	// low and high bound a series' price, in dollars.
	low, high int
	// option is offered beside colour, unless it is zero.
	option  Option
	specs   [3]specPlan
	drawing []stroke
}

type specPlan struct {
	name            string
	low, high, step int
	unit            string
}

type specs = [3]specPlan

func option(name, values string) Option { return Option{name, strings.Split(values, ",")} }

func grams(low, high int) specPlan { return specPlan{"Weight", low, high, 5, "g"} }

func warranty() specPlan { return specPlan{"Warranty", 6, 60, 6, "months"} }

func battery(low, high int) specPlan { return specPlan{"Battery life", low, high, 1, "hours"} }

func watts(low, high, step int) specPlan { return specPlan{"Power", low, high, step, "W"} }

func centimeters(name string, low, high int) specPlan { return specPlan{name, low, high, 1, "cm"} }

func milliliters(low, high, step int) specPlan { return specPlan{"Capacity", low, high, step, "ml"} }

func decibels(low, high int) specPlan { return specPlan{"Noise level", low, high, 1, "dB"} }

func maxLoad(low, high int) specPlan { return specPlan{"Maximum load", low, high, 1, "kg"} }
