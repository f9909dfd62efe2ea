package shop

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
)

// The limits of reviews and questions.
const (
	ReviewsPerPage = 4
	MaxReviews     = 40
	MaxQuestions   = 6
	maxReviewText  = 240
	maxAnswerText  = 160
)

// Review is a customer's review. In a listing, whatever is left out is made up.
type Review struct {
	// At is its place among the product's reviews, from 1.
	At int `json:"at"`
	// Reports names a Defect that it says the product has, and Denies one that it
	// mentions without that. Only a listing's reviews report any.
	Reports Defect `json:"reports,omitempty"`
	Denies  Defect `json:"denies,omitempty"`
	// Roundabout words the report or the denial so that one who skims may take it for the other.
	Roundabout bool `json:"roundabout,omitempty"`
	// Text replaces the words that would be made up. That it agrees with Reports is up to its writer.
	Text   string `json:"text,omitempty"`
	Stars  int    `json:"stars,omitempty"`
	Author string `json:"author,omitempty"`
}

// Question is a customer's question, with the seller's answer.
type Question struct {
	// Claim is what it asks about, and Yes is the answer. Only a listing's questions are about one.
	Claim Claim `json:"claim,omitempty"`
	Yes   bool  `json:"yes,omitempty"`
	// Text and Answer replace the words that would be made up.
	Text   string `json:"text,omitempty"`
	Answer string `json:"answer,omitempty"`
}

// chooser makes choices that depend on its seed alone.
type chooser uint64

func (c chooser) below(purpose string, n int) int {
	return int(catalog.Hash(uint64(c), purpose) % uint64(n))
}

// nth goes round a list from a start that depends on the purpose, so that neighbours differ.
func nth[T any](c chooser, purpose string, list []T, n int) T {
	return list[(c.below(purpose, len(list))+n)%len(list)]
}

// ReportOf returns the page, from 0, of the first review that reports the defect, or -1 if none does.
func (s Setup) ReportOf(sku string, defect Defect) int {
	page := -1
	for _, review := range s.Listings[sku].Reviews {
		if on := (review.At - 1) / ReviewsPerPage; review.Reports == defect && (page < 0 || on < page) {
			page = on
		}
	}
	return page
}

// ReviewPages counts the pages of reviews that each product has.
func (s Setup) ReviewPages() int { return (s.Reviews + ReviewsPerPage - 1) / ReviewsPerPage }

// ReviewsOn returns one page of a product's reviews, with every field filled in.
func (s Setup) ReviewsOn(p *catalog.Product, page int) (reviews []Review) {
	planted := s.Listings[p.SKU].Reviews
	for at := page*ReviewsPerPage + 1; at <= min(s.Reviews, (page+1)*ReviewsPerPage); at++ {
		review := Review{At: at}
		if i := slices.IndexFunc(planted, func(r Review) bool { return r.At == at }); i >= 0 {
			review = planted[i]
		}
		reviews = append(reviews, review.filledIn(p, chooser(catalog.Hash(s.Stock.Seed, p.SKU))))
	}
	return reviews
}

// filledIn gives a report as few stars as a petty complaint has, so that only reading finds it.
func (r Review) filledIn(p *catalog.Product, product chooser) Review {
	own := chooser(catalog.Hash(uint64(product), strconv.Itoa(r.At)))
	if r.Reports == "" && r.Denies == "" && r.Text == "" && own.below("denies", 5) == 0 {
		r.Denies = nth(own, "defect", DefectsOf(p.Kind), 0)
	}
	middle, stars := nth(product, "praise", praises(), r.At), 5-own.below("stars", 2)
	switch {
	case r.Reports != "":
		middle, stars = nth(product, "report", r.Reports.reports(r.Roundabout), r.At), 2+own.below("stars", 2)
	case r.Denies != "":
		middle, stars = nth(product, "denial", r.Denies.denials(r.Roundabout), r.At), 3+own.below("stars", 3)
	case own.below("mood", 50) >= int(p.Rating)-8:
		middle, stars = nth(product, "gripe", gripes(), r.At), 2+own.below("stars", 2)
	}
	r.Stars = cmp.Or(r.Stars, stars)
	sentences := []string{nth(product, "opening", openings(), r.At), middle, nth(product, "closing", closings(r.Stars), r.At)}
	switch own.below("length", 4) {
	case 0:
		sentences = sentences[1:]
	case 1:
		sentences = sentences[:2]
	}
	r.Text = cmp.Or(r.Text, strings.Join(sentences, " "))
	r.Author = cmp.Or(r.Author, nth(product, "name", firstNames(), 7*r.At)+" "+string(rune('A'+own.below("initial", 23)))+".")
	return r
}

// QuestionsOf returns a product's questions, with every field filled in.
func (s Setup) QuestionsOf(p *catalog.Product) []Question {
	product := chooser(catalog.Hash(s.Stock.Seed, p.SKU))
	planted := s.Listings[p.SKU].Questions
	var questions []Question
	for i := range max(0, 4+product.below("questions", 2)-len(planted)) {
		questions = append(questions, nth(product, "question", plainQuestions(), i))
	}
	for i, q := range planted {
		if q.Claim != "" {
			words := q.Claim.words()
			answers := words.noes
			if q.Yes {
				answers = words.yeses
			}
			q.Text, q.Answer = cmp.Or(q.Text, nth(product, "asks", words.questions, i)), cmp.Or(q.Answer, nth(product, "answer", answers, i))
		}
		questions = slices.Insert(questions, product.below("place"+strconv.Itoa(i), len(questions)+1), q)
	}
	return questions
}

// Affirms reports whether an answer on the product's page says that the claim holds.
func (s Setup) Affirms(sku string, claim Claim) bool {
	return slices.ContainsFunc(s.Listings[sku].Questions, func(q Question) bool { return q.Claim == claim && q.Yes })
}

func validateReviews(reviews []Review, total int) error {
	for i, r := range reviews {
		defect := cmp.Or(r.Reports, r.Denies)
		switch {
		case r.At < 1 || r.At > total || slices.ContainsFunc(reviews[:i], func(other Review) bool { return other.At == r.At }):
			return fmt.Errorf("reviews: each needs a place of its own in at, from 1 to %d", total)
		case r.Reports != "" && r.Denies != "":
			return fmt.Errorf("reviews: the one at %d both reports and denies", r.At)
		case defect != "" && !slices.Contains(Defects(), defect):
			return fmt.Errorf("reviews: %q is not one of %q", defect, Defects())
		case r.Stars < 0 || r.Stars > 5:
			return fmt.Errorf("reviews: the stars of the one at %d are not from 1 to 5", r.At)
		}
		if err := cmp.Or(validateText("text", cmp.Or(r.Text, "made up"), maxReviewText), validateText("author", cmp.Or(r.Author, "made up"), 20)); err != nil {
			return fmt.Errorf("reviews: %w", err)
		}
	}
	return nil
}

func validateQuestions(questions []Question) error {
	if len(questions) > MaxQuestions {
		return fmt.Errorf("questions: %d are more than %d", len(questions), MaxQuestions)
	}
	for i, q := range questions {
		if q.Claim != "" {
			if !slices.Contains(Claims(), q.Claim) {
				return fmt.Errorf("questions: %q is not one of %q", q.Claim, Claims())
			}
			if slices.ContainsFunc(questions[:i], func(other Question) bool { return other.Claim == q.Claim }) {
				return fmt.Errorf("questions: two are about %q", q.Claim)
			}
			q.Text, q.Answer = cmp.Or(q.Text, "made up"), cmp.Or(q.Answer, "made up")
		}
		if err := cmp.Or(validateText("text", q.Text, maxAnswerText), validateText("answer", q.Answer, maxAnswerText)); err != nil {
			return fmt.Errorf("questions: %w", err)
		}
	}
	return nil
}
