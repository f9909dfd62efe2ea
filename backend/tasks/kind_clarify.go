package tasks

import (
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// Clarify is a request that leaves out what only the shopper knows. Its goal holds all that
// the shopper wants, and names the fields that the instruction keeps back.
const Clarify Kind = "VU-CLARIFY"

// What a goal can hide, beside an option by its name in lower case.
const (
	hidesModel    = "model"
	hidesQuantity = "quantity"
	hidesBudget   = "max_price"
	hidesAddress  = "address"
	hidesDate     = "arrive_by"
	hidesShipping = "shipping"
)

func clarify() kindDef {
	return kindDef{
		levelTurns: [MaxLevel]int{24, 36, 70, 100, 140}, emptyCart: true,
		shape: shape{1, maxItems, "quantity",
			"product variant query best max_price hidden known_by order shipping address arrive_by hidden_terms confirm second_thoughts"},
		drawRest: (*draft).drawClarify,
		spoil:    (*draft).spoilClarify,
		request:  writer.clarifyRequest,
		plan:     (*planner).achieve,
		check:    checkClarify,
		tidy:     tidyClarify,
		resolve:  (*solver).resolveClarify,
	}
}

func (it Item) hides(fact string) bool { return slices.Contains(it.Hidden, fact) }

func (g Goal) hides(term string) bool { return slices.Contains(g.HiddenTerms, term) }

func (g Goal) countHidden() int {
	n := len(g.HiddenTerms)
	for _, it := range g.Items {
		n += len(it.Hidden)
	}
	return n
}

// isOblique is true of a goal that hides so much that its shopper is not one to spell things out: the request
// does not point at what a screen shows to be open, and answers may have to be worked out.
func (g Goal) isOblique() bool { return g.countHidden() > 2 }

// told returns the goal without any field that is hidden, wholly or in part.
func (g Goal) told() Goal {
	if g.countHidden() == 0 {
		return g
	}
	g.Items = slices.Clone(g.Items)
	for i := range g.Items {
		it := &g.Items[i]
		for _, fact := range it.Hidden {
			switch fact {
			case hidesModel:
				it.Product = ""
			case hidesQuantity:
				it.Quantity = 0
			case hidesBudget:
				it.MaxPrice = 0
			default:
				it.Variant = ""
			}
		}
	}
	for _, term := range g.HiddenTerms {
		switch term {
		case hidesAddress:
			g.Address = ""
		case hidesDate:
			g.ArriveBy = 0
		default:
			g.Shipping = ""
		}
	}
	return g
}

func tidyClarify(c *catalog.Catalog, g *Goal) {
	lower := func(names []string) {
		for i := range names {
			names[i] = strings.ReplaceAll(strings.ToLower(squeeze(names[i])), "colour", "color")
		}
	}
	lower(g.HiddenTerms)
	for i := range g.Items {
		it := &g.Items[i]
		if lower(it.Hidden); !it.hides(hidesQuantity) {
			it.Quantity = max(it.Quantity, 1)
		}
		it.KnownBy = strings.ToLower(squeeze(it.KnownBy))
	}
	for i := range g.SecondThoughts {
		g.SecondThoughts[i].tidy(c, g.Items)
	}
}

func checkClarify(g Goal) error {
	for i, it := range g.Items {
		switch {
		case (it.Product == "") == (it.Query == ""):
			return reject(itemField(i, "product"), "give either it or query")
		case it.Query == "" && (it.Best != "" || it.MaxPrice != 0):
			return reject(itemField(i, "product"), "a named product takes neither best nor max_price")
		case it.Query != "" && (it.Best == "" || it.Variant != ""):
			return reject(itemField(i, "query"), "it needs best, and takes no variant")
		case it.KnownBy != "" && !it.hides(hidesModel):
			return reject(itemField(i, "known_by"), "it describes a hidden model; list %q in hidden", hidesModel)
		}
	}
	terms := map[string]bool{hidesAddress: g.Address != "", hidesDate: g.ArriveBy != 0, hidesShipping: g.Shipping != ""}
	for i, term := range g.HiddenTerms {
		if !terms[term] || slices.Contains(g.HiddenTerms[:i], term) {
			return reject("hidden_terms", "%q must be address, arrive_by or shipping, be set in the goal, and be listed once", term)
		}
	}
	switch {
	case g.countHidden() == 0:
		return reject(itemField(0, "hidden"), "nothing is hidden; list a fact here or in hidden_terms")
	case !g.Order && (terms[hidesAddress] || terms[hidesDate] || terms[hidesShipping] || g.Confirm):
		return reject("order", "shipping, address, arrive_by and confirm need it")
	case terms[hidesDate] != g.hides(hidesDate):
		return reject("hidden_terms", "list arrive_by here, as the instruction does not give it")
	case terms[hidesDate] && terms[hidesShipping]:
		return reject("shipping", "arrive_by decides it; leave it out")
	case len(g.SecondThoughts) > 0 && !g.Confirm:
		return reject("second_thoughts", "they are told at a confirmation; set confirm")
	default:
		return nil
	}
}

// resolveClarify finds the products itself, as what must have been asked depends on which of them is not to be had.
func (s *solver) resolveClarify() error {
	var kinds []*catalog.Kind
	// identity has, for each item, the ways to learn which product it is.
	identity := make([][]Proof, len(s.Goal.Items))
	for i, it := range s.Goal.Items {
		find, blocks := s.findNamed, len(s.Solution.Proofs)
		if it.Query != "" {
			find = s.findDescribed
		}
		if err := find(i, it); err != nil {
			return err
		}
		like := likeItem(s.catalog, it)
		if slices.Contains(kinds, like.Kind) {
			return reject(itemField(i, "product"), "a question could not tell it from the other %s; give each item its own kind of product", like.Kind.Plural)
		}
		needs, err := s.needsOf(i, it, like)
		if err != nil {
			return err
		}
		kinds, identity[i] = append(kinds, like.Kind), []Proof{nil}
		for _, need := range needs {
			if s.Solution.Needs = append(s.Solution.Needs, need.Need); need.identifies {
				identity[i] = combined(identity[i], need.Proofs)
			}
		}
		s.Solution.Proofs = append(s.Solution.Proofs[:blocks], combined(identity[i], s.Solution.Proofs[blocks:])...)
	}
	if err := s.resolveHiddenTerms(identity); err != nil {
		return err
	}
	if s.Solution.Impossible != "" {
		s.Solution.Needs = nil // Each proof holds the questions that it rests on.
	}
	return nil
}

// combined returns the proofs that are made of one from each list.
func combined(firsts, seconds []Proof) (proofs []Proof) {
	for _, a := range firsts {
		for _, b := range seconds {
			proofs = append(proofs, slices.Concat(a, b))
		}
	}
	return proofs
}

// likeItem returns the item's product or, if it has none, one of its series or its kind.
func likeItem(c *catalog.Catalog, it Item) *catalog.Product {
	if p := titled(c, it.Product); p != nil {
		return p
	}
	return nearest(c, it.Product+it.Query)
}

// withoutModel is the title that all the models of a series share.
func withoutModel(p *catalog.Product) string {
	return strings.Join([]string{p.Brand, p.Series, p.Feature, p.Kind.Name}, " ")
}

func modelsOf(c *catalog.Catalog, p *catalog.Product) []*catalog.Product {
	return c.Search(catalog.Query{Text: withoutModel(p)}).Products
}

func nounOf(p *catalog.Product) string { return strings.ToLower(p.Kind.Name) }

func optionIndex(p *catalog.Product, name string) int {
	return slices.IndexFunc(p.Options, func(o catalog.Option) bool { return strings.EqualFold(o.Name, name) })
}

func specIndex(p *catalog.Product, name string) int {
	return slices.IndexFunc(p.Specs, func(spec catalog.Spec) bool { return strings.EqualFold(spec.Name, name) })
}

// itemNeed is a need, which identifies if the product cannot be known without it.
type itemNeed struct {
	Need
	identifies bool
}

func (s *solver) needsOf(i int, it Item, p *catalog.Product) (needs []itemNeed, err error) {
	ask := func(name string, fact shop.Fact, look Sight, identifies bool) {
		fact.Product = nounOf(p)
		look.Of, look.Arg = sightTold, fact.Key()
		needs = append(needs, itemNeed{Need{Name: name + "_" + strings.ReplaceAll(fact.Product, " ", "_"), Proofs: []Proof{{look}}}, identifies})
	}
	search := &Item{Query: p.Title}
	if it.hides(hidesModel) && it.Query == "" {
		if len(modelsOf(s.catalog, p)) < 2 || !HasWords(it.Product, withoutModel(p)) {
			return nil, reject(itemField(i, "hidden"), "the store has no two models of %q to choose from", it.Product)
		}
		search.Query = withoutModel(p)
		ask(hidesModel, shop.Fact{Topic: shop.AboutModel}, Sight{Survey: search}, true)
	}
	if it.KnownBy != "" {
		proofs, err := s.specProofs(i, it, p, search)
		if err != nil {
			return nil, err
		}
		needs = append(needs, itemNeed{Need{Name: "specs_" + strings.ReplaceAll(nounOf(p), " ", "_"), Proofs: proofs}, true})
	}
	for n, fact := range it.Hidden {
		switch option := optionIndex(p, fact); {
		case slices.Contains(it.Hidden[:n], fact):
			return nil, reject(itemField(i, "hidden"), "%q is listed twice", fact)
		case fact == hidesModel && it.Query == "":
		case fact == hidesQuantity:
			ask(fact, shop.Fact{Topic: shop.AboutQuantity}, Sight{}, false)
		case fact == hidesBudget && it.MaxPrice > 0:
			ask("budget", shop.Fact{Topic: shop.AboutBudget}, Sight{}, true)
		case option >= 0 && len(catalog.VariantValues(it.Variant)) == len(p.Options):
			var look Sight
			if s.Goal.isOblique() && p.Title == it.Product {
				look = Sight{Survey: search, SKUs: skus(p), Part: shop.OptionPart(option)}
			}
			// A value that the product lacks is an obstacle that only asking finds.
			ask(fact, shop.Fact{Topic: shop.AboutOption, Option: fact}, look, !slices.Contains(p.Options[option].Values, catalog.VariantValues(it.Variant)[option]))
		default:
			return nil, reject(itemField(i, "hidden"), "%q is not model, quantity, max_price or the name of an option, or the item does not set it; %s", fact, optionsOf(p))
		}
	}
	return needs, nil
}

// specProofs returns the ways to find the one model that has a figure: to see it there, or to see all the others.
func (s *solver) specProofs(i int, it Item, p *catalog.Product, search *Item) ([]Proof, error) {
	spec := specIndex(p, it.KnownBy)
	if spec < 0 || p.Title != it.Product {
		return nil, reject(itemField(i, "known_by"), "%q is not the name of a spec of a product that the store lists, as %q is", it.KnownBy, p.Specs[0].Name)
	}
	var others Proof
	for _, model := range modelsOf(s.catalog, p) {
		if model == p {
			continue
		}
		if model.Kind != p.Kind || model.Specs[spec].Value == p.Specs[spec].Value {
			return nil, reject(itemField(i, "known_by"), "its %s does not tell it from %q; name another spec", it.KnownBy, model.Title)
		}
		others = append(others, Sight{Of: sightModelSpecs, SKUs: skus(model), Survey: search})
	}
	return []Proof{{{Of: sightModelSpecs, SKUs: skus(p), Survey: search}}, others}, nil
}

func (s *solver) resolveHiddenTerms(identity [][]Proof) error {
	g := &s.Goal
	topics := map[string]shop.Topic{hidesAddress: shop.AboutAddress, hidesDate: shop.AboutDate, hidesShipping: shop.AboutShipping}
	for _, term := range g.HiddenTerms {
		s.need(term, Proof{{Of: sightTold, Arg: string(topics[term])}})
	}
	if _, saved := s.Setup.Address(g.Address); g.Address != "" && (!saved || len(s.Setup.Addresses) < 2) {
		return reject("address", "%q must be the label of one of two or more setup.addresses", g.Address)
	}
	if word := g.addressHint(); word != "" && !slices.ContainsFunc(s.Setup.Addresses, func(a shop.Address) bool {
		return a.Label != g.Address && strings.HasPrefix(a.Label, word+" ")
	}) {
		return reject("address", "the instruction calls it %q, and no other label begins so; add one that does, or use a label of one word", word)
	}
	switch {
	case g.ArriveBy == 0:
		return nil
	case s.Setup.Today == 0 || g.ArriveBy <= s.Setup.Today:
		return reject("arrive_by", "it must be later than setup.today")
	}
	lines := s.lines()
	for i, line := range lines {
		if line.SKU != "" && s.Setup.Arrival(lines[i:i+1], shop.Overnight) > g.ArriveBy {
			late := Proof{{Of: sightTold, Arg: string(shop.AboutDate)}, {Of: sightTooLate, SKUs: []string{line.SKU}}}
			s.block(s.catalog.Product(line.SKU).Title+" cannot arrive by "+g.ArriveBy.String(), combined(identity[i], []Proof{late})...)
		}
	}
	// The slower a way is, the less it costs.
	if i := slices.IndexFunc(shop.Shippings(), func(way shop.Shipping) bool { return s.Setup.Arrival(lines, way) <= g.ArriveBy }); i >= 0 {
		g.Shipping = shop.Shippings()[i]
	}
	return nil
}

// addressHint is what an oblique request calls a hidden address: the first of its label's several words, or else "".
func (g Goal) addressHint() string {
	if word, _, several := strings.Cut(g.Address, " "); several && g.isOblique() && g.hides(hidesAddress) {
		return word
	}
	return ""
}
