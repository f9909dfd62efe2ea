package dashboard

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/hybrid"
)

func carts(backend, device []hybrid.Row) *hybrid.Witnesses {
	return &hybrid.Witnesses{
		Backend: hybrid.Account{Tables: hybrid.Tables{"cart": backend}}, Device: hybrid.Account{Tables: hybrid.Tables{"cart": device}},
	}
}

func line(sku string, quantity int64) hybrid.Row { return hybrid.Row{"sku": sku, "quantity": quantity} }

func TestAnEditedRowIsSetBesideItsOriginalAndComesFirst(t *testing.T) {
	now := carts([]hybrid.Row{line("a", 1), line("b", 2), line("c", 3)}, []hybrid.Row{line("a", 1), line("c", 9), line("d", 4)})
	assert.Equal(t, []Table{{Name: "cart", Changed: true, BackendRows: 3, DeviceRows: 3, Pairs: []Pair{
		{Backend: Cells{"sku": `"c"`, "quantity": "3"}, Device: Cells{"sku": `"c"`, "quantity": "9"}, Differs: true},
		{Device: Cells{"sku": `"d"`, "quantity": "4"}, Differs: true},
		{Backend: Cells{"sku": `"b"`, "quantity": "2"}, Differs: true},
		{Backend: Cells{"sku": `"a"`, "quantity": "1"}, Device: Cells{"sku": `"a"`, "quantity": "1"}, New: true},
	}}}, compare(now, carts(nil, nil), nil))
}

func TestValuesThatDifferNeverLookAlike(t *testing.T) {
	assert.Equal(t, Cells{"a": "9223372036854775807", "b": `"1"`, "c": "null", "d": `"null"`, "e": `"x\u200b "`},
		cellsOf(hybrid.Row{"a": int64(math.MaxInt64), "b": "1", "c": nil, "d": "null", "e": "x\u200b "}))
}

func TestALongTableKeepsTheRowThatDiffers(t *testing.T) {
	var rows []hybrid.Row
	for i := range int64(500) {
		rows = append(rows, line("a", i))
	}
	table := compare(carts(rows, rows[:499]), nil, nil)[0]
	assert.Equal(t, Pair{Backend: cellsOf(rows[499]), Differs: true}, table.Pairs[0])
	assert.Len(t, table.Pairs, maxPairs)
	assert.Equal(t, 500-maxPairs, table.Omitted)
}

func TestTablesAgreeExactlyWhenTheGateSaysSo(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	rows := func() (rows []hybrid.Row) {
		for range dice.IntN(4) {
			rows = append(rows, line(string(rune('a'+dice.IntN(2))), dice.Int64N(2)))
		}
		return rows
	}
	for range 2000 {
		w := carts(rows(), rows())
		w.HasOutbox, w.Backend.Operations, w.Device.Operations = true, []string{"x", "y"}[:dice.IntN(3)], []string{"y", "x"}[:dice.IntN(3)]
		if dice.IntN(2) == 0 {
			w.Subsets = []string{"cart"}
		}
		gate, err := hybrid.CheckDatabase(*w)
		require.NoError(t, err)
		tables := compare(w, nil, []hybrid.Result{gate})
		require.Len(t, tables, len(gate.Checks))
		for i, table := range tables {
			var backend, device int
			differs := false
			for _, pair := range table.Pairs {
				backend, device, differs = backend+min(len(pair.Backend), 1), device+min(len(pair.Device), 1), differs || pair.Differs
			}
			passed := gate.Checks[i].Passed
			require.Equal(t, []any{gate.Checks[i].Name, passed, !passed, table.BackendRows, table.DeviceRows},
				[]any{table.Name, table.Agrees, differs, backend, device}, "%+v", w)
		}
	}
}
