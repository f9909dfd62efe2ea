package catalog

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Sort is an order of results. Ties keep the order of Relevance.
type Sort string

// The orders.
const (
	Relevance   Sort = ""
	PriceLow    Sort = "price_low"
	PriceHigh   Sort = "price_high"
	TopRated    Sort = "rating"
	MostReviews Sort = "reviews"
)

// Filter narrows results. Bounds are inclusive, and zero is no bound.
type Filter struct {
	Prime     bool   `json:"prime,omitempty"`
	MinPrice  Cents  `json:"min_cents,omitempty"`
	MaxPrice  Cents  `json:"max_cents,omitempty"`
	MinRating Rating `json:"min_rating,omitempty"`
}

// Admits reports whether the product lies in every band.
func (f Filter) Admits(p *Product) bool {
	return (p.Prime || !f.Prime) && p.Rating >= f.MinRating &&
		p.Price >= f.MinPrice && (f.MaxPrice == 0 || p.Price <= f.MaxPrice)
}

// Query is a search.
type Query struct {
	Text   string `json:"text,omitempty"`
	Filter Filter `json:"filter,omitzero"`
	Sort   Sort   `json:"sort,omitempty"`
}

// Results are all that a query finds, in order.
type Results struct {
	Products []*Product
	// Exact is whether they have every word of the text. When no product does,
	// they are those that have the most.
	Exact bool
}

// Search finds the products whose title or category has the query's words.
// Relevance puts a title that was typed in full first, and then the most reviewed.
func (c *Catalog) Search(q Query) Results {
	words := Words(q.Text)
	matches := c.withAll(words)
	exact := len(matches) > 0
	if !exact {
		matches = c.withMost(words)
	}
	var products []*Product
	var named *Product
	for _, index := range matches {
		if p := c.Products[index]; q.Filter.Admits(p) {
			products = append(products, p)
		}
	}
	if len(products) <= modelsPerSeries {
		named = closest(products, words)
	}
	slices.SortFunc(products, func(a, b *Product) int {
		if order := q.Sort.compare(a, b); order != 0 {
			return order
		}
		switch named {
		case a:
			return -1
		case b:
			return 1
		}
		return cmp.Or(cmp.Compare(b.Reviews, a.Reviews), cmp.Compare(a.SKU, b.SKU))
	})
	return Results{Products: products, Exact: exact}
}

// closest finds the product whose whole model was typed, if there is one.
func closest(products []*Product, words []string) *Product {
	for _, p := range products {
		if !slices.ContainsFunc(Words(p.Model), func(word string) bool { return !slices.Contains(words, word) }) {
			return p
		}
	}
	return nil
}

func (s Sort) compare(a, b *Product) int {
	switch s {
	case PriceLow:
		return cmp.Compare(a.Price, b.Price)
	case PriceHigh:
		return cmp.Compare(b.Price, a.Price)
	case TopRated:
		return cmp.Compare(b.Rating, a.Rating)
	case MostReviews:
		return cmp.Compare(b.Reviews, a.Reviews)
	default:
		return 0
	}
}

// withAll walks the rarest word's products, so its cost follows the answer's
// size rather than the catalog's.
func (c *Catalog) withAll(words []string) []int32 {
	if len(words) == 0 {
		return nil
	}
	lists := make([][]int32, len(words))
	for i, word := range words {
		lists[i] = c.postings[word]
	}
	slices.SortFunc(lists, func(a, b []int32) int { return len(a) - len(b) })
	return slices.DeleteFunc(slices.Clone(lists[0]), func(index int32) bool {
		return slices.ContainsFunc(lists[1:], func(list []int32) bool {
			_, found := slices.BinarySearch(list, index)
			return !found
		}) || c.isUnlisted(index)
	})
}

func (c *Catalog) withMost(words []string) []int32 {
	counts := make([]uint16, len(c.Products))
	var most uint16
	for _, word := range words {
		for _, index := range c.postings[word] {
			if !c.isUnlisted(index) {
				counts[index]++
				most = max(most, counts[index])
			}
		}
	}
	var matches []int32
	for index, count := range counts {
		if count == most && most > 0 {
			matches = append(matches, int32(index))
		}
	}
	return matches
}

// Words returns the distinct words that search sees in a text: in lower case and
// singular, without punctuation or fillers such as "the".
func Words(text string) []string {
	fields := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	words := fields[:0]
	for _, field := range fields {
		switch field {
		case "a", "an", "and", "by", "for", "from", "in", "of", "s", "the", "with":
			continue
		}
		if word := singular(field); !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

// singular only has to give a word and its plural the same stem.
func singular(word string) string {
	for _, ending := range []string{"ches", "shes", "sses", "xes"} {
		if strings.HasSuffix(word, ending) {
			return strings.TrimSuffix(word, "es")
		}
	}
	if len(word) > 3 && !strings.HasSuffix(word, "ss") {
		return strings.TrimSuffix(word, "s")
	}
	return word
}

func (c *Catalog) index() {
	c.bySKU = make(map[string]*Product, len(c.Products))
	c.postings = make(map[string][]int32)
	for i, p := range c.Products {
		c.bySKU[p.SKU] = p
		for _, word := range Words(p.Title + " " + p.Kind.Plural + " " + p.Kind.Category) {
			c.postings[word] = append(c.postings[word], int32(i))
		}
	}
}
