package hybrid_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/hybrid"
)

func cart(t *testing.T, rows string) hybrid.Account {
	t.Helper()
	var account hybrid.Account
	require.NoError(t, json.Unmarshal([]byte(`{"tables": {"cart": `+rows+`}}`), &account))
	return account
}

func TestRowsAreComparedAsMultisets(t *testing.T) {
	const a, b = `{"sku": "A", "n": 1}`, `{"sku": "B", "n": 2}`
	for name, c := range map[string]struct {
		backend, device string
		equal, subset   hybrid.Status
	}{
		"empty":           {`[]`, `[]`, hybrid.Pass, hybrid.Pass},
		"another order":   {"[" + a + "," + b + "]", "[" + b + "," + a + "]", hybrid.Pass, hybrid.Pass},
		"a missing row":   {"[" + a + "," + b + "]", "[" + a + "]", hybrid.Fail, hybrid.Pass},
		"an extra row":    {"[" + a + "]", "[" + a + "," + b + "]", hybrid.Fail, hybrid.Fail},
		"a doubled row":   {"[" + a + "]", "[" + a + "," + a + "]", hybrid.Fail, hybrid.Fail},
		"null is not nil": {`[{"x": null}]`, `[{"x": "null"}]`, hybrid.Fail, hybrid.Fail},
		"large integers":  {`[{"x": 9007199254740993}]`, `[{"x": 9007199254740992}]`, hybrid.Fail, hybrid.Fail},
		"forged quotes":   {`[{"a": "1\",\"b\":\"2", "b": "3"}]`, `[{"a": "1", "b": "2\",\"b\":\"3"}]`, hybrid.Fail, hybrid.Fail},
	} {
		witnesses := hybrid.Witnesses{Backend: cart(t, c.backend), Device: cart(t, c.device)}
		row, err := hybrid.CheckDatabase(witnesses)
		require.NoError(t, err, name)
		assert.Equal(t, c.equal, row.Status, name)
		assert.Equal(t, c.equal == hybrid.Pass, witnesses.Backend.Canonical() == witnesses.Device.Canonical(), name)

		witnesses.Subsets = []string{"cart"}
		row, err = hybrid.CheckDatabase(witnesses)
		require.NoError(t, err, name)
		assert.Equal(t, c.subset, row.Status, name)
	}
}

func TestADisagreementNamesTheTableAndTheRows(t *testing.T) {
	row, err := hybrid.CheckDatabase(hybrid.Witnesses{
		Backend: cart(t, `[{"sku": "A", "n": 1}, {"sku": "B", "n": 1}]`),
		Device:  cart(t, `[{"sku": "A", "n": 3}, {"sku": "B", "n": 1}]`),
	})
	require.NoError(t, err)
	assert.Equal(t, hybrid.DBAssertionFailed, row.Code())
	assert.Equal(t, []hybrid.Check{{Name: "cart", Expected: `{"n":1,"sku":"A"}`, Actual: `{"n":3,"sku":"A"}`}}, row.Checks)
}

func TestAnOperationThatTheOutboxNeverHeldIsADisagreement(t *testing.T) {
	witnesses := hybrid.Witnesses{Backend: cart(t, `[]`), Device: cart(t, `[]`), HasOutbox: true}
	witnesses.Backend.Operations, witnesses.Device.Operations = []string{"own", "foreign"}, []string{"own"}
	row, err := hybrid.CheckDatabase(witnesses)
	require.NoError(t, err)
	assert.Equal(t, hybrid.Fail, row.Status)
	assert.Contains(t, row.Summary(), "outbox: expected foreign")
}

func TestAnErrorInAProfileIsNoDisagreement(t *testing.T) {
	for want, device := range map[string]hybrid.Account{
		"profile queries": {Tables: hybrid.Tables{"basket": nil}},
		"the query gives": cart(t, `[{"quantity": 1}]`),
		"CAST":            cart(t, `[{"n": "1"}]`),
	} {
		_, err := hybrid.CheckDatabase(hybrid.Witnesses{Backend: cart(t, `[{"n": 1}]`), Device: device})
		require.ErrorIs(t, err, hybrid.ErrIncomparable)
		assert.ErrorContains(t, err, want)
	}
}

func TestOnlyExactValuesAreRead(t *testing.T) {
	for _, text := range []string{`{"x": 1.5}`, `{"x": true}`, `{"x": [1]}`, `{"x": 1e30}`} {
		var row hybrid.Row
		assert.ErrorContains(t, json.Unmarshal([]byte(text), &row), "not an integer, text or null", text)
	}
}
