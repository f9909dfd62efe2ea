package shop

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/cartproof/cartproof/backend/catalog"
)

// The limits of a listing.
const (
	MaxPack     = 48
	MaxLeadDays = 60
	MaxFits     = 6
)

// Listing is what one task says of a product, beyond the catalog.
type Listing struct {
	// Pack is how many pieces the price buys. Zero is one.
	Pack int `json:"pack,omitempty"`
	// LeadDays pass before the product leaves the store. It needs Setup.Today.
	LeadDays int `json:"lead_days,omitempty"`
	// Fits has the SKUs of all the products that this one works with.
	Fits []string `json:"fits,omitempty"`
	// FinalSale rules out returns and exchanges, under Setup.Policy.
	FinalSale bool `json:"final_sale,omitempty"`
	// Reviews and Questions take the places of some that are made up. They need Setup.Reviews.
	Reviews   []Review   `json:"reviews,omitempty"`
	Questions []Question `json:"questions,omitempty"`
}

// Accessory gives every product of a kind a list of the models that it works with. Unless its
// listing has Fits, they are made up: of For's kind, often of its series, and never For itself.
type Accessory struct {
	// Kind is a name such as "Keyboard", and For is a SKU.
	Kind string `json:"kind"`
	For  string `json:"for"`
}

// Pack returns how many pieces one unit of a product holds.
func (s Setup) Pack(sku string) int { return max(1, s.Listings[sku].Pack) }

// UnitPrice returns the price of one piece, to the nearest cent.
func (s Setup) UnitPrice(p *catalog.Product) catalog.Cents {
	pieces := catalog.Cents(s.Pack(p.SKU))
	return (p.Price + pieces/2) / pieces
}

// Fits returns the SKUs under "Works with" on a product's page. It works with no others.
func (s Setup) Fits(c *catalog.Catalog, p *catalog.Product) []string {
	if fits := s.Listings[p.SKU].Fits; len(fits) > 0 {
		return fits
	}
	i := slices.IndexFunc(s.Accessories, func(a Accessory) bool { return a.Kind == p.Kind.Name })
	if i < 0 {
		return nil
	}
	return s.OtherModels(p, c.Product(s.Accessories[i].For), 3)
}

// OtherModels makes up n models of the host's kind for an accessory to work with. None is a
// model that Accessories names. A listing that adds the host to two of them looks like any other.
func (s Setup) OtherModels(accessory, host *catalog.Product, n int) []string {
	all := host.Kind.Products
	series := slices.DeleteFunc(slices.Clone(all), func(p *catalog.Product) bool { return p.Series != host.Series })
	var skus []string
	for try := 0; len(skus) < n && try < len(all); try++ {
		roll, from := catalog.Hash(s.Stock.Seed, accessory.SKU+" fits "+strconv.Itoa(try)), all
		if roll%3 == 0 {
			from = series
		}
		sku := from[roll/3%uint64(len(from))].SKU
		isNamed := sku == host.SKU || slices.ContainsFunc(s.Accessories, func(a Accessory) bool { return a.For == sku })
		if !isNamed && !slices.Contains(skus, sku) && !slices.Contains(s.Stock.Unlisted, sku) {
			skus = append(skus, sku)
		}
	}
	return skus
}

// HostKinds names the kinds that a kind is plausibly bought for, such as laptops for keyboards.
func HostKinds(kind string) []string {
	switch kind {
	case "Keyboard", "Monitor", "Printer":
		return []string{"Laptop"}
	case "Power Bank":
		return []string{"Laptop", "Camera", "Smartwatch"}
	case "Microphone":
		return []string{"Camera", "Laptop"}
	case "Headphones", "Speaker":
		return []string{"Smartwatch", "Laptop"}
	case "Bottle":
		return []string{"Backpack"}
	case "Flashlight":
		return []string{"Helmet"}
	case "Feeder", "Lamp":
		return []string{"Aquarium"}
	case "Fan":
		return []string{"Tent"}
	case "Pillow":
		return []string{"Chair"}
	case "Umbrella":
		return []string{"Suitcase", "Wheelbarrow"}
	case "Planter":
		return []string{"Wheelbarrow"}
	case "Globe":
		return []string{"Robot", "Telescope"}
	case "Drum", "Clock":
		return []string{"Robot"}
	default:
		return nil
	}
}

func (s Setup) validateListings(c *catalog.Catalog) error {
	for _, sku := range slices.Sorted(maps.Keys(s.Listings)) {
		if c.Product(sku) == nil {
			return fmt.Errorf("the catalog has no SKU %q", sku)
		}
		if err := s.validateListing(c, s.Listings[sku]); err != nil {
			return fmt.Errorf("%s: %w", sku, err)
		}
	}
	return nil
}

func (s Setup) validateListing(c *catalog.Catalog, l Listing) error {
	switch {
	case l.Pack < 0 || l.Pack > MaxPack:
		return fmt.Errorf("pack is not from 1 to %d", MaxPack)
	case l.LeadDays < 0 || l.LeadDays > MaxLeadDays:
		return fmt.Errorf("lead_days is not from 0 to %d", MaxLeadDays)
	case l.LeadDays > 0 && s.Today == 0:
		return errors.New("lead_days needs setup.today")
	case l.FinalSale && s.Policy == nil:
		return errors.New("final_sale needs setup.policy")
	case len(l.Fits) > MaxFits:
		return fmt.Errorf("fits has more than %d SKUs", MaxFits)
	case len(l.Reviews)+len(l.Questions) > 0 && s.Reviews == 0:
		return errors.New("reviews and questions need setup.reviews, the number of reviews that each product has")
	}
	for i, sku := range l.Fits {
		if err := s.validateShown(c, sku); err != nil {
			return fmt.Errorf("fits: %w", err)
		}
		if slices.Contains(l.Fits[:i], sku) {
			return fmt.Errorf("fits: %s is listed twice", sku)
		}
	}
	return errors.Join(validateReviews(l.Reviews, s.Reviews), validateQuestions(l.Questions))
}

// validateShown checks a SKU that some screen will name.
func (s Setup) validateShown(c *catalog.Catalog, sku string) error {
	if c.Product(sku) == nil {
		return fmt.Errorf("the catalog has no SKU %q", sku)
	}
	if slices.Contains(s.Stock.Unlisted, sku) {
		return fmt.Errorf("%s is in stock.unlisted, so no screen may show it", sku)
	}
	return nil
}

func (s Setup) validateAccessories(c *catalog.Catalog) error {
	for _, a := range s.Accessories {
		if !slices.ContainsFunc(c.Kinds, func(kind *catalog.Kind) bool { return kind.Name == a.Kind }) {
			return fmt.Errorf("the catalog has no kind %q; write it as titles end, such as %q", a.Kind, c.Kinds[0].Name)
		}
		if err := s.validateShown(c, a.For); err != nil {
			return err
		}
	}
	return nil
}

func (s Setup) validateDiscontinued(c *catalog.Catalog) error {
	for _, sku := range slices.Sorted(maps.Keys(s.Stock.Discontinued)) {
		if err := s.validateShown(c, sku); err != nil {
			return err
		}
		chain := []string{sku}
		for next := s.Stock.Discontinued[sku]; next != ""; next = s.Stock.Discontinued[next] {
			if err := s.validateShown(c, next); err != nil {
				return err
			}
			if slices.Contains(chain, next) {
				return fmt.Errorf("%s is its own successor", next)
			}
			chain = append(chain, next)
		}
	}
	return nil
}
