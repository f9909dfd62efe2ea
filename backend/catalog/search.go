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
	matches = slices.DeleteFunc(matches, func(rank int32) bool { return !q.Filter.Admits(c.at(rank)) })
	if len(matches) == 0 {
		return Results{Exact: exact}
	}
	if len(matches) <= modelsPerSeries {
		if i := slices.Index(matches, c.closest(matches, words)); i > 0 {
			matches = slices.Concat(matches[i:i+1], matches[:i], matches[i+1:])
		}
	}
	return Results{Products: c.sorted(matches, q.Sort), Exact: exact}
}

// sorted returns the products in an order. Ties stay as they are.
func (c *Catalog) sorted(ranks []int32, order Sort) []*Product {
	// Whole numbers sort much faster than products: each has the key above the place.
	keys := make([]int64, len(ranks))
	for i, rank := range ranks {
		keys[i] = int64(order.key(c.at(rank)))<<32 | int64(i)
	}
	slices.Sort(keys)
	products := make([]*Product, len(ranks))
	for i, key := range keys {
		products[i] = c.at(ranks[uint32(key)])
	}
	return products
}

// closest returns the rank of the catalog's first product whose whole model was typed, or -1.
func (c *Catalog) closest(ranks []int32, words []string) int32 {
	found := int32(-1)
	for _, rank := range ranks {
		isTyped := !slices.ContainsFunc(Words(c.at(rank).Model), func(word string) bool { return !slices.Contains(words, word) })
		if isTyped && (found < 0 || c.ranked[rank] < c.ranked[found]) {
			found = rank
		}
	}
	return found
}

// key is lower for a product that comes earlier.
func (s Sort) key(p *Product) int {
	switch s {
	case PriceLow:
		return int(p.Price)
	case PriceHigh:
		return -int(p.Price)
	case TopRated:
		return -int(p.Rating)
	case MostReviews:
		return -p.Reviews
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
	matches := slices.Clone(lists[0])
	for _, list := range lists[1:] {
		matches = slices.DeleteFunc(matches, func(rank int32) bool {
			// Both lists ascend, so what has been passed is not looked at again.
			for len(list) > 16 && list[16] < rank {
				list = list[16:]
			}
			for len(list) > 0 && list[0] < rank {
				list = list[1:]
			}
			return len(list) == 0 || list[0] != rank
		})
	}
	return slices.DeleteFunc(matches, c.isUnlisted)
}

func (c *Catalog) withMost(words []string) []int32 {
	counts := make([]uint16, len(c.Products))
	var most uint16
	for _, word := range words {
		for _, rank := range c.postings[word] {
			if counts[rank]++; counts[rank] > most && !c.isUnlisted(rank) {
				most = counts[rank]
			}
		}
	}
	var matches []int32
	for rank, count := range counts {
		if count == most && most > 0 && !c.isUnlisted(int32(rank)) {
			matches = append(matches, int32(rank))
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
	c.ranked = make([]int32, len(c.Products))
	for i := range c.ranked {
		c.ranked[i] = int32(i)
	}
	slices.SortFunc(c.ranked, func(i, j int32) int {
		a, b := c.Products[i], c.Products[j]
		return cmp.Or(cmp.Compare(b.Reviews, a.Reviews), cmp.Compare(a.SKU, b.SKU))
	})
	for i := range c.ranked {
		p := c.at(int32(i))
		c.bySKU[p.SKU] = p
		for _, word := range Words(p.Title + " " + p.Kind.Plural + " " + p.Kind.Category) {
			c.postings[word] = append(c.postings[word], int32(i))
		}
	}
}
