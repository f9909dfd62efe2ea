// Package catalog makes the store's products and searches them. A catalog is a
// pure function of its name and size: it uses integers only and no map order,
// so it is the same on every platform. Nothing in it may be modified.
package catalog

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/cartproof/cartproof/backend/wire"
)

// Version is a whole number that rises whenever a catalog is added. Stored sessions are
// replayed by later versions, so other products or search results need a new catalog name.
const Version = "1"

// Cents is an amount of money.
type Cents int64

// String returns the amount as the screens show it: "$1,299.00".
func (c Cents) String() string {
	if c < 0 {
		return "-" + (-c).String()
	}
	return fmt.Sprintf("$%s.%02d", Thousands(int(c/100)), int64(c%100))
}

// Rating is a number of stars, in tenths.
type Rating int

// String returns the rating as the screens show it: "4.5".
func (r Rating) String() string { return strconv.Itoa(int(r/10)) + "." + strconv.Itoa(int(r%10)) }

// Thousands writes a count with commas.
func Thousands(n int) string { return humanize.Comma(int64(n)) }

// Kind is a type of product, such as kettles.
type Kind struct {
	// Name is as titles have it: "Kettle". Plural is for sentences: "kettles".
	Name, Plural string
	Category     string
	// Features are the adjectives of its titles. No two share a word.
	Features []string
	Brands   []string
	// Products are in the catalog's order.
	Products []*Product

	drawing []stroke
	forms   forms
}

// Product is one SKU. Price and stock are the same for all of its variants.
type Product struct {
	SKU string
	// Title is unique, and is Brand, Series, Model, Feature and the kind's name:
	// "Norvel Aero 200 Pro Cordless Kettle". The four products of a series differ
	// in Model alone.
	Title                         string
	Brand, Series, Model, Feature string
	Kind                          *Kind

	Price Cents
	// ListPrice is the higher price that the product page strikes out, or zero.
	ListPrice Cents
	Rating    Rating
	Reviews   int
	Prime     bool
	// Stock is the units on hand, at least 10, before a task's stock mask.
	Stock int
	// Sponsored products may be advertised among results that they do not match.
	Sponsored bool
	// Options has up to two entries, and Specs has three.
	Options []Option
	Specs   []Spec

	tint int
	// rank is the model's place in its series.
	rank int
}

// Option is a choice on the product page, such as "Color".
type Option struct {
	Name   string
	Values []string
}

// Spec is a measured fact. Products of one kind have the same names and units.
type Spec struct {
	// Name reads well after "the" once it is in lower case: "Battery life".
	Name  string
	Value int
	// Unit may be empty.
	Unit string
}

// Text returns the value as the product page shows it: "1,200 W".
func (s Spec) Text() string { return strings.TrimSpace(Thousands(s.Value) + " " + s.Unit) }

// Variant names one value of each option, in order: "blue/M". It is empty for a
// product without options.
func Variant(values ...string) string { return strings.Join(values, "/") }

// VariantValues undoes Variant.
func VariantValues(variant string) []string {
	if variant == "" {
		return nil
	}
	return strings.Split(variant, "/")
}

// DefaultVariant has the first value of each option. The product page opens with
// it, and a list's Add button adds it.
func (p *Product) DefaultVariant() string {
	values := make([]string, len(p.Options))
	for i, option := range p.Options {
		values[i] = option.Values[0]
	}
	return Variant(values...)
}

// HasVariant reports whether the product comes in that variant.
func (p *Product) HasVariant(variant string) bool {
	return slices.EqualFunc(p.Options, VariantValues(variant), func(option Option, value string) bool {
		return slices.Contains(option.Values, value)
	})
}

// Art draws the product in the Classic style, in the variant's colour if it names one.
func (p *Product) Art(variant string) []wire.Shape {
	colors := classicPigments(bodyColor(p, variant))
	return paint(p.Kind.drawing, &colors)
}
