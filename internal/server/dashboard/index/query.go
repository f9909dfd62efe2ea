package index

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// PageSize is how many episodes a page lists.
	PageSize = 50
	// maxSearch bounds the work of one search, in characters.
	maxSearch = 2000
)

// Query chooses episodes. One must match every field that is set.
type Query struct {
	// Words are words and phrases, folded. Each must be somewhere in what a list shows.
	Words                                                []string
	State, Kind, Code, Task, Device, Agent, Owner, Group string
	// Label is KEY=VALUE.
	Label string
	// Before starts the page below the episode of that name.
	Before string
}

// ParseQuery refuses what it does not know, as a mistyped filter would match everything.
func ParseQuery(values url.Values) (Query, error) {
	var q Query
	var text string
	fields := map[string]*string{
		"q": &text, "state": &q.State, "kind": &q.Kind, "code": &q.Code, "task": &q.Task, "device": &q.Device,
		"agent": &q.Agent, "owner": &q.Owner, "group": &q.Group, "label": &q.Label, "before": &q.Before,
	}
	for name := range values {
		if fields[name] == nil {
			return q, fmt.Errorf("there is no filter %.40q", name)
		}
		*fields[name] = values.Get(name)
	}
	if utf8.RuneCountInString(text) > maxSearch {
		return q, fmt.Errorf("a search has at most %d characters", maxSearch)
	}
	q.Words = wordsOf(text)
	return q, nil
}

// fold makes a text the same whatever its case, its spacing and the shape of its quotes.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '“', '”', '„':
			return '"'
		case '‘', '’':
			return '\''
		default:
			return unicode.ToLower(r)
		}
	}, strings.Join(strings.Fields(text), " "))
}

// wordsOf splits a search into words, and phrases in double quotes. Each is a piece of
// the text, so a pasted instruction finds itself whatever quotes it holds.
func wordsOf(text string) (words []string) {
	for i, part := range strings.Split(fold(text), `"`) {
		if isPhrase := i%2 == 1; isPhrase {
			words = append(words, strings.TrimSpace(part))
			continue
		}
		for word := range strings.FieldsSeq(part) {
			words = append(words, strings.Trim(word, "'…"))
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// covers applies every filter but State.
func (q *Query) covers(e *Episode) bool {
	if !allows(q.Kind, e.Kind) || !allows(q.Code, e.Code) || !allows(q.Task, e.TaskID) || !allows(q.Device, e.Device) ||
		!allows(q.Agent, e.Agent) || !allows(q.Owner, e.Owner) || !allows(q.Group, e.Group) ||
		(q.Label != "" && !slices.Contains(e.Labels, q.Label)) {
		return false
	}
	for _, word := range q.Words {
		if !strings.Contains(e.runText, word) && !strings.Contains(e.Name, word) && !strings.Contains(e.Group, word) && !strings.Contains(e.taskText, word) {
			return false
		}
	}
	return true
}

func allows(filter, value string) bool { return filter == "" || filter == value }

// Page is the answer to a query.
type Page struct {
	// Episodes are the newest first. More says that older ones match too.
	Episodes []Episode `json:"episodes"`
	More     bool      `json:"more"`
	Matched  int       `json:"matched"`
	Totals   Totals    `json:"totals"`

	// Unread counts the folders that are still to be read, and Reading is set until all are.
	Unread  int  `json:"unread"`
	Reading bool `json:"reading"`
	// Unreadable counts the folders that are left out, and Problem gives one reason.
	Unreadable int    `json:"unreadable"`
	Problem    string `json:"problem,omitempty"`
}

// Totals sum up what matches every filter but State, so that choosing a state
// does not make it look like the only one.
type Totals struct {
	// States counts episodes by state, and Kinds does so for each family and tier, without the assisted.
	States map[string]int            `json:"states"`
	Kinds  map[string]map[string]int `json:"kinds"`
	Codes  map[string]int            `json:"codes"`
	// Assisted counts the episodes with a reward and a prefix or a hint. The others with a reward are
	// the Rewarded, over which Reward and Score are sums.
	Assisted int     `json:"assisted"`
	Rewarded int     `json:"rewarded"`
	Reward   float64 `json:"reward"`
	Score    float64 `json:"score"`
	// Fingerprints counts the environments that they ran in.
	Fingerprints int `json:"fingerprints"`
}

// run searches episodes that are sorted by name.
func (q Query) run(episodes []*Episode) Page {
	page := Page{Episodes: []Episode{}}
	sum := Totals{States: map[string]int{}, Kinds: map[string]map[string]int{}, Codes: map[string]int{}}
	fingerprints := map[string]bool{}
	for _, e := range slices.Backward(episodes) {
		if !q.covers(e) {
			continue
		}
		sum.add(e)
		if e.Reward != nil {
			fingerprints[e.fingerprint] = true
		}
		if !allows(q.State, e.State) {
			continue
		}
		page.Matched++
		switch {
		case page.More || (q.Before != "" && e.Name >= q.Before):
		case len(page.Episodes) < PageSize:
			page.Episodes = append(page.Episodes, *e)
		default:
			page.More = true
		}
	}
	sum.Fingerprints = len(fingerprints)
	page.Totals = sum
	return page
}

func (t *Totals) add(e *Episode) {
	t.States[e.State]++
	if e.Code != "" {
		t.Codes[e.Code]++
	}
	if e.Assistance != "" {
		if e.Reward != nil {
			t.Assisted++
		}
		return
	}
	states := t.Kinds[e.Kind]
	if states == nil {
		states = map[string]int{}
		t.Kinds[e.Kind] = states
	}
	states[e.State]++
	if e.Reward != nil {
		t.Rewarded, t.Reward, t.Score = t.Rewarded+1, t.Reward+*e.Reward, t.Score+e.score
	}
}
