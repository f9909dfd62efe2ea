package cartproof_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof"
	"github.com/cartproof/cartproof/internal/rollout/action"
)

func TestEachActionIsReadAsItIsMeant(t *testing.T) {
	for given, want := range map[cartproof.Action]action.Action{
		cartproof.Back:                {Type: action.NavigateBack},
		cartproof.Wait:                {Type: action.Wait},
		cartproof.Confirm:             {Type: action.NeedsConfirmation},
		cartproof.Complete:            {Type: action.Status, GoalStatus: action.Complete},
		cartproof.Infeasible:          {Type: action.Status, GoalStatus: action.Infeasible},
		cartproof.Click(0):            {Type: action.Click, Index: new(0)},
		cartproof.ClickAt(0, 2.5):     {Type: action.Click, X: new(0.0), Y: new(2.5)},
		cartproof.InputText(3, "mug"): {Type: action.InputText, Index: new(3), Text: new("mug")},
		cartproof.Scroll("left"):      {Type: action.Scroll, Direction: "left"},
		cartproof.AskUser("Which?"):   {Type: action.AskUser, Text: new("Which?")},
		cartproof.Answer("12 oz"):     {Type: action.Answer, Text: new("12 oz")},
	} {
		got, err := action.Parse([]byte(given))
		require.NoError(t, err, given)
		assert.Equal(t, want, got, given)
	}
}
