package tasks_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/tasks"
)

// The Ulmora Juno 910, CP-416002, is one of the matches, and the one in threeKettles.
const (
	researchKettles = `"family": "VU-RESEARCH", "items": [{"query": "Ulmora cordless kettle"}], `
	dealOnKettles   = `"family": "VU-BEST-DEAL", "items": [{"query": "Ulmora cordless kettle"}], `
	byApril4        = dealOnKettles + `"pieces": 4, "arrive_by": "2027-04-04"`
)

func juno(listing string) string {
	return fmt.Sprintf(`, "reviews": 8, "listings": {"CP-416002": {%s}}`, listing)
}

func TestOwnResearchTakesConditionsAsPeopleTypeThem(t *testing.T) {
	task, err := defineWithKettles(t, researchKettles+`"claim": "Auto_Off", "no_defect": " leak", "specs": [{"name": "Power", "min": 900}],
		"works_with": {"product": "cp-727018"}`,
		juno(`"fits": ["CP-727018"], "questions": [{"claim": "auto_off", "yes": true}], "reviews": [{"at": 6, "denies": "leak"}, {"at": 2, "reports": "rust"}]`))
	require.NoError(t, err)
	assert.Equal(t, "CP-416002", task.Spec.Solution.Targets[0].SKU)
	assert.Empty(t, tasks.Unsaid(task))
}

func TestOwnDealCountsSparePacksLeadTimesAndExpiry(t *testing.T) {
	const codes = `, "promos": [{"code": "TEN", "percent": 10, "listed": true}, {"code": "BIG", "percent": 90, "min_subtotal_cents": 10000, "listed": true%s}]`
	for setup, want := range map[string]string{
		juno(`"pack": 4`) + fmt.Sprintf(codes, `, "expired": true`):                 "1 express TEN",
		juno(`"pack": 4, "lead_days": 3`) + fmt.Sprintf(codes, `, "expired": true`): "1 overnight TEN",
		juno(`"pack": 4`) + fmt.Sprintf(codes, ""):                                  "spare express BIG",
		juno(`"pack": 4`): "1 express ",
	} {
		task, err := defineWithKettles(t, byApril4, setup)
		require.NoError(t, err, setup)
		g := task.Spec.Parts()[0].Goal
		assert.Equal(t, want, fmt.Sprintf("%s %s %s", map[bool]string{true: "1", false: "spare"}[g.Items[0].Quantity == 1], g.Shipping, g.Promo), setup)
	}
}

func TestSlipsInResearchAndDealsAreNamed(t *testing.T) {
	const twoCodes = `, "promos": [{"code": "A", "percent": 10, "listed": true}, {"code": "B", "percent": 10, "listed": true}]`
	for message, line := range map[string][2]string{
		"needs at least one of works_with":  {researchKettles + `"order": true`},
		"meet every condition; add one":     {researchKettles + `"no_defect": "leak"`, juno("")},
		"setup.reviews":                     {researchKettles + `"no_defect": "leak"`},
		`no_defect: "leaks" is not one of`:  {researchKettles + `"no_defect": "leaks"`},
		`claim: "quiet" is not one of`:      {researchKettles + `"claim": "quiet"`},
		`kettles have no "volume", only`:    {researchKettles + `"specs": [{"name": "volume", "min": 1}]`},
		"specs[0]: it needs either":         {researchKettles + `"specs": [{"name": "power"}]`},
		"works_with.product: no product":    {researchKettles + `"works_with": {"product": "my stove"}`},
		"works_with.bought: it fits both":   {researchKettles + `"works_with": {"bought": {"what": "kettle"}}`},
		"impossible: no Ulmora":             {researchKettles + `"claim": "auto_off"`, juno("")},
		`it must say "off"`:                 {researchKettles + `"claim": "auto_off", "instruction": "Add an Ulmora cordless kettle."`, juno(`"questions": [{"claim": "auto_off", "yes": true}]`)},
		"can look into 12 at most":          {`"family": "VU-RESEARCH", "items": [{"query": "kettle"}], "claim": "auto_off"`},
		"arrive_by: VU-BEST-DEAL needs it":  {dealOnKettles + `"pieces": 4`},
		"it must be after setup.today":      {dealOnKettles + `"pieces": 4, "arrive_by": "2027-03-31"`},
		"that is more than 10 packs":        {dealOnKettles + `"pieces": 11, "arrive_by": "2027-04-04"`},
		"is less than $1.00 cheaper than":   {byApril4, twoCodes},
		"SECRET is not listed":              {byApril4, juno(`"pack": 4`) + `, "promos": [{"code": "SECRET", "percent": 10}]`},
		`it must say "April 4"`:             {byApril4 + `, "instruction": "Order 4 Ulmora cordless kettles soon."`, juno(`"pack": 4`)},
		"shipping: VU-BEST-DEAL does not t": {byApril4 + `, "shipping": "express"`},
	} {
		_, err := defineWithKettles(t, line[0], line[1])
		assert.ErrorContains(t, err, message)
	}
}
