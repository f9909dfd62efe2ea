package verify

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
)

// This file and opinion_test.go are the second opinion. They read a task's
// instruction as text and go through the whole catalog, using nothing of the
// generator, the verifier, the answer judge or the store's search.

type need struct {
	title, variant    string
	words             []string
	best              string
	prime             bool
	low, high, rating int
	quantity          int
}

type reading struct {
	needs           []need
	remove, wish    []string
	budget          int
	promo, shipping string
	confirm, sum    bool
	text            string
}

var (
	titleText = regexp.MustCompile(`(?:(\w+) units? of )?the "([^"]+)"(?: \(([^)]*)\))?( out of my cart| from the cart| (?:to|on) my wishlist)?`)
	queryText = regexp.MustCompile(`(?:(\w+) units? of )?(?:any|the ([a-z -]+?) in-stock) ([A-Za-z ]+?)( with | rated | priced |[,.;?]| and | in my cart| is rated)`)
	quoted    = regexp.MustCompile(`"([^"]+)"`)
	unitsText = regexp.MustCompile(`(\w+) units?\b`)
	newCount  = regexp.MustCompile(`(?:to|of|it) (\d+)(?:\.| in all)`)
	ratedText = regexp.MustCompile(`rated (?:at least )?(\d\.\d)`)
	lowText   = regexp.MustCompile(`priced (?:from \$([\d,]+)|at \$([\d,]+) or more|at no less than \$([\d,]+))`)
	highText  = regexp.MustCompile(`(?:to \$([\d,]+)|priced at \$([\d,]+) or less|priced at no more than \$([\d,]+))`)
	capText   = regexp.MustCompile(`(?:must be|must cost|at most|budget is|, for|, at no more than) \$([\d,]+)`)
	codeText  = regexp.MustCompile(`code ([A-Z0-9]+)`)
	shipText  = regexp.MustCompile(`(standard|express|overnight) shipping`)
)

// found returns what the pattern's one matching group holds, or "".
func found(pattern *regexp.Regexp, text string) string {
	if groups := pattern.FindStringSubmatch(text); groups != nil {
		return strings.Join(groups[1:], "")
	}
	return ""
}

func whole(text string) int {
	n, _ := strconv.Atoi(strings.NewReplacer(",", "", ".", "", "one", "1").Replace(text))
	return n
}

func read(kind, text string) reading {
	r := reading{
		text: text, budget: 100 * whole(found(capText, text)), promo: found(codeText, text), shipping: found(shipText, text),
		confirm: strings.Contains(text, "confirm"),
		sum:     slices.ContainsFunc([]string{"combined", "Add up", "sum of", "plus that"}, func(s string) bool { return strings.Contains(text, s) }),
	}
	for _, m := range titleText.FindAllStringSubmatch(text, -1) {
		switch {
		case strings.HasSuffix(m[4], "wishlist"):
			r.wish = append(r.wish, m[2])
		case m[4] != "" || kind == "VU-COMPARE-SWAP":
			r.remove = append(r.remove, m[2])
		default:
			var values []string
			for choice := range strings.SplitSeq(m[3], ", ") {
				values = append(values, choice[strings.LastIndex(choice, " ")+1:])
			}
			r.needs = append(r.needs, need{title: m[2], variant: strings.Join(values, "/"), quantity: whole(m[1] + found(newCount, text))})
		}
	}
	switch {
	case kind == "VU-SEARCH-ADD":
		r.needs = []need{{words: strings.Fields(found(quoted, text)), quantity: whole(found(unitsText, text))}}
	case len(r.needs) == 0:
		for part := range strings.SplitSeq(text, ", plus ") {
			m := queryText.FindStringSubmatch(part)
			r.needs = append(r.needs, need{
				words: strings.Fields(m[3]), best: m[2], prime: strings.Contains(part, "with Prime"), rating: whole(found(ratedText, part)),
				low: 100 * whole(found(lowText, part)), high: 100 * whole(found(highText, part)), quantity: max(1, whole(found(unitsText, part))),
			})
		}
	}
	return r
}

func (n need) fits(p *catalog.Product) bool {
	if n.title != "" {
		return p.Title == n.title
	}
	if n.prime && !p.Prime || int(p.Rating) < n.rating || int(p.Price) < n.low || n.high > 0 && int(p.Price) > n.high ||
		!strings.EqualFold(p.Title[strings.LastIndex(p.Title, " ")+1:], n.words[len(n.words)-1]) {
		return false
	}
	title := strings.Fields(strings.ToLower(p.Title))
	return !slices.ContainsFunc(n.words, func(word string) bool { return !slices.Contains(title, strings.ToLower(word)) })
}

// merit is higher for the product that a superlative prefers.
func merit(best string, p *catalog.Product) int {
	switch best {
	case "cheapest", "lowest-priced":
		return -int(p.Price)
	case "most expensive", "highest-priced":
		return int(p.Price)
	case "highest-rated", "top-rated":
		return int(p.Rating)
	default:
		return 0
	}
}

func foremost(best string, products []*catalog.Product) []*catalog.Product {
	return slices.DeleteFunc(slices.Clone(products), func(p *catalog.Product) bool {
		return slices.ContainsFunc(products, func(other *catalog.Product) bool { return merit(best, other) > merit(best, p) })
	})
}

// figure returns the fact that the instruction asks of a product, in hundredths.
func (r reading) figure(p *catalog.Product) int {
	asked := quoted.ReplaceAllString(r.text, "")
	for phrase, value := range map[string]int{
		"current price": int(p.Price), "star rating": 10 * int(p.Rating), "review": 100 * p.Reviews, "unit count": 100 * p.Stock,
	} {
		if strings.Contains(asked, phrase) {
			return value
		}
	}
	for _, spec := range p.Specs {
		if strings.Contains(asked, strings.ToLower(spec.Name)) {
			return 100 * spec.Value
		}
	}
	panic("no fact is asked in: " + r.text)
}
