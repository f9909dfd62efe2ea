package screens

import (
	"fmt"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// addPack adds what a price buys, if that is more than one piece.
func (p *painter) addPack(s *stack, product *catalog.Product) {
	if pieces := p.Setup.Pack(product.SKU); pieces > 1 {
		s.row(2, p.prose(IDPack, fmt.Sprintf("Pack of %d (%s each)", pieces, p.Setup.UnitPrice(product)), small, p.ink, s.width))
	}
}

// withProductExtras adds what a setup says of a product to its page, in any layout. No panel hides it.
func (p *painter) withProductExtras(b body) body {
	product := p.product(p.State.Page.Pick.SKU)
	if successor, isDiscontinued := p.Setup.Stock.Discontinued[product.SKU]; isDiscontinued {
		bands := newStack(0, 0, wire.Width, 2)
		bands.bands(p.discontinued(successor), b.above)
		b.above = p.panel(bands)
	}
	if fits := p.Setup.Fits(p.Catalog, product); len(fits) > 0 {
		s := inCard()
		s.row(4, p.heading("", "Works only with", regular+1))
		for _, sku := range fits {
			s.row(4, p.prose(IDFits, p.product(sku).Title, regular, p.ink, s.width))
		}
		s.y += gap
		b.list.row(gap, p.cardOf(s))
	}
	if p.Setup.Today != 0 && p.Setup.Stock.InStock(product.SKU) {
		b.list.row(gap, p.arrivals(product))
	}
	if p.Setup.Reviews > 0 {
		s := inCard()
		s.y = 2
		s.row(0, p.onwardRow(IDReviews, "Read "+count(p.Setup.Reviews, "written review"), shop.Op{Verb: shop.OpenReviews}))
		s.row(0, group(p.line, wire.Box{3: 1}))
		s.row(2, p.onwardRow(IDQuestions, "Questions and answers", shop.Op{Verb: shop.OpenQuestions}))
		b.list.row(gap, p.cardOf(s))
	}
	return b
}

func (p *painter) discontinued(successor string) wire.Node {
	s := inPanel()
	if successor == "" {
		s.row(gap, p.boldProse(IDDiscontinued, "Discontinued. No model replaces it.", regular, p.warn, s.width))
	} else {
		s.row(0, p.boldProse(IDDiscontinued, "Discontinued. It is replaced by:", regular, p.warn, s.width))
		link := p.onwardRow(IDSuccessor, p.product(successor).Title, shop.Op{Verb: shop.Open, Arg: successor})
		link.Ink, link.Lines = p.accent, 2
		s.row(2, link)
	}
	return group(p.tint, wire.Box{0, 0, wire.Width, s.y}, s.nodes...)
}

func (p *painter) arrivals(product *catalog.Product) wire.Node {
	s := inCard()
	s.row(0, p.heading("", "If you order today", regular+1))
	lines := []shop.Line{{SKU: product.SKU}}
	p.addToday(s, lines)
	for _, way := range shop.Shippings() {
		day := p.Setup.Arrival(lines, way)
		s.row(2, p.text(IDArrival, capitalized(string(way))+": arrives "+day.Short(), regular, p.ink))
	}
	s.y += gap
	return p.cardOf(s)
}

// aboutProduct starts a list with a heading and the product's title.
func (p *painter) aboutProduct(heading string) (*stack, *catalog.Product) {
	list, product := p.titled(heading), p.product(p.State.Page.Pick.SKU)
	addCaption(list, 4, p.prose(IDProductTitle, product.Title, regular, p.ink, list.width-gap))
	return list, product
}

func (p *painter) reviewsPage() body {
	list, product := p.aboutProduct("Customer reviews")
	addCaption(list, gap, p.pageCount("written review"))
	for _, review := range p.Setup.ReviewsOn(product, p.State.Shown.Number) {
		s := inCard()
		stars := p.text(IDReviewStars, fmt.Sprintf("★ %d out of 5", review.Stars), regular-1, p.star)
		s.row(4, bold(p.text("", review.Author, regular, p.ink)), p.fitted(1, bold(stars)))
		s.row(inset, p.prose(IDReview, review.Text, regular, p.ink, s.width))
		list.row(6, p.cardOf(s))
	}
	p.addPageTurns(list, "Previous reviews", "More reviews")
	return body{list: list}
}

func (p *painter) questionsPage() body {
	list, product := p.aboutProduct("Questions and answers")
	list.y += 4
	for _, question := range p.Setup.QuestionsOf(product) {
		s := inCard()
		s.row(4, p.boldProse(IDQuestion, question.Text, regular, p.ink, s.width))
		s.row(inset, p.prose(IDAnswer, "Seller: "+question.Answer, regular, p.ink, s.width))
		list.row(6, p.cardOf(s))
	}
	return body{list: list}
}
