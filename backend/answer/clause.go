package answer

import "slices"

// text is an agent's words, with products and figures found, cut into clauses.
type text struct {
	tokens  tokens
	clauses []*clause
	// mentions are its products and figures, in order.
	mentions []mention
	// given has the passages of the instruction that have been read.
	given map[string]tokens
}

// clause is a run of tokens that says one thing. It begins with the mark or word
// that parts it from the one before, and goes on after a bracket, which is a clause of its own.
type clause struct {
	tokens   tokens
	sentence int
	// outer is the clause that a bracket interrupts.
	outer *clause
}

// mention is a product or a figure in its place.
type mention struct {
	token
	clause *clause
	// before and after are the rest of its clause, and lead is the part of before since the last figure.
	before, after, lead string
	// index is its place in the whole text.
	index int
}

func (q Question) parse(words string) *text {
	t := &text{tokens: withFigures(q.withProducts(scan(words)), unitOf(q.Asked.Unit)), given: map[string]tokens{}}
	var places []int
	current, sentence := t.begin(0, nil), 0
	for i, tok := range t.tokens {
		switch {
		case t.tokens.is(i, "( ["):
			current = t.begin(sentence, current)
			continue
		case t.tokens.is(i, ") ]"):
			if current.outer != nil {
				current = current.outer
			}
			continue
		case tok.text == "\n" && t.continuesLabel(i):
			continue
		case t.tokens.is(i, ". ! ? \n"):
			current.tokens = append(current.tokens, tok)
			sentence++
			current = t.begin(sentence, nil)
			continue
		case t.parts(i, current):
			current = t.begin(sentence, current.outer)
		}
		if tok.kind == product || tok.kind == figure {
			t.mentions, places = append(t.mentions, mention{token: tok, clause: current, index: i}), append(places, len(current.tokens))
		}
		current.tokens = append(current.tokens, tok)
	}
	for i, place := range places {
		m := &t.mentions[i]
		from := place
		for from > 0 && m.clause.tokens[from-1].kind != figure {
			from--
		}
		m.before, m.lead, m.after = m.clause.tokens[:place].String(), m.clause.tokens[from:place].String(), m.clause.tokens[place+1:].String()
	}
	return t
}

func (t *text) begin(sentence int, outer *clause) *clause {
	t.clauses = append(t.clauses, &clause{sentence: sentence, outer: outer})
	return t.clauses[len(t.clauses)-1]
}

// continuesLabel finds the line breaks between "Price:" and a figure on a line of its own.
func (t *text) continuesLabel(i int) bool {
	before, after := i, i
	for t.tokens.at(before) == "\n" {
		before--
	}
	for t.tokens.at(after) == "\n" {
		after++
	}
	return t.tokens.at(before) == ":" && t.tokens.isKind(after, figure)
}

// parts reports whether a new clause begins at a token.
func (t *text) parts(i int, current *clause) bool {
	ts := t.tokens
	if !slices.ContainsFunc(current.tokens, func(tok token) bool { return tok.kind != mark && !among(tok.text, conjunctions) }) {
		return false
	}
	switch ts.at(i) {
	case "and":
		// "The gap between A and B" is one clause.
		return current.tokens.count(figure) > 0 || !current.tokens.isKind(len(current.tokens)-1, product)
	case ":":
		return ts.is(i+1, "it they i one") || ts.isKind(i+1, word) && isNegated(current.tokens.String()) ||
			ts.at(i+1) == "the" && ts.isKind(i+2, product)
	case "but":
		return !ts.is(i-1, "anything all")
	case "with":
		return current.tokens.count(figure) > 0
	case "-":
		return !ts[i].glued && !ts.isKind(i+1, figure)
	case "—":
		return !ts.isKind(i+1, figure) || negation.MatchString(current.tokens.String())
	case "as":
		return ts.is(i+1, "it the they there no none nothing all") || ts.isKind(i+1, product) && current.tokens.count(product) > 0
	case "i":
		// "The one I added" is one clause, and "as none was cheaper I added" is two.
		return current.tokens.count(figure) > 0 || negation.MatchString(current.tokens.String())
	default:
		return ts.is(i, ", ; "+conjunctions)
	}
}

const conjunctions = "and but so because since while whereas which although though however therefore thus hence if"

func (t *text) all(kind tokenKind) []mention {
	return slices.DeleteFunc(slices.Clone(t.mentions), func(m mention) bool { return m.kind != kind })
}

// ahead and behind return the few tokens beside a mention, whatever their clause.
func (t *text) ahead(m mention) string {
	return t.tokens[m.index+1 : min(len(t.tokens), m.index+7)].String()
}

func (t *text) behind(m mention) string { return t.tokens[max(0, m.index-6):m.index].String() }

func (t *text) sentence(n int) (ts tokens) {
	for _, c := range t.clauses {
		if c.sentence == n {
			ts = append(ts, c.tokens...)
		}
	}
	return ts
}
