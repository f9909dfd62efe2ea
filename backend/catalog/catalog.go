package catalog

import (
	"fmt"
	"slices"
	"sync"
)

// The catalogs. They share no category, kind, brand or series.
const (
	Main = "main"
	OOD  = "ood"
)

// Catalog is a set of products with its search index.
type Catalog struct {
	Name       string
	Categories []string
	Kinds      []*Kind
	Products   []*Product
	// Series and Editions are the words of titles that all kinds share.
	Series, Editions []string

	bySKU map[string]*Product
	// ranked holds the products' indices, the most reviewed first. A product's rank is its place there.
	ranked []int32
	// postings holds, for each word, the ascending ranks of its products.
	postings map[string][]int32
	// unlisted holds the SKUs that Search does not find.
	unlisted []string
}

// The standard catalogs are constants that are worked out on first use.
var (
	standardMain = sync.OnceValues(func() (*Catalog, error) { return New(Main, 1) })
	standardOOD  = sync.OnceValues(func() (*Catalog, error) { return New(OOD, 1) })
)

// Load returns a catalog at its standard size. The empty name is Main.
func Load(name string) (*Catalog, error) {
	switch name {
	case Main, "":
		return standardMain()
	case OOD:
		return standardOOD()
	default:
		return nil, unknownCatalog(name)
	}
}

func unknownCatalog(name string) error {
	return fmt.Errorf("there is no catalog %q; use %q or %q", name, Main, OOD)
}

// Product finds a SKU, or returns nil.
func (c *Catalog) Product(sku string) *Product { return c.bySKU[sku] }

// Without returns a view in which Search finds every product but these.
func (c *Catalog) Without(skus []string) *Catalog {
	if len(skus)+len(c.unlisted) == 0 {
		return c
	}
	view := *c
	view.unlisted = skus
	return &view
}

func (c *Catalog) at(rank int32) *Product { return c.Products[c.ranked[rank]] }

func (c *Catalog) isUnlisted(rank int32) bool {
	return len(c.unlisted) > 0 && slices.Contains(c.unlisted, c.at(rank).SKU)
}
