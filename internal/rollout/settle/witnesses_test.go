package settle

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/profile"
)

func TestAnOptionalMirrorThatIsLeftOutMustBeEmpty(t *testing.T) {
	database := &profile.Database{Mirrors: map[string]profile.Mirror{"cart": {}, "returns": {Optional: true}}}
	row := []hybrid.Row{{"id": "a"}}
	check := func(backend hybrid.Tables, returns []hybrid.Row) (hybrid.Result, error) {
		device := hybrid.Account{Tables: hybrid.Tables{"cart": {}, "returns": returns}}
		return hybrid.CheckDatabase(*WitnessesOf(database, api.BackendState{Mirror: backend}, device))
	}
	for _, c := range []struct {
		backend hybrid.Tables
		device  []hybrid.Row
		want    hybrid.Status
	}{
		{hybrid.Tables{"cart": {}}, nil, hybrid.Pass},
		{hybrid.Tables{"cart": {}}, row, hybrid.Fail},
		{hybrid.Tables{"cart": {}, "returns": row}, row, hybrid.Pass},
		{hybrid.Tables{"cart": {}, "returns": row}, nil, hybrid.Fail},
	} {
		result, err := check(c.backend, c.device)
		require.NoError(t, err)
		assert.Equal(t, c.want, result.Status, c)
	}
	_, err := check(hybrid.Tables{"returns": {}}, nil)
	assert.ErrorIs(t, err, hybrid.ErrIncomparable)
}
