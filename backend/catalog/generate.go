package catalog

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	seriesPerKind   = 36
	modelsPerSeries = 4
	brandsPerKind   = 6
	// MaxSize is the largest factor that New takes.
	MaxSize = 100
)

// New makes a catalog with size times the standard number of products. Sizes
// above 1 are for benchmarks; everything else uses Load.
func New(name string, size int) (*Catalog, error) {
	var words vocabulary
	switch name {
	case Main:
		words = mainVocabulary()
	case OOD:
		words = oodVocabulary()
	default:
		return nil, unknownCatalog(name)
	}
	if size < 1 || size > MaxSize {
		return nil, fmt.Errorf("a catalog's size is from 1 to %d, not %d", MaxSize, size)
	}
	c := &Catalog{Name: name, Series: words.series, Editions: words.editions}
	for i, department := range words.departments {
		c.Categories = append(c.Categories, department.name)
		// Neighbouring categories share half of their brands, as real ones do.
		brands := cycle(words.brands, i*brandsPerKind/2, brandsPerKind)
		for _, plan := range department.kinds {
			kind := &Kind{
				Name: plan.name, Plural: plan.plural, Category: department.name,
				Features: strings.Fields(plan.features), Brands: brands, drawing: plan.drawing, forms: words.forms[plan.name],
			}
			c.Kinds = append(c.Kinds, kind)
			c.addKind(kind, plan, words, size)
		}
	}
	c.index()
	return c, nil
}

// addKind adds a kind's products, series by series.
func (c *Catalog) addKind(kind *Kind, plan kindPlan, words vocabulary, size int) {
	first := int(Hash(0, kind.Name) % uint64(len(words.series)))
	for i := range seriesPerKind * size {
		d := dice{Hash(uint64(i), c.Name+kind.Name)}
		shared := Product{
			Kind:    kind,
			Brand:   kind.Brands[i%brandsPerKind],
			Series:  words.series[(first+i)%len(words.series)],
			Feature: kind.Features[(i+i/brandsPerKind/2)%len(kind.Features)],
			Options: plan.roll(&d, words.colors),
			tint:    d.below(len(words.colors)),
		}
		// A series name that comes round again gets higher numbers.
		number := 1000*(i/len(words.series)) + 100*d.between(1, 9) + 20*d.below(4)
		dollars := plan.low + (plan.high-plan.low)*d.below(100)*d.between(40, 100)/10000
		for rank, model := range models(&d, number, words.editions) {
			p := shared
			p.SKU, p.Model, p.rank = sku(words.prefix, len(c.Products)), model, rank
			p.Title = strings.Join([]string{p.Brand, p.Series, p.Model, p.Feature, kind.Name}, " ")
			p.drawOffer(&d, dollars)
			for _, spec := range plan.specs {
				p.Specs = append(p.Specs, spec.roll(&d))
			}
			kind.Products = append(kind.Products, &p)
			c.Products = append(c.Products, &p)
		}
	}
}

// models returns the near-identical names of one series: "200", "200 Pro", "200 Max", "210".
func models(d *dice, number int, editions []string) [modelsPerSeries]string {
	base, two := strconv.Itoa(number), cycle(editions, d.below(len(editions)), 2)
	return [...]string{base, base + " " + two[0], base + " " + two[1], strconv.Itoa(number + 10)}
}

// sku scrambles an index, so that a SKU says nothing of its neighbours. The
// multiplier shares no factor with the modulus, so no two indices collide.
func sku(prefix string, index int) string {
	return fmt.Sprintf("%s-%06d", prefix, (int64(index)*387_419+104_729)%1_000_000)
}

// drawOffer sets what differs between the models of a series.
func (p *Product) drawOffer(d *dice, seriesDollars int) {
	dollars := seriesDollars*d.between(85, 140)/100 + d.below(3)
	p.Price = Cents(100*dollars + pick(d, []int{99, 99, 99, 95, 49, 79, 29, 0}))
	if d.percent(30) {
		p.ListPrice = Cents(100*(dollars*d.between(112, 145)/100+1) + 99)
	}
	p.Rating = Rating(27 + d.below(12) + d.below(13))
	magnitude := pick(d, []int{10, 40, 40, 150, 150, 600, 600, 2500, 7000})
	p.Reviews = d.between(magnitude, 4*magnitude)
	p.Prime = d.percent(60)
	p.Stock = d.between(10, 240)
	p.Sponsored = d.percent(10)
}

func (plan kindPlan) roll(d *dice, colors []string) []Option {
	var options []Option
	if d.percent(80) {
		options = append(options, Option{colorOption, cycle(colors, d.below(len(colors)), d.between(2, 4))})
	}
	if plan.option.Name != "" {
		options = append(options, plan.option)
	}
	return options
}

func (plan specPlan) roll(d *dice) Spec {
	return Spec{Name: plan.name, Value: plan.low + plan.step*d.below((plan.high-plan.low)/plan.step+1), Unit: plan.unit}
}

// cycle returns n neighbours from a list that is read as a ring.
func cycle(ring []string, from, n int) []string {
	values := make([]string, n)
	for i := range values {
		values[i] = ring[(from+i)%len(ring)]
	}
	return values
}
