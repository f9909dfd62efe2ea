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
	// typed and opened are the steps of the path.
	confirm, typed, opened bool
	// preferred is the order in which to choose within a soft budget.
	preferred string
	// rest is the text in lower case, with "@" for each title and "#" for each query.
	rest string
}

// The reader goes by key phrases, and panics at an amount, a number or a superlative that
// it cannot place. It knows only bounds that are inclusive.
var (
	titleStart  = regexp.MustCompile(`[A-Z][a-z]+ [A-Z][a-z]+ \d{3} `)
	variantText = regexp.MustCompile(`^"?( in \w+)?(?: \(([^)]*)\))?`)
	codeText    = regexp.MustCompile(`\b([A-Z]{4,}\d+)\b`)
	clauseEnd   = regexp.MustCompile(`[.?!;] | / `)
	removalText = regexp.MustCompile(`\b(remove|removed|delete|drop|get rid|gone|evict|strike|no longer|shouldn't stay)\b.*\bcart\b|take .* out of`)
	shipText    = regexp.MustCompile(`\b(standard|express|overnight)\b`)
	bestText    = regexp.MustCompile(`(cheapest|lowest-priced|least expensive|least costly)|(most expensive|highest-priced|priciest|costliest)|((?:highest|top|best)-rated)`)
	stockedText = regexp.MustCompile(`in-stock #|#[a-z' ]{0,12} in stock`)
	ratedText   = regexp.MustCompile(`(?:at least|min|no lower than) (\d\.\d)|(\d\.\d)(?:\+| stars or more| or higher| or better)`)
	rangeText   = regexp.MustCompile(`\$([\d,]*\d)(?:-| to )\$([\d,]*\d)|between \$([\d,]*\d) \w+ \$([\d,]*\d) inclusive`)
	lowText     = regexp.MustCompile(`(?:no less than|minimum of) \$([\d,]*\d)|\$([\d,]*\d)(?:\+| or more| \w+ up\b| min\b)`)
	highText    = regexp.MustCompile(`(?:at most|no more than|up to|max|maximum of) \$([\d,]*\d)|\$([\d,]*\d) (?:or less|or under|at most|max)`)
	totalText   = regexp.MustCompile(`total|in all|altogether|aggregate`)
	numberText  = regexp.MustCompile(`\$|\d+|\b(one|two|three|four|five|six|seven|eight|nine|ten|zero)\b`)
	sumText     = regexp.MustCompile(`combined|\badd(ing| them)? up|\bsum(med)?\b|@"? plus |aggregate|tot up`)
	gapText     = regexp.MustCompile(`differ|\bgap\b|far apart|disparity|diverge`)
)

// found returns what the pattern's one matching group holds, or "".
func found(pattern *regexp.Regexp, text string) string {
	if groups := pattern.FindStringSubmatch(text); groups != nil {
		return strings.Join(groups[1:], "")
	}
	return ""
}

func whole(text string) int {
	if i := slices.Index(strings.Fields("zero one two three four five six seven eight nine ten"), text); i >= 0 {
		return i
	}
	n, _ := strconv.Atoi(strings.NewReplacer(",", "", ".", "").Replace(text))
	return n
}

func must(holds bool, problem, text string) {
	if !holds {
		panic(problem + " in: " + text)
	}
}

func read(kind, text string, c *catalog.Catalog) reading {
	r := reading{promo: found(codeText, text)}
	rest, titles := takeTitles(codeText.ReplaceAllString(text, ""), c)
	rest, queries := takeQueries(strings.ToLower(rest), c)
	r.rest, r.shipping, r.confirm = rest, found(shipText, rest), strings.Contains(rest, "confirm")
	asks := slices.Contains([]string{"t1", "t2", "t3"}, kind)
	r.typed, r.opened = strings.Contains(rest, "suggestion"), !asks && strings.Contains(rest, " page")
	for _, clause := range clauseEnd.Split(rest, -1) {
		for range strings.Count(clause, "@") {
			switch title := titles[0]; {
			case strings.Contains(clause, "wishlist"):
				r.wish = append(r.wish, title.title)
			case kind == "VU-COMPARE-SWAP" || removalText.MatchString(clause):
				r.remove = append(r.remove, title.title)
			default:
				r.needs = append(r.needs, title)
			}
			titles = titles[1:]
		}
		if limit := found(highText, clause); limit != "" && (r.shipping != "" || kind == "t5") {
			must(totalText.MatchString(clause) && strings.Contains(clause, "shipping") == (r.shipping != ""), "a budget of what", text)
			r.budget, rest = 100*whole(limit), strings.Replace(rest, highText.FindString(clause), "", 1)
		}
	}
	r.needs = append(r.needs, describe(queries, rest)...)
	if kind == "VU-BUDGET-FALLBACK" {
		// The query may be said again, for the product to fall back on.
		first := r.needs[0]
		if strings.Contains(rest, "-rated") {
			r.preferred = "highest-rated"
		}
		r.budget, first.high, first.best = first.high, 0, ""
		r.needs = []need{first}
	}
	for _, band := range []*regexp.Regexp{rangeText, lowText, highText, ratedText} {
		rest = band.ReplaceAllString(rest, "")
	}
	numbers := numberText.FindAllString(rest, -1)
	must(asks && len(numbers) == 0 || !asks && len(numbers) == len(r.needs) && !strings.Contains(rest, "$"), "a stray or missing number", text)
	for i, number := range numbers {
		r.needs[i].quantity = whole(number)
	}
	return r
}

// takeTitles puts "@" for each title and its variant.
func takeTitles(text string, c *catalog.Catalog) (rest string, titles []need) {
	for at := titleStart.FindStringIndex(text); at != nil; at = titleStart.FindStringIndex(text) {
		p := c.Products[slices.IndexFunc(c.Products, func(p *catalog.Product) bool { return strings.HasPrefix(text[at[0]:], p.Title) })]
		after := text[at[0]+len(p.Title):]
		m := variantText.FindStringSubmatch(after)
		var values []string
		for choice := range strings.SplitSeq(m[1]+", "+m[2], ", ") {
			value := choice[strings.LastIndex(choice, " ")+1:]
			if slices.ContainsFunc(p.Options, func(o catalog.Option) bool { return slices.Contains(o.Values, value) }) {
				values = append(values, value)
			}
		}
		if len(values) > 0 {
			after = after[len(m[0]):]
		}
		text, titles = text[:at[0]]+"@"+after, append(titles, need{title: p.Title, variant: strings.Join(values, "/")})
	}
	return text, titles
}

// takeQueries puts "#" for each sort of product that has a brand or a feature before it.
func takeQueries(text string, c *catalog.Catalog) (rest string, queries []string) {
	var names []string
	for _, kind := range c.Kinds {
		if strings.Contains(text, strings.ToLower(kind.Name)) {
			brands, features := strings.Join(kind.Brands, "|"), strings.Join(kind.Features, "|")
			names = append(names, strings.ToLower(`\b(((`+brands+`) )?(`+features+`)|`+brands+`) `+kind.Name+`\b`))
		}
	}
	if len(names) == 0 {
		return text, nil
	}
	query := regexp.MustCompile(strings.Join(names, "|"))
	return query.ReplaceAllString(text, "#"), query.FindAllString(text, -1)
}

// describe gives each query the superlative just before it, and the bands that follow it.
func describe(queries []string, text string) (needs []need) {
	parts := strings.Split(text, "#")
	for i, query := range queries {
		before, after := parts[i][max(len(parts[i])-26, 0):], parts[i+1]
		n := need{
			words: strings.Fields(query), prime: strings.Contains(after, "prime"), rating: whole(found(ratedText, after)),
			low: 100 * whole(found(lowText, after)), high: 100 * whole(found(highText, after)),
		}
		if m := rangeText.FindStringSubmatch(after); m != nil {
			n.low, n.high = 100*whole(m[1]+m[3]), 100*whole(m[2]+m[4])
		}
		if m := bestText.FindStringSubmatch(before); m != nil {
			must(stockedText.MatchString(before+"#"+after), "a superlative that ignores the stock", text)
			n.best = []string{"cheapest", "most expensive", "highest-rated"}[slices.Index(m[1:], m[0])]
		}
		needs = append(needs, n)
	}
	return needs
}

// sums tells a sum from a difference.
func (r reading) sums() bool {
	must(sumText.MatchString(r.rest) != gapText.MatchString(r.rest), "neither or both of a sum and a difference", r.rest)
	return sumText.MatchString(r.rest)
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
	case "cheapest":
		return -int(p.Price)
	case "most expensive":
		return int(p.Price)
	case "highest-rated":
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
	facts := map[string]int{"price": int(p.Price), "rating": 10 * int(p.Rating), "review": 100 * p.Reviews, "stock": 100 * p.Stock}
	for _, spec := range p.Specs {
		facts[strings.ToLower(spec.Name)] = 100 * spec.Value
	}
	text := strings.NewReplacer(" cost", " price", " weigh?", " weight?").Replace(r.rest)
	var asked []int
	for name, value := range facts {
		if strings.Contains(" "+strings.ReplaceAll(text, "-", " "), " "+name) {
			asked = append(asked, value)
		}
	}
	must(len(asked) == 1, "no fact, or several,", r.rest)
	return asked[0]
}
