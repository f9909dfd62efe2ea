package hybrid_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/uitree"
)

func TestValidUI(t *testing.T) {
	const button = `clickable="true" enabled="true" bounds="[0,0][90,40]"`
	for node, want := range map[string]string{
		button: "VALID_UI PASS",
		`text="Loading" enabled="true" bounds="[0,0][90,40]"`:            "VALID_UI FAIL INVALID_UI: controls",
		`clickable="true" enabled="false" bounds="[0,0][90,40]"`:         "VALID_UI FAIL INVALID_UI: controls",
		`clickable="true" enabled="true" bounds="[0,0][0,0]"`:            "VALID_UI FAIL INVALID_UI: window",
		`package="android" resource-id="android:id/aerr_wait" ` + button: "VALID_UI FAIL INVALID_UI: error_dialog",
	} {
		tree, err := uitree.Parse([]byte(`<hierarchy><node ` + node + `/></hierarchy>`))
		require.NoError(t, err)
		assert.Contains(t, hybrid.CheckUI(tree).Summary(), want)
	}
	assert.Equal(t, hybrid.Fail, hybrid.UnreadableUI(uitree.ErrNoTree).Status)
}

func TestNoCrash(t *testing.T) {
	assert.Equal(t, hybrid.Pass, hybrid.CheckCrashes(nil).Status)
	assert.Equal(t, "NO_CRASH FAIL APP_CRASHED: crash_log: expected no crash or ANR, found an ANR", hybrid.CheckCrashes([]string{"an ANR"}).Summary())
}
