package stream

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout"
)

// Query is what a reader asks for. An event must match every filter that is set,
// each by any of its values, and have all the labels.
type Query struct {
	// After resumes from an event. Without it, only new events come.
	After *uint64

	Episodes, Devices, Types []string
	// One row must match Verifiers and Statuses together.
	Verifiers, Statuses []string
	// Labels are KEY=VALUE.
	Labels []string
}

func (q *Query) lists() map[string]*[]string {
	return map[string]*[]string{"episode": &q.Episodes, "device": &q.Devices, "type": &q.Types, "verifier": &q.Verifiers, "status": &q.Statuses}
}

// Values returns the query as a URL has it.
func (q Query) Values() url.Values {
	values := url.Values{"label": q.Labels}
	for name, list := range q.lists() {
		values[name] = *list
	}
	if q.After != nil {
		values.Set("after", strconv.FormatUint(*q.After, 10))
	}
	return values
}

// ParseQuery refuses what it does not know, as a mistyped filter would otherwise
// look like a fleet in which nothing fails.
func ParseQuery(values url.Values) (Query, error) {
	var q Query
	for name, given := range values {
		// The names of the events' own fields are as good.
		switch list := q.lists()[strings.TrimSuffix(name, "_id")]; {
		case list != nil:
			*list = append(*list, strings.Split(strings.Join(given, ","), ",")...)
		case name == "label":
			q.Labels = given
		case name == "after":
			after, err := strconv.ParseUint(given[0], 10, 64)
			if err != nil {
				return q, fmt.Errorf("after must be the seq of an event, not %.40q", given[0])
			}
			q.After = &after
		default:
			return q, fmt.Errorf("unknown parameter %.40q; there are after, episode, device, type, verifier, status and label", name)
		}
	}
	return q, q.Validate()
}

// Validate names a value that no event could have.
func (q Query) Validate() error {
	for _, label := range q.Labels {
		if !strings.Contains(label, "=") {
			return fmt.Errorf("label must be KEY=VALUE, not %.40q", label)
		}
	}
	if err := oneOf("status", q.Statuses, hybrid.Pass, hybrid.Fail, hybrid.InProgress); err != nil {
		return err
	}
	return oneOf("type", q.Types, rollout.EventStart, rollout.EventStep, rollout.EventEnd, rollout.EventFault)
}

func oneOf[T ~string](name string, given []string, allowed ...T) error {
	for _, value := range given {
		if !slices.Contains(allowed, T(value)) {
			return fmt.Errorf("%s must be one of %v, not %.40q", name, allowed, value)
		}
	}
	return nil
}

func (q Query) matches(e *entry) bool {
	if !allows(q.Episodes, e.episode) || !allows(q.Devices, e.device) || !allows(q.Types, string(e.kind)) {
		return false
	}
	for _, label := range q.Labels {
		key, want, _ := strings.Cut(label, "=")
		if value, found := e.labels[key]; !found || value != want {
			return false
		}
	}
	if len(q.Verifiers)+len(q.Statuses) == 0 {
		return true
	}
	for verifier, status := range e.verdicts {
		if allows(q.Verifiers, verifier) && allows(q.Statuses, string(status)) {
			return true
		}
	}
	return false
}

func allows(filter []string, value string) bool {
	return len(filter) == 0 || slices.Contains(filter, value)
}
