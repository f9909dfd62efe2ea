package answer

import (
	"slices"
	"strings"
)

// Part is a part of a title.
type Part uint8

// The parts, in the order in which a title has them: "Norvel Aero 200 Pro Cordless Kettle".
const (
	Brand Part = iota + 1
	Series
	number
	Edition
	Feature
	Noun
)

// Vocabulary says which part of a title each word of a catalog is. It does not say
// which titles exist, so the reader cannot tell an unlisted product from a listed one.
type Vocabulary map[string]Part

// Add files the words of a phrase under a part.
func (v Vocabulary) Add(part Part, phrase string) {
	for word := range strings.FieldsSeq(phrase) {
		v[strings.ToLower(word)] = part
	}
}

// title holds the words of each Part that a text gives.
type title [Noun + 1]string

// model is what tells products of one kind apart.
func (t title) model() [3]string { return [3]string{t[Series], t[number], t[Edition]} }

// shortens reports whether t is the other title, with any parts left out.
func (t title) shortens(other title) bool {
	for part, words := range t {
		if part == int(Noun) {
			words = strings.TrimSuffix(strings.TrimSuffix(words, "s"), "e")
			if !strings.Contains(other[part], words) {
				return false
			}
		} else if words != "" && words != other[part] {
			return false
		}
	}
	return true
}

func (v Vocabulary) titleOf(name string) title {
	t, _ := v.readTitle(scan(name), 0)
	return t
}

func (v Vocabulary) partAt(ts tokens, i int) Part {
	if text := ts.at(i); ts.isKind(i, numeral) && len(text) >= 3 && !strings.ContainsAny(text, ".,") {
		return number
	}
	return v[ts.at(i)]
}

// readTitle reads the parts of a title that follow each other from start.
func (v Vocabulary) readTitle(ts tokens, start int) (t title, end int) {
	var last Part
	for end = start; end < len(ts); {
		i := end
		if i > start && ts.at(i) == "-" && ts[i].glued || last == number && ts.at(i) == "(" && ts.at(i+2) == ")" && v.partAt(ts, i+1) == Edition {
			i++
		}
		part := v.partAt(ts, i)
		if part == 0 || part < last || part == last && part < Edition || part == number && last == Brand && !v.isModel(ts, i) {
			break
		}
		t[part], last, end = strings.TrimSpace(t[part]+" "+ts[i].text), part, i+1
	}
	if t[Brand] == "" && t[Series] != "" && ts.is(end, "by from") && v.partAt(ts, end+1) == Brand {
		t[Brand], end = ts[end+1].text, end+2
	}
	return t, end
}

// isModel tells "the Norvel 200 Pro" from "and the Norvel 200 g".
func (v Vocabulary) isModel(ts tokens, i int) bool {
	return v.partAt(ts, i+1) >= Edition || ts.is(i+1, "is has costs weighs at")
}

// withProducts makes one token of each title, whole or cut short.
func (q Question) withProducts(ts tokens) tokens {
	found := make(tokens, 0, len(ts))
	subjects := q.subjects()
	for i := 0; i < len(ts); {
		t, end := q.Words.readTitle(ts, i)
		// Series and editions are also everyday words, and a model is also a number.
		ofSubject := slices.ContainsFunc(subjects, t.shortens) && !ts.is(i-1, "$ usd") &&
			(t[Series] != "" || t[number] != "" && (t[Edition] != "" || t[Feature] != "") || ts.at(i-1) == "the" && (t[number] != "" || t[Edition] != "" && t[Edition] != "max"))
		if end > i && (t[Brand] != "" || t[Series] != "" && t[number] != "" || ofSubject) {
			found, i = append(found, token{text: productMark, kind: product, title: t}), end
		} else {
			found, i = append(found, ts[i]), i+1
		}
	}
	return found
}

func (q Question) subjects() []title {
	titles := make([]title, len(q.Subjects))
	for i, name := range q.Subjects {
		titles[i] = q.Words.titleOf(name)
	}
	return titles
}

// subjectNamed returns the one subject that a product could be, or "".
func (q Question) subjectNamed(t title) (name string) {
	for i, subject := range q.subjects() {
		if t.shortens(subject) {
			if name != "" {
				return ""
			}
			name = q.Subjects[i]
		}
	}
	return name
}
