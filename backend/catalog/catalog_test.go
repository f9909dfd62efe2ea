package catalog

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func load(t testing.TB, name string) *Catalog {
	t.Helper()
	c, err := Load(name)
	require.NoError(t, err)
	return c
}

func eachCatalog(t *testing.T, test func(*testing.T, *Catalog)) {
	for _, name := range []string{Main, OOD} {
		t.Run(name, func(t *testing.T) { test(t, load(t, name)) })
	}
}

func TestMainCatalogIsLarge(t *testing.T) {
	c := load(t, "")
	assert.Len(t, c.Products, 5184)
	assert.Len(t, c.Categories, 12)
}

func TestContentIsPinnedToVersion(t *testing.T) {
	digest := sha256.New()
	for _, name := range []string{Main, OOD} {
		for _, p := range load(t, name).Products {
			fmt.Fprintln(digest, p.SKU, p.Title, p.Kind.Category, p.Price, p.ListPrice, p.Rating, p.Reviews, p.Prime, p.Stock, p.Sponsored, p.Options, p.Specs)
		}
	}
	assert.Equal(t, "1 b731683607e7e474", fmt.Sprintf("%s %x", Version, digest.Sum(nil)[:8]), "products changed: raise Version, then pin again")
}

func TestProductsKeepTheirPromises(t *testing.T) {
	eachCatalog(t, func(t *testing.T, c *Catalog) {
		for _, p := range c.Products {
			require.True(t, p.Price > 0 && (p.ListPrice == 0 || p.ListPrice > p.Price), p.Title)
			require.True(t, p.Rating >= 10 && p.Rating <= 50 && p.Reviews > 0 && p.Stock >= 10, p.Title)
			require.True(t, len(p.Specs) == 3 && len(p.Options) <= 2 && p.HasVariant(p.DefaultVariant()), p.Title)
			require.False(t, p.HasVariant("no such"), p.Title)
			require.True(t, len(p.Art("")) > 2 && bodyColor(p, "") != 0, p.Title)
		}
	})
}

func TestTitlesAndSKUsAreUniqueAtAnySize(t *testing.T) {
	c, err := New(OOD, 10)
	require.NoError(t, err)
	titles := map[string]bool{}
	for _, p := range c.Products {
		titles[p.Title] = true
	}
	want := 10 * len(load(t, OOD).Products)
	assert.Equal(t, []int{want, want}, []int{len(titles), len(c.bySKU)})
}

func TestCatalogsShareNoNames(t *testing.T) {
	names := func(c *Catalog) map[string]bool {
		set := map[string]bool{}
		for _, p := range c.Products {
			for _, name := range []string{p.SKU, p.Brand, p.Series, p.Feature, p.Kind.Name, p.Kind.Category} {
				set[name] = true
			}
		}
		return set
	}
	main := names(load(t, Main))
	for name := range names(load(t, OOD)) {
		require.False(t, main[name], name)
	}
}

func TestPictureFollowsTheChosenColour(t *testing.T) {
	products := load(t, Main).Products
	p := products[slices.IndexFunc(products, func(p *Product) bool { return len(p.Options) == 1 && p.Options[0].Name == colorOption })]
	assert.Equal(t, p.Art(p.DefaultVariant()), p.Art(""))
	assert.NotEqual(t, p.Art(""), p.Art(p.Options[0].Values[1]))
}

func TestBadNameOrSize(t *testing.T) {
	_, err := Load("other")
	require.ErrorContains(t, err, `use "main" or "ood"`)
	_, err = New(Main, 0)
	require.ErrorContains(t, err, "from 1 to 100")
}

func TestAmountsAsScreensShowThem(t *testing.T) {
	assert.Equal(t, "$0.05 $1,299.00 -$12.30 4.0", fmt.Sprint(Cents(5), Cents(129900), Cents(-1230), Rating(40)))
}

func TestEachNameFindsExactlyItsProducts(t *testing.T) {
	eachCatalog(t, func(t *testing.T, c *Catalog) {
		want := map[string][]string{}
		for _, p := range c.Products {
			kind := p.Kind
			for _, text := range []string{kind.Category, kind.Name, kind.Plural, p.Brand, p.Series, p.Feature + " " + kind.Plural} {
				want[text] = append(want[text], p.SKU)
			}
		}
		for text, skus := range want {
			var got []string
			for _, p := range c.Search(Query{Text: text}).Products {
				got = append(got, p.SKU)
			}
			slices.Sort(got)
			slices.Sort(skus)
			require.Equal(t, skus, got, text)
		}
	})
}

func TestAFullTitleRanksFirst(t *testing.T) {
	eachCatalog(t, func(t *testing.T, c *Catalog) {
		for _, p := range c.Products {
			found := c.Search(Query{Text: p.Title})
			require.True(t, found.Exact && found.Products[0] == p, p.Title)
		}
	})
}

func TestSearchForgivesHowPeopleType(t *testing.T) {
	c := load(t, Main)
	want := c.Search(Query{Text: "cordless kettle"})
	for _, text := range []string{"  CORDLESS   Kettles ", `"a kettle, cordless"`, "cordless-kettle!"} {
		assert.Equal(t, want, c.Search(Query{Text: text}), text)
	}
	similar := c.Search(Query{Text: "cordless kettle xyzzy"})
	assert.Equal(t, Results{Products: want.Products}, similar)
	for _, text := range []string{"", "the", "xyzzy", strings.Repeat("?", 200)} {
		assert.Empty(t, c.Search(Query{Text: text}).Products, text)
	}
}

func TestFiltersAreInclusiveAndSortsOrder(t *testing.T) {
	c := load(t, Main)
	all := c.Search(Query{Text: "kettle", Sort: PriceLow}).Products
	low, high := all[20].Price, all[90].Price
	want := slices.DeleteFunc(slices.Clone(all), func(p *Product) bool { return p.Price < low || p.Price > high || !p.Prime || p.Rating < 40 })
	require.NotEmpty(t, want)
	assert.Equal(t, want, c.Search(Query{Text: "kettle", Sort: PriceLow, Filter: Filter{true, low, high, 40}}).Products)
	assert.Contains(t, c.Search(Query{Text: "kettle", Filter: Filter{MinPrice: low, MaxPrice: low}}).Products, all[20])

	for sort, rank := range map[Sort]func(*Product) int{
		PriceLow: func(p *Product) int { return int(p.Price) }, PriceHigh: func(p *Product) int { return -int(p.Price) },
		TopRated: func(p *Product) int { return -int(p.Rating) }, MostReviews: func(p *Product) int { return -p.Reviews },
	} {
		found := c.Search(Query{Text: "kettle", Sort: sort}).Products
		assert.True(t, slices.IsSortedFunc(found, func(a, b *Product) int { return rank(a) - rank(b) }), sort)
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		_, err := New(Main, 1)
		require.NoError(b, err)
	}
}

func BenchmarkSearch(b *testing.B) {
	for _, size := range []int{1, 10} {
		c, err := New(Main, size)
		require.NoError(b, err)
		b.Run(fmt.Sprint("size=", size), func(b *testing.B) {
			for b.Loop() {
				c.Search(Query{Text: "cordless kettles", Sort: PriceLow})
			}
		})
	}
}
